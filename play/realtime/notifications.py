"""Propagates change notifications to every server process: LISTEN/NOTIFY on PostgreSQL, polling on SQLite."""

import logging
import time
from functools import cache, partial
from threading import Thread
from typing import Any

import psycopg
from django.db import Error, connection, transaction

from campaigns.models import Campaign
from play.realtime.broker import broker

logger = logging.getLogger(__name__)

CHANNEL = "brink"
POLL_INTERVAL_SECONDS = 0.05


def notify_change(campaign_id: str, revision: int, **_: Any) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, f"{campaign_id} {revision}"])
    transaction.on_commit(partial(broker.publish_change, campaign_id, revision))


@cache
def start_listener_thread() -> None:
    """Start the thread that receives other processes' changes. Only the first call has an effect."""
    Thread(target=_run_listener, name="brink-change-listener", daemon=True).start()


def _run_listener() -> None:
    while not broker.closed:
        try:
            _listen_to_postgresql() if connection.vendor == "postgresql" else _poll_sqlite()
        except (Error, psycopg.Error) as error:
            logger.warning("The change listener lost its database connection; retrying in 1 second: %s", error)
            connection.close()
            time.sleep(1)


def _listen_to_postgresql() -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"LISTEN {CHANNEL}")
    broker.notify_all_listeners()  # Notifications sent before LISTEN are lost.
    while not broker.closed:
        for notification in connection.connection.notifies(timeout=5):
            campaign_id, revision = notification.payload.split()
            broker.publish_change(campaign_id, int(revision))


def _poll_sqlite() -> None:
    """Poll SQLite's `data_version`, which changes whenever another connection commits."""
    previous_version = None
    previous_revisions: set[tuple[str, int]] = set()
    revisions = Campaign.objects.values_list("pk", "revision")
    while not broker.closed:
        with connection.cursor() as cursor:
            (version,) = cursor.execute("PRAGMA data_version").fetchone()
        if version != previous_version:
            current_revisions = set(revisions.all())
            for campaign_id, revision in current_revisions - previous_revisions:
                broker.publish_change(campaign_id, revision)
            previous_version = version
            previous_revisions = current_revisions
        time.sleep(POLL_INTERVAL_SECONDS)
