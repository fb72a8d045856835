"""Missing, read-only and damaged files in the data directory, and SQLite's WAL-reset bug."""

import os
import sqlite3
import sys
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured

from brink import environment
from brink.db import sqlite
from tests.deployment.client import RemoteCampaign, assert_created
from tests.support.server import ROOT, wait_until

pytestmark = pytest.mark.only_on("sqlite")


def test_deleted_or_replaced_database_gives_503(new_server):
    server = new_server().start()
    campaign = RemoteCampaign(server)
    file = server.data / "brink.sqlite3"

    for change_file in (file.unlink, file.touch):
        change_file()
        response = campaign.roll()
        assert (response.status_code, "deleted or replaced" in response.json()["detail"]) == (503, True)
        assert server.anonymous_client.get("/healthz").status_code == 503


def test_read_only_database_exits_with_a_remedy(new_server):
    server = new_server()
    server.start().stop()
    # Root ignores file modes. SQLite also opens a file read-only if the write version at offset 18 is above 2.
    with (server.data / "brink.sqlite3").open("r+b") as file:
        file.seek(18)
        file.write(b"\x03")

    process = server.run_command("serve", "--port", 0)

    assert (process.returncode, "writable by the user" in process.stderr) == (1, True)


@pytest.mark.parametrize("content", [b"", b"\n", bytes(65)])
def test_empty_secret_key_is_regenerated(tmp_path, content):
    (tmp_path / "secret_key").write_bytes(content)

    assert len(environment.get_secret_key(tmp_path)) >= 50


def test_undecodable_secret_key_is_rejected_with_a_remedy(tmp_path):
    (tmp_path / "secret_key").write_bytes(b"\xff")

    with pytest.raises(ImproperlyConfigured, match="logs everyone out"):
        environment.get_secret_key(tmp_path)


@pytest.mark.parametrize(
    ("version", "is_affected"),
    [
        ((3, 44, 5), True),
        ((3, 44, 6), False),
        ((3, 46, 1), True),
        ((3, 50, 7), False),
        ((3, 51, 2), True),
        ((3, 51, 3), False),
    ],
)
def test_automatic_checkpoints_are_disabled_in_affected_versions(monkeypatch, tmp_path, version, is_affected):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", version)

    init_command = environment.get_database_config(tmp_path)["OPTIONS"]["init_command"]

    assert ("wal_autocheckpoint=0" in init_command) == is_affected


def test_checkpoint_does_not_run_during_a_write_transaction(monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite, "LOCK_TIMEOUT_SECONDS", 0)
    with closing(sqlite3.connect(tmp_path / "database", autocommit=True)) as writer:
        writer.executescript("PRAGMA journal_mode=WAL; CREATE TABLE example (id); BEGIN IMMEDIATE")

        with pytest.raises(sqlite3.OperationalError, match="locked"):
            sqlite._checkpoint_under_write_lock(tmp_path / "database")


def test_server_checkpoints_and_truncates_wal_in_affected_version(new_server):
    script = "import sqlite3; sqlite3.sqlite_version_info = (3, 46, 1); from brink.cli import main; main()"
    server = new_server(PYTHONPATH=os.fspath(ROOT)).start(command=[sys.executable, "-c", script])
    campaign = RemoteCampaign(server)
    with closing(sqlite3.connect(server.data / "brink.sqlite3")) as writer:
        writer.executescript(
            f"PRAGMA wal_autocheckpoint=0; CREATE TABLE filler AS SELECT zeroblob({2 * environment.MAX_WAL_BYTES})"
        )
    wal_file = server.data / "brink.sqlite3-wal"

    wait_until(lambda: assert_created(campaign.roll()) and wal_file.stat().st_size <= environment.MAX_WAL_BYTES)

    campaign.assert_consistent()
