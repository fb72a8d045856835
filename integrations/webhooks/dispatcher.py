"""The thread in each server process that starts deliveries for webhooks with pending messages."""

import logging
import time
from threading import Event, Thread

from django.db import Error, connection
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from campaigns.models import generate_id
from integrations.webhooks.delivery import LEASE_DURATION, deliver_due_messages
from integrations.webhooks.models import Delivery, Webhook
from play.realtime.broker import ALL_CAMPAIGNS, broker

logger = logging.getLogger(__name__)

# The minimum interval limits polling to a few queries a second, however often campaigns change.
MIN_POLL_SECONDS = 0.25
MAX_POLL_SECONDS = LEASE_DURATION.total_seconds() / 6


def start_dispatcher_thread() -> None:
    Thread(target=WebhookDispatcher().run, name="brink-webhook-dispatcher", daemon=True).start()


class WebhookDispatcher:
    """Starts one thread per webhook that is due, so that a slow receiver does not delay the others."""

    def __init__(self) -> None:
        self._dispatcher_id = generate_id()
        self._active_webhook_ids: set[str] = set()
        self._wakeup_event = Event()

    def run(self) -> None:
        with broker.subscribe([ALL_CAMPAIGNS], lambda campaign: self._wakeup_event.set()):
            while not broker.closed:
                self._wakeup_event.clear()
                try:
                    self._renew_leases()
                    seconds = self._start_due_deliveries()
                except Error as error:
                    logger.warning("The webhook dispatcher will retry after a database error: %s", error)
                    connection.close()
                    seconds = MAX_POLL_SECONDS
                time.sleep(MIN_POLL_SECONDS)
                self._wakeup_event.wait(seconds - MIN_POLL_SECONDS)

    def _renew_leases(self) -> None:
        now = timezone.now()
        expiring = Webhook.objects.filter(
            pk__in=self._active_webhook_ids.copy(),
            lease_owner=self._dispatcher_id,
            leased_until__lt=now + LEASE_DURATION * 0.7,
        )
        if expiring.exists():
            expiring.update(leased_until=now + LEASE_DURATION)

    def _start_due_deliveries(self) -> float:
        """Start a thread for each webhook that is due, and return the seconds until the next poll."""
        has_waiting_delivery = Exists(Delivery.objects.filter(webhook=OuterRef("pk"), state=Delivery.State.WAITING))
        pending = Webhook.objects.filter(Q(cursor__lt=F("campaign__head")) | has_waiting_delivery, stopped="")
        poll_seconds = MAX_POLL_SECONDS
        for webhook_id, *times in pending.values_list("pk", "next_attempt_at", "leased_until"):
            if (seconds := (max(times) - timezone.now()).total_seconds()) > 0:
                poll_seconds = min(poll_seconds, seconds)
            elif webhook_id not in self._active_webhook_ids:
                self._active_webhook_ids.add(webhook_id)
                Thread(target=self._run_delivery_thread, args=[webhook_id], name="brink-webhook", daemon=True).start()
        return poll_seconds

    def _run_delivery_thread(self, webhook_id: str) -> None:
        try:
            deliver_due_messages(webhook_id, self._dispatcher_id)
        except Error as error:
            # Log only the type: PostgreSQL's message can quote the row, which contains the secret URL.
            logger.warning("Webhook %s will be retried after a database error: %s", webhook_id, type(error).__name__)
            time.sleep(MAX_POLL_SECONDS)
        finally:
            self._active_webhook_ids.discard(webhook_id)
            self._wakeup_event.set()
