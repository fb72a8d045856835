import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from brink.db import backups, migrate


class Command(BaseCommand):
    help = "Writes the whole installation to one file. People can go on playing meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a new file, or - for standard output")

    def handle(self, file: str, **options: Any) -> None:
        if file == "-" and sys.stdout.isatty():
            raise CommandError("Standard output is a terminal: redirect it to a file. With docker compose, add -T.")
        if file != "-" and Path(file).exists():
            raise CommandError(f"{file} already exists: name a new file.")
        with migrate.acquire_migration_lock():
            migrate.check_database_initialized()
            if file == "-":
                backups.write_backup_to_stream(sys.stdout.buffer)
                return
            backups.write_backup(Path(file))
        self.stdout.write(f"Backed up to {file}. It holds every secret of this installation, so keep it private.")
