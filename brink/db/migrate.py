"""Applies migrations, one process at a time."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from brink.db import backups, postgresql

logger = logging.getLogger(__name__)

ADVISORY_LOCK_ID = int.from_bytes(b"brink")


def apply_migrations() -> None:
    """The caller must hold `acquire_migration_lock`."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    applied = executor.loader.applied_migrations
    if applied.keys() - graph.nodes.keys():
        raise CommandError("A newer Brink has used this database: upgrade Brink, or restore an older backup.")
    if applied:
        _check_database_writable()
    else:
        _check_no_backups()
    if executor.migration_plan(graph.leaf_nodes()):
        if applied:
            _back_up_before_upgrade()
        call_command("migrate", interactive=False, verbosity=0)


def _check_database_writable() -> None:
    with connection.cursor() as cursor:
        cursor.execute("UPDATE django_migrations SET app = app WHERE id < 0")


def _check_no_backups() -> None:
    """An empty database that has backups was probably lost, and its own daily backups would replace them."""
    if backup := backups.find_latest_backup():
        raise CommandError(
            f'The database is missing or empty, but has backups. Restore the newest with `brink restore "{backup}"`, '
            f"or move {backup.parent} elsewhere to start with no data."
        )


def _back_up_before_upgrade() -> None:
    try:
        backups.write_rotating_backup("before-upgrade")
    except CommandError as error:
        if connection.vendor == "sqlite":
            raise
        # The client programs are optional: a managed PostgreSQL server has its own backups.
        logger.warning("Migrating without a backup. %s", error)


def check_database_initialized() -> None:
    """The caller must hold `acquire_migration_lock`."""
    if not connection.introspection.table_names():
        _check_no_backups()
        raise CommandError(f"Brink has never run in {settings.DATA_DIR}: check BRINK_DATA_DIR and DATABASE_URL.")


@contextmanager
def acquire_migration_lock() -> Iterator[None]:
    """Block other processes that are starting on the same database."""
    try:
        if connection.vendor == "sqlite":
            with FileLock(settings.DATA_DIR / "database.lock"):
                # WAL mode is persistent. Concurrent attempts to set it fail without waiting, hence the lock.
                with connection.cursor() as cursor:
                    cursor.execute("PRAGMA journal_mode=WAL")
                yield
        else:
            postgresql.check_dedicated_session()
            with connection.cursor() as cursor:
                cursor.execute("SET lock_timeout = 0")
                cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK_ID])
            yield
    except DatabaseError as error:
        raise CommandError(f"Cannot use the database ({str(error).splitlines()[0]}): {_get_remedy(error)}.") from error
    finally:
        connection.close()


def _get_remedy(error: DatabaseError) -> str:
    name = connection.settings_dict["NAME"]
    match error.__cause__:
        case sqlite3.Error(sqlite_errorcode=code) if code & 0xFF == sqlite3.SQLITE_READONLY:
            return f"make {name} and its -wal and -shm files writable by the user who runs Brink"
        case sqlite3.Error():
            return f"free some disk space, or if {name} is damaged, move it and restore a backup"
        case psycopg.errors.ReadOnlySqlTransaction() | psycopg.errors.InsufficientPrivilege():
            return "set DATABASE_URL to the primary server, with a user who may write to the database"
        case _:
            return "check that PostgreSQL is running and that DATABASE_URL is right"
