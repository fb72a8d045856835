"""The background tasks of `serve`. They run in its main process, however many workers there are."""

import logging
import time
from contextlib import closing
from threading import Thread

from django.core.management import CommandError
from django.db import Error, connection

from archives.importer import delete_abandoned_imports
from brink.db import backups, sqlite
from brink.environment import has_wal_reset_bug
from play.idempotency import delete_expired_records
from play.services.campaigns import resume_campaign_deletions

logger = logging.getLogger(__name__)

INTERVAL_SECONDS = 60 * 60
# Deletions come first, so that a new backup has none of their data.
HOURLY_TASKS = [
    resume_campaign_deletions,
    delete_abandoned_imports,
    delete_expired_records,
    backups.write_daily_backup_if_due,
]


def start_maintenance_threads() -> None:
    Thread(target=_run_hourly_tasks, name="brink-maintenance", daemon=True).start()
    if connection.vendor == "sqlite" and has_wal_reset_bug():
        Thread(target=sqlite.run_checkpoints, name="brink-checkpoints", daemon=True).start()


def _run_hourly_tasks() -> None:
    while True:
        for task in HOURLY_TASKS:
            try:
                with closing(connection):
                    task()
            except (CommandError, Error, OSError) as error:
                logger.warning("%s failed, and will be retried in an hour. %s", task.__name__, error)
        time.sleep(INTERVAL_SECONDS)
