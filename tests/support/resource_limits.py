"""Runs Python code in a subprocess with limits on memory and CPU time. Neither depends on the machine's load."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
MIB = 1024 * 1024

requires_rlimits = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces RLIMIT_DATA.")


def run_with_limits(code, data, *, memory_mib, cpu_seconds):
    """Run `code` with `data` bound to the name `data`, and return the JSON value that it binds to `result`."""
    program = f"""
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, ({memory_mib * MIB},) * 2)
resource.setrlimit(resource.RLIMIT_CPU, ({cpu_seconds},) * 2)
data = json.load(sys.stdin)
{code}
json.dump(result, sys.stdout)
"""
    process = subprocess.run(
        [sys.executable, "-c", program], input=json.dumps(data), capture_output=True, text=True, cwd=ROOT
    )
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)
