"""The `brink` command, which is also `manage.py`."""

import io
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line

# These commands migrate first: any may be the first run after an upgrade, and `adduser` the first ever.
COMMANDS_THAT_MIGRATE = {"adduser", "importcampaign", "token", "resetlink"}


def main() -> None:
    # On Windows, redirected output is cp1252, which cannot encode every name or path.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Ignore an inherited value, which belongs to another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "brink.settings"
    try:
        django.setup()
        if COMMANDS_THAT_MIGRATE.intersection(sys.argv[1:2]):
            from brink.db import migrate

            with migrate.acquire_migration_lock():
                if sys.argv[1] != "adduser":
                    migrate.check_database_initialized()
                migrate.apply_migrations()
    except (ImproperlyConfigured, CommandError) as error:
        sys.exit(str(error))
    execute_from_command_line()
