import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support.server import find_free_port, find_program, skip_or_fail

# PostgreSQL refuses to run as root.
OWNER = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


class Cluster:
    """A PostgreSQL cluster that a test may stop."""

    def __init__(self, directory):
        self.directory = directory
        self.port = find_free_port()
        self.url = f"postgresql://brink@127.0.0.1:{self.port}/postgres"
        if OWNER:
            shutil.chown(directory, OWNER)
        self._run_program("initdb", "--username=brink", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

    def start(self):
        options = f"-c port={self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run_program("pg_ctl", "start", "--wait", f"--log={os.devnull}", f"--options={options}")

    def stop(self, mode):
        self._run_program("pg_ctl", "stop", "--wait", f"--mode={mode}")

    def remove(self):
        if (self.directory / "cluster/postmaster.pid").exists():
            self.stop("immediate")

    def _run_program(self, name, *arguments):
        command = [find_program(name), f"--pgdata={self.directory / 'cluster'}", *arguments]
        subprocess.run(command, user=OWNER, cwd=self.directory, stdout=subprocess.DEVNULL, check=True)


@pytest.fixture
def directory():
    """A temporary directory that other users can access, unlike `tmp_path`."""
    with TemporaryDirectory(prefix="brink-tests-") as name:
        yield Path(name)


@pytest.fixture
def small_disk(directory):
    """Mount a 96 MiB file system on `directory`. Request it before other fixtures that use `directory`."""
    mount = [find_program("mount"), "-t", "tmpfs", "-o", "size=96m,mode=700", "tmpfs", directory]
    if subprocess.run(mount, capture_output=True).returncode:
        skip_or_fail("This test fills a small disk, which only root on Linux can mount.")
    yield directory
    subprocess.run([find_program("umount"), "--lazy", directory], check=True)


@pytest.fixture
def cluster(directory):
    cluster = Cluster(directory)
    cluster.start()
    yield cluster
    cluster.remove()
