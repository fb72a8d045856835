"""Dumps and loads a whole database with its native tools, which are safe during concurrent writes."""

import os
import subprocess
from contextlib import closing
from pathlib import Path

from django.core.management import CommandError
from django.db import connection
from psycopg.conninfo import make_conninfo
from psycopg.pq import Conninfo

from brink.db.sqlite import get_database_file, open_database

SCRIPT_HEADER_BYTES = 4_096


class SQLiteDumpBackend:
    file_name = "brink.sqlite3"

    def dump(self, file: Path) -> None:
        file.touch()
        self._copy_database(get_database_file(), file.resolve())

    def load(self, file: Path) -> None:
        self._copy_database(file, get_database_file())

    def _copy_database(self, source: Path, target: Path) -> None:
        with (
            closing(open_database(source)) as source_connection,
            closing(open_database(target)) as target_connection,
        ):
            source_connection.backup(target_connection)


class PostgreSQLDumpBackend:
    file_name = "brink.pgdump"

    def dump(self, file: Path) -> None:
        self._run_program("pg_dump", self._get_dbname_option(), "--format=custom", "--compress=0", f"--file={file}")

    def load(self, file: Path) -> None:
        script = file.with_suffix(".sql")
        self._run_program(
            "pg_restore", "--no-owner", "--no-privileges", "--clean", "--if-exists", f"--file={script}", file
        )
        _disable_transaction_timeout(script)
        # Also drop tables from later versions, in the same transaction, so that a failure loses no data.
        drop_commands = [
            f"--command=DROP TABLE {connection.ops.quote_name(table)} CASCADE"
            for table in connection.introspection.table_names()
        ]
        options = ["--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"]
        self._run_program("psql", self._get_dbname_option(), *options, *drop_commands, f"--file={script}")

    def _get_dbname_option(self) -> str:
        config = connection.settings_dict
        location = {"dbname": config["NAME"], "user": config["USER"], "host": config["HOST"], "port": config["PORT"]}
        # Pass only libpq's options: the others belong to Django and psycopg.
        libpq_options = {option.keyword.decode() for option in Conninfo.get_defaults()}
        parameters = {
            name: value for name, value in (location | config["OPTIONS"]).items() if value and name in libpq_options
        }
        return f"--dbname={make_conninfo(**parameters)}"

    def _run_program(self, program: str, *arguments: str | Path) -> None:
        # Passed in the environment, because other users can read a process's arguments.
        password = {"PGPASSWORD": secret} if (secret := connection.settings_dict["PASSWORD"]) else {}
        try:
            subprocess.run([program, *arguments], env=os.environ | password, capture_output=True, text=True, check=True)
        except FileNotFoundError:
            raise CommandError(f"{program} is not on the PATH: install PostgreSQL's client programs.") from None
        except subprocess.CalledProcessError as error:
            raise CommandError(f"{program} failed: {error.stderr.strip()}") from None


def _disable_transaction_timeout(script: Path) -> None:
    """Comment out the setting that pg_restore 17 and later write, and that servers before 17 reject."""
    with script.open("r+b") as file:
        header = file.read(SCRIPT_HEADER_BYTES)
        file.seek(0)
        # The replacement has the same length, so the rest of the file stays in place.
        file.write(header.replace(b"\nSET transaction_timeout =", b"\n--  transaction_timeout =", 1))


def get_dump_backend() -> SQLiteDumpBackend | PostgreSQLDumpBackend:
    return SQLiteDumpBackend() if connection.vendor == "sqlite" else PostgreSQLDumpBackend()
