"""The server, baseline and sizes that all measurements share."""

import re
from dataclasses import dataclass
from pathlib import Path

from benchmarks.baseline_runner import BaselineResult
from tests.support.server import Server


@dataclass(frozen=True)
class Scale:
    sample_count: int
    entry_count: int
    streamed_campaign_count: int
    streamed_roll_count: int


@dataclass(frozen=True)
class BenchmarkContext:
    server: Server
    baseline: BaselineResult
    scale: Scale

    @property
    def target_multiplier(self) -> float:
        """The factor applied to latency targets: PostgreSQL may take 1.5 times as long as SQLite."""
        return 1.5 if "DATABASE_URL" in self.server.variables else 1

    def get_peak_memory(self) -> float:
        """Return the server's peak resident memory in MiB. Linux only."""
        status = Path(f"/proc/{self.server.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024
