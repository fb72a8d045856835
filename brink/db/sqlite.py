"""Safeguards for SQLite's database file and write-ahead log (WAL)."""

import logging
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from django.db import connection

from brink.environment import LOCK_TIMEOUT_SECONDS, MAX_WAL_BYTES

logger = logging.getLogger(__name__)

CHECKPOINT_POLL_SECONDS = 1


def open_database(file: Path) -> sqlite3.Connection:
    """Connect to `file`. Unlike `sqlite3.connect`, raise an error instead of creating a missing file."""
    database = sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True, timeout=LOCK_TIMEOUT_SECONDS, autocommit=True)
    database.execute("PRAGMA fullfsync=ON")
    return database


def get_database_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def get_inode(file: Path) -> int | None:
    try:
        return file.stat().st_ino
    except FileNotFoundError:
        return None


def run_checkpoints() -> None:
    """Never returns. Replaces automatic checkpoints in SQLite versions that have the WAL-reset bug."""
    file = get_database_file()
    wal_file = file.with_name(f"{file.name}-wal")
    while True:
        time.sleep(CHECKPOINT_POLL_SECONDS)
        try:
            if wal_file.exists() and wal_file.stat().st_size > MAX_WAL_BYTES:
                _checkpoint_under_write_lock(file)
        except (sqlite3.Error, OSError) as error:
            logger.warning("The WAL checkpoint of %s failed, and will be retried: %s", file, error)


def _checkpoint_under_write_lock(file: Path) -> None:
    """The bug needs a commit during a checkpoint, which the write lock excludes in every process."""
    with closing(open_database(file)) as lock_holder, closing(open_database(file)) as checkpointer:
        # Not a FULL checkpoint, which continues without the lock if it cannot acquire it.
        lock_holder.execute("BEGIN IMMEDIATE")
        checkpointer.execute("PRAGMA wal_checkpoint(PASSIVE)")
