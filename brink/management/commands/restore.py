import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection

from accounts.models import User
from brink.db import backups, migrate


class Command(BaseCommand):
    help = "Replaces this installation's data with the backup in FILE."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a backup, or - for standard input")
        parser.add_argument("--replace", action="store_true", help="replace the data here, after backing it up")

    def handle(self, file: str, replace: bool, **options: Any) -> None:
        if file != "-":
            extraction = backups.extract_backup(Path(file), file)
        elif sys.stdin.isatty():
            raise CommandError("Standard input is a terminal: redirect it from a backup. With docker compose, add -T.")
        else:
            extraction = backups.extract_backup_from_stream(sys.stdin.buffer)
        with extraction as backup, migrate.acquire_migration_lock():
            if _has_data():
                if not replace:
                    raise CommandError("This installation has data. Restore into an empty one, or add --replace.")
                self.stdout.write(f"What was here is kept in {backups.write_rotating_backup('before-restore')}.")
            backups.restore_backup(backup)
        self.stdout.write("Restored the backup. Start Brink, or restart it if it is running.")


def _has_data() -> bool:
    """An installation with no account counts as empty. Tables of another program count as data."""
    tables = connection.introspection.table_names()
    return User.objects.exists() if User._meta.db_table in tables else bool(tables)
