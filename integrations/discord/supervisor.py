"""The thread in each server process that runs the bot while it holds the lease."""

import logging
import time
from contextlib import suppress
from threading import Event, Thread

from django.conf import settings
from django.db import Error, connection

from campaigns.models import generate_id
from integrations.discord.lease import LEASE_DURATION, RENEWAL_INTERVAL, acquire_lease, release_lease
from play.realtime.broker import ALL_CAMPAIGNS, broker

logger = logging.getLogger(__name__)

POLL_SECONDS = 2


def start_supervisor_thread() -> None:
    if settings.BRINK_DISCORD_TOKEN:
        Thread(target=BotSupervisor().run, name="brink-discord-supervisor", daemon=True).start()


class BotSupervisor:
    def __init__(self) -> None:
        self._owner = generate_id()
        self._shutdown_event = Event()
        self._bot_stop_event: Event | None = None
        self._lease_deadline = 0.0

    def run(self) -> None:
        with broker.subscribe([ALL_CAMPAIGNS], self._check_shutdown):
            while not broker.closed:
                self._set_bot_running(self._renew_lease())
                self._shutdown_event.wait(POLL_SECONDS)
        self._set_bot_running(False)
        # Lets the next process connect at once. If this fails, the lease expires.
        with suppress(Error):
            release_lease(self._owner)
        connection.close()

    def _check_shutdown(self, campaign_id: str) -> None:
        if broker.closed:
            self._shutdown_event.set()

    def _renew_lease(self) -> bool:
        """Return whether this process holds the lease. After a database error it does until the lease may expire."""
        try:
            lease_seconds = (LEASE_DURATION - RENEWAL_INTERVAL).total_seconds() if acquire_lease(self._owner) else 0
            self._lease_deadline = time.monotonic() + lease_seconds
        except Error as error:
            logger.warning("The Discord bot's lease was not renewed after a database error: %s", error)
            connection.close()
        return time.monotonic() < self._lease_deadline

    def _set_bot_running(self, should_run: bool) -> None:
        if should_run and not self._bot_stop_event:
            self._bot_stop_event = Event()
            Thread(target=self._run_bot, args=[self._bot_stop_event], name="brink-discord", daemon=True).start()
        elif not should_run and self._bot_stop_event:
            self._bot_stop_event.set()
            self._bot_stop_event = None

    def _run_bot(self, stop_event: Event) -> None:
        # Imported here, so that only the process that connects loads the Discord library.
        from integrations.discord.gateway.connection import run_with_retries

        run_with_retries(self._owner, stop_event)
