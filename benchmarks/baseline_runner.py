"""Runs and measures the stock application in `baseline.py`, which all ratios are relative to."""

import json
import os
import socket
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.client import HTTPClient, Request
from benchmarks.concurrency import measure_throughput
from tests.support.server import find_free_port, wait_until

ROLL_DATA = {"who": "ana", "dice": [9, 7, 6, 3], "successes": 2}
CREATE_REQUEST = Request("/rolls/", {"Content-Type": "application/json"}, json.dumps(ROLL_DATA).encode(), "POST")


@dataclass(frozen=True)
class BaselineResult:
    create_ms: float
    list_ms: float
    creates_per_second: float


def measure_baseline(sample_count: int) -> BaselineResult:
    port = find_free_port()
    command = [
        sys.executable,
        "-m",
        "gunicorn",
        "--preload",
        "--log-level=error",
        f"--bind=127.0.0.1:{port}",
        "baseline",
    ]
    with TemporaryDirectory() as directory:
        environment = os.environ | {"BASELINE_DATABASE": f"{directory}/baseline.sqlite3"}
        environment.pop("DJANGO_SETTINGS_MODULE", None)
        with subprocess.Popen(command, cwd=Path(__file__).parent, env=environment) as process:
            try:
                wait_until(lambda: _is_listening(port))
                client = HTTPClient(port)
                _measure_median_ms(client, CREATE_REQUEST, 50)
                list_ms = _measure_median_ms(client, Request("/rolls/"), sample_count)
                create_ms = _measure_median_ms(client, CREATE_REQUEST, sample_count)
                result = measure_throughput(port, lambda client_index: CREATE_REQUEST, sample_count)
                return BaselineResult(create_ms, list_ms, result.requests_per_second)
            finally:
                process.terminate()


def _measure_median_ms(client: HTTPClient, request: Request, sample_count: int) -> float:
    durations = []
    for _ in range(sample_count):
        client.send_request(request)
        durations.append(client.last_duration_ms)
    return statistics.median(durations)


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
