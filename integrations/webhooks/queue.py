"""Reads the log after a webhook's cursor and queues deliveries for its subscribed topics."""

from collections.abc import Collection

from django.db import transaction

from audit.visibility import VisibleEntry
from campaigns.models import Member, Role
from characters.visibility import Viewer, get_public_viewer
from integrations.webhooks.models import Delivery, Topic, Webhook
from play.selectors.pending_items import get_pending_items
from play.services.actions import acquire_write_lock
from rules.engine.event_types import EVENT_TYPES

ENTRY_BATCH_SIZE = 20
DELIVERY_RETENTION_COUNT = 50


def enqueue_next_batch(webhook: Webhook) -> None:
    """Queue deliveries for up to ENTRY_BATCH_SIZE entries, and advance `webhook.cursor`."""
    spectator = get_public_viewer(webhook.campaign)
    head = webhook.campaign.head
    entries = spectator.read_entries(
        spectator.get_entries().filter(number__gt=webhook.cursor).order_by("number")[:ENTRY_BATCH_SIZE]
    )
    replaced_numbers = set(webhook.deliveries.filter(entry__gt=webhook.cursor).values_list("entry", flat=True))
    deliveries = [
        _build_delivery(webhook, entry)
        for new_entry in entries
        # A revealed entry is queued with the entry that reveals it, not also at its own position.
        if new_entry.body.audience == "table"
        for entry in (new_entry, *map(spectator.get_entry_or_404, new_entry.body.reveals))
        if entry.number not in replaced_numbers and _get_topics(entry).intersection(webhook.events)
    ]
    cursor = entries[-1].number if len(entries) == ENTRY_BATCH_SIZE else head
    pending_keys = webhook.pinged
    if cursor == head and Topic.NEEDS in webhook.events:
        pending_keys = _get_pending_item_keys(spectator)
        if set(pending_keys).difference(webhook.pinged):
            deliveries.append(Delivery(webhook=webhook, type=Delivery.Type.NEEDS))
    with acquire_write_lock(), transaction.atomic():
        if Webhook.objects.filter(pk=webhook.pk, cursor=webhook.cursor).update(cursor=cursor, pinged=pending_keys):
            Delivery.objects.bulk_create(deliveries)


def mark_entry_delivered(webhook: Webhook, entry: VisibleEntry, detail: str) -> Delivery:
    """Record that the receiver gets `entry` in another way. Call it in the transaction that appends `entry`."""
    delivery = _build_delivery(webhook, entry)
    if existing := webhook.deliveries.filter(entry=delivery.entry, nonce=delivery.nonce).first():
        return existing
    delivery.state, delivery.detail = Delivery.State.DELIVERED, detail
    delivery.save()
    delete_old_deliveries(webhook)
    return delivery


def requeue_deliveries(delivery_ids: Collection[int]) -> None:
    """Have the webhooks send deliveries from `mark_entry_delivered` after all."""
    Delivery.objects.filter(pk__in=delivery_ids, attempts=0).update(state=Delivery.State.WAITING, detail="")


def delete_old_deliveries(webhook: Webhook) -> None:
    finished = webhook.deliveries.exclude(state=Delivery.State.WAITING).order_by("-pk")
    Delivery.objects.filter(pk__in=finished.values("pk")[DELIVERY_RETENTION_COUNT:]).delete()


def _build_delivery(webhook: Webhook, entry: VisibleEntry) -> Delivery:
    # The nonce comes from the hash: after a restore, a reused entry number must get a new message id.
    return Delivery(webhook=webhook, type=Delivery.Type.ENTRY, entry=entry.number, nonce=entry.hash[:12])


def _get_topics(entry: VisibleEntry) -> set[Topic]:
    topics = {Topic.ROLLS if entry.body.rolls else Topic.CHANGES}
    if entry.message:
        # Nothing is left to deliver of a message that was erased first.
        return set() if entry.message.is_erased else topics | {Topic.MESSAGES}
    return topics | {Topic.MOMENTS for event in entry.body.events if EVENT_TYPES[event.key].is_major}


def _get_pending_item_keys(spectator: Viewer) -> list[str]:
    """Return the game master's pending items on sheets that `spectator` may read. A ping must not reveal NPC state."""
    game_master = Viewer(Member(campaign=spectator.campaign, number=0, role=Role.GAME_MASTER))
    return [
        f"{pending.character.number} {pending.item.kind} {pending.item.key}"
        for pending in get_pending_items(game_master)
        if pending.item.waits_on == "game_master" and spectator.can_read_sheet(pending.character.number)
    ]
