"""A backup is a zip file of the database and the secret key."""

import os
import shutil
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from filelock import FileLock

from brink.db import dump_backends
from brink.environment import KEY_FILE, write_secret_key

TEMPORARY_PREFIX = ".brink-"
RETENTION_COUNT = 7
DAY_SECONDS = timedelta(days=1).total_seconds()


def write_backup(target: Path) -> None:
    backend = dump_backends.get_dump_backend()
    # Written in the same directory and then renamed, so `target` is never a partial file.
    with (
        _convert_errors(f"Cannot write {target}"),
        TemporaryDirectory(dir=target.parent, prefix=TEMPORARY_PREFIX) as directory,
    ):
        dump = Path(directory, backend.file_name)
        temporary_file = Path(directory, "backup.zip")
        backend.dump(dump)
        temporary_file.touch(mode=0o600)
        with temporary_file.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as archive:
                archive.write(dump, dump.name)
                archive.writestr(KEY_FILE, settings.SECRET_KEY)
            file.flush()
            os.fsync(file.fileno())
        temporary_file.replace(target)


def write_backup_to_stream(stream: BinaryIO) -> None:
    with _create_temporary_path() as backup:
        write_backup(backup)
        with _convert_errors("Cannot write the backup to standard output"), backup.open("rb") as file:
            shutil.copyfileobj(file, stream)
            stream.flush()


@contextmanager
def extract_backup_from_stream(stream: BinaryIO) -> Iterator[Path]:
    """As `extract_backup`. `stream` is copied to a file first, because reading a zip file needs seeking."""
    with _create_temporary_path() as backup:
        with _convert_errors("Cannot read the backup from standard input"), backup.open("wb") as file:
            shutil.copyfileobj(stream, file)
        with extract_backup(backup, "Standard input") as directory:
            yield directory


@contextmanager
def _create_temporary_path() -> Iterator[Path]:
    with TemporaryDirectory(dir=_get_backup_directory(), prefix=TEMPORARY_PREFIX) as directory:
        yield Path(directory, "stream.zip")


@contextmanager
def extract_backup(backup: Path, display_name: str) -> Iterator[Path]:
    """Extract `backup`, verifying its checksums, and yield the temporary directory."""
    names = [dump_backends.get_dump_backend().file_name, KEY_FILE]
    with TemporaryDirectory(dir=settings.DATA_DIR, prefix=TEMPORARY_PREFIX) as directory:
        try:
            with _convert_errors(f"Cannot read {display_name}"), ZipFile(backup) as archive:
                if dump_backends.SQLiteDumpBackend.file_name in archive.namelist() and connection.vendor != "sqlite":
                    raise CommandError(f"{display_name} is a backup of SQLite: unset DATABASE_URL to restore it.")
                if (
                    dump_backends.PostgreSQLDumpBackend.file_name in archive.namelist()
                    and connection.vendor == "sqlite"
                ):
                    raise CommandError(f"{display_name} is a backup of PostgreSQL: set DATABASE_URL to restore it.")
                archive.extractall(directory, names)
        except BadZipFile, KeyError, EOFError, zlib.error:
            raise CommandError(f"{display_name} is damaged, or was not made by `brink backup`.") from None
        yield Path(directory)


def restore_backup(directory: Path) -> None:
    backend = dump_backends.get_dump_backend()
    with _convert_errors("Cannot restore the database"):
        backend.load(directory / backend.file_name)
        write_secret_key(settings.DATA_DIR, (directory / KEY_FILE).read_text(encoding="utf-8"))


def write_rotating_backup(prefix: str) -> Path:
    """Write a backup to the data directory, keeping the newest RETENTION_COUNT files with this `prefix`."""
    target = _get_backup_directory() / f"{prefix}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.zip"
    write_backup(target)
    # Backups dated in the future are not counted, or they would displace the current ones.
    for expired in [backup for backup in _list_backups(prefix) if backup <= target][:-RETENTION_COUNT]:
        expired.unlink()
    return target


def write_daily_backup_if_due() -> None:
    """Scheduled by the last backup's age, because a laptop may run the server for only a few hours."""
    with FileLock(settings.DATA_DIR / "backups.lock"):
        # A negative age means that the clock was wrong when the backup was written.
        if any(0 <= _get_age_seconds(backup) < DAY_SECONDS for backup in _list_backups("daily")):
            return
        if not connection.introspection.table_names():
            raise CommandError("The database is empty, so its backups would replace ones that have data.")
        for abandoned_directory in _get_backup_directory().glob(f"{TEMPORARY_PREFIX}*"):
            if _get_age_seconds(abandoned_directory) > DAY_SECONDS:
                shutil.rmtree(abandoned_directory, ignore_errors=True)
        write_rotating_backup("daily")


def find_latest_backup() -> Path | None:
    """Return the newest readable backup in the data directory that is of this kind of database."""
    dump_name = dump_backends.get_dump_backend().file_name
    for backup in sorted(_list_backups("*"), key=_get_age_seconds):
        with suppress(BadZipFile, OSError), ZipFile(backup) as archive:
            if dump_name in archive.namelist():
                return backup
    return None


def _get_age_seconds(path: Path) -> float:
    return time.time() - path.stat().st_mtime


def _get_backup_directory() -> Path:
    directory = Path(settings.DATA_DIR, "backups")
    directory.mkdir(mode=0o700, exist_ok=True)
    return directory


def _list_backups(prefix: str) -> list[Path]:
    return sorted(_get_backup_directory().glob(f"{prefix}-*.zip"))


@contextmanager
def _convert_errors(message: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(f"{message}: {error.strerror}.") from error
    except sqlite3.Error as error:
        raise CommandError(f"{message}: {error}.") from error
