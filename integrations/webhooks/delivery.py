"""Sends one webhook's messages in order, under a lease that excludes other processes."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from threading import Semaphore

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from campaigns.models import Campaign
from characters.visibility import get_public_viewer
from integrations.webhooks.backends import discord, signed
from integrations.webhooks.backends.base import WebhookBackend, WebhookMessage
from integrations.webhooks.client import AttemptResult, send_message
from integrations.webhooks.models import Delivery, Kind, Webhook
from integrations.webhooks.queue import delete_old_deliveries, enqueue_next_batch
from integrations.webhooks.selectors import describe_failure
from play.realtime.broker import broker
from play.services.actions import acquire_write_lock

LEASE_DURATION = timedelta(seconds=30)
BACKOFF_SECONDS = (5, 30, 120, 600, 1_800, 3_600, 2 * 3_600, 5 * 3_600, 10 * 3_600, 24 * 3_600, 24 * 3_600)
BACKENDS: dict[str, WebhookBackend] = {Kind.DISCORD: discord, Kind.SIGNED: signed}

_connection_semaphore = Semaphore(2)


@contextmanager
def _use_database_connection() -> Iterator[None]:
    """Limit concurrent connections and close each after use, so that slow receivers cannot exhaust PostgreSQL's."""
    with _connection_semaphore, closing(connection):
        yield


@contextmanager
def _notify_on_failure_change(webhook: Webhook) -> Iterator[None]:
    """Refresh *Needs you* if the block changes the failure that is reported for `webhook`."""
    queryset = Webhook.objects.filter(pk=webhook.pk)
    previous_failures = list(map(describe_failure, queryset.all()))
    yield
    # After the block's transaction: other writers lock the campaign before the webhook, so the reverse deadlocks.
    if list(map(describe_failure, queryset.all())) != previous_failures:
        with suppress(Campaign.NotUpdated), acquire_write_lock(), transaction.atomic():
            webhook.campaign.save_and_notify()


def deliver_due_messages(webhook_id: str, dispatcher_id: str) -> None:
    """Send every due message. Each is marked after it is sent, so a crash can repeat a message but not lose one."""
    with _use_database_connection():
        unleased = Webhook.objects.filter(pk=webhook_id, leased_until__lte=timezone.now())
        with acquire_write_lock():
            is_leased = unleased.update(lease_owner=dispatcher_id, leased_until=timezone.now() + LEASE_DURATION)
        due = _get_next_delivery(webhook_id, dispatcher_id) if is_leased else None
    while due:
        delivery, message = due
        attempt = send_message(message)
        with _use_database_connection():
            with _notify_on_failure_change(delivery.webhook), acquire_write_lock(), transaction.atomic():
                _record_attempt(delivery, attempt)
            due = _get_next_delivery(webhook_id, dispatcher_id)


def _get_next_delivery(webhook_id: str, dispatcher_id: str) -> tuple[Delivery, WebhookMessage] | None:
    """Return the next due delivery and its message. If there is none, release the lease and return None."""
    leased = Webhook.objects.filter(pk=webhook_id, lease_owner=dispatcher_id)
    ready = leased.filter(stopped="", next_attempt_at__lte=timezone.now()).select_related("campaign", "owner__user")
    while not broker.closed and (webhook := ready.first()):
        if webhook.owner.removed or webhook.owner.is_deactivated or not webhook.owner.is_game_master:
            with _notify_on_failure_change(webhook):
                leased.update(stopped=f"{webhook.owner} set it up, and no longer runs this campaign.")
        elif delivery := webhook.deliveries.filter(state=Delivery.State.WAITING).order_by("pk").first():
            entry = get_public_viewer(webhook.campaign).get_entry_or_404(delivery.entry) if delivery.entry else None
            return delivery, BACKENDS[webhook.kind].build_message(delivery, entry)
        elif webhook.cursor < webhook.campaign.head:
            enqueue_next_batch(webhook)
        else:
            break
    with acquire_write_lock():
        leased.update(lease_owner="", leased_until=timezone.now())
    return None


def _record_attempt(delivery: Delivery, attempt: AttemptResult) -> None:
    webhook = delivery.webhook
    state = Delivery.State.WAITING
    queryset = Webhook.objects.filter(pk=webhook.pk)
    backend = BACKENDS[webhook.kind]
    if error := backend.ERRORS.get(attempt.error_code or 0):
        attempt = replace(attempt, detail=error.description)
    if attempt.is_private_address or (error and error.disables_webhook):
        queryset.update(stopped=attempt.detail)
    elif error or 200 <= attempt.status < 300 or attempt.status in backend.NON_RETRYABLE_STATUSES:
        state = Delivery.State.DELIVERED if attempt.status < 300 else Delivery.State.FAILED
        queryset.update(failures=0, next_attempt_at=timezone.now() + timedelta(seconds=attempt.retry_after))
    elif attempt.status in backend.DISABLING_STATUSES:
        queryset.update(stopped=f"{attempt.detail} The receiver no longer accepts this webhook.")
    elif webhook.failures >= len(BACKOFF_SECONDS):
        queryset.update(stopped=f"It failed {webhook.failures + 1} times in a row. {attempt.detail}")
    else:
        # A 429 with a retry delay does not count as a failure.
        is_rate_limited = attempt.status == 429 and attempt.retry_after > 0
        delay_seconds = max(attempt.retry_after, 0.25 if is_rate_limited else BACKOFF_SECONDS[webhook.failures])
        queryset.update(
            failures=F("failures") + int(not is_rate_limited),
            next_attempt_at=timezone.now() + timedelta(seconds=delay_seconds),
        )
    webhook.deliveries.filter(pk=delivery.pk).update(state=state, detail=attempt.detail, attempts=F("attempts") + 1)
    delete_old_deliveries(webhook)
