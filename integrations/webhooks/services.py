"""Webhook management. Each write notifies the dispatchers, as any change to the campaign does."""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from campaigns.locks import lock_campaign_as_game_master
from campaigns.models import Campaign, Member
from core.exceptions import ConflictError, NotFoundError
from core.schemas import validate_input
from integrations.webhooks.models import PAUSED_PREFIX, Delivery, Kind, Webhook
from integrations.webhooks.schemas import WebhookCreate, WebhookUpdate

MAX_WEBHOOKS = 10
MAX_WAITING_DELIVERIES = 50


def get_webhooks(game_master: Member) -> QuerySet[Webhook]:
    game_master.check_game_master()
    return game_master.campaign.webhooks.order_by("created_at")


def get_webhook_or_404(game_master: Member, webhook_id: str) -> Webhook:
    if webhook := get_webhooks(game_master).filter(pk=webhook_id).first():
        return webhook
    raise NotFoundError("There is no such webhook.")


def get_delivery_or_404(webhook: Webhook, delivery_id: int) -> Delivery:
    if delivery := webhook.deliveries.filter(pk=delivery_id).first():
        return delivery
    raise NotFoundError("There is no such delivery among the recent ones.")


def create_webhook(game_master: Member, data: object, site_url: str) -> Webhook:
    """Create a webhook from `data`, a `WebhookCreate`. It receives only entries after the current head."""
    with lock_campaign_as_game_master(game_master) as campaign:
        params = validate_input(WebhookCreate, data)
        if campaign.webhooks.count() >= MAX_WEBHOOKS:
            raise ConflictError(f"A campaign can have at most {MAX_WEBHOOKS} webhooks. Delete one first.")
        fields = params.as_json() | {"name": params.name or params.kind.label}
        return campaign.webhooks.create(owner=game_master, site=site_url, cursor=campaign.head, **fields)


def update_webhook(game_master: Member, webhook_id: str, data: object) -> Webhook:
    """Apply `data`, a `WebhookUpdate`."""
    with lock_campaign_as_game_master(game_master):
        webhook = get_webhook_or_404(game_master, webhook_id)
        fields = validate_input(WebhookUpdate, data).as_json()
        if fields.get("name") == "":
            fields["name"] = webhook.get_kind_display()
        match fields.pop("enabled", None), webhook.enabled:
            case True, False:
                fields |= {"stopped": "", "owner": game_master, "failures": 0, "next_attempt_at": timezone.now()}
            case False, True:
                fields["stopped"] = f"{PAUSED_PREFIX}{game_master}."
        Webhook.objects.filter(pk=webhook.pk).update(**fields)
        return get_webhook_or_404(game_master, webhook_id)


def delete_webhook(game_master: Member, webhook_id: str) -> None:
    with lock_campaign_as_game_master(game_master):
        lock_and_delete_webhooks(Webhook.objects.filter(pk=get_webhook_or_404(game_master, webhook_id).pk))


@transaction.atomic
def lock_and_delete_webhooks(webhooks: QuerySet[Webhook]) -> None:
    """Lock each webhook before deleting it. The dispatcher locks it before its deliveries; the reverse deadlocks."""
    for webhook in webhooks.select_for_update():
        webhook.delete()


def delete_campaign_webhooks(campaign: Campaign, **kwargs: object) -> None:
    """Receive the signal that is sent before `campaign` and its log are deleted."""
    lock_and_delete_webhooks(campaign.webhooks.all())


def enqueue_test_message(game_master: Member, webhook_id: str) -> Delivery:
    with lock_campaign_as_game_master(game_master):
        return _enqueue_delivery(get_webhook_or_404(game_master, webhook_id), type=Delivery.Type.TEST)


def resend_delivery(game_master: Member, webhook_id: str, delivery_id: int) -> Delivery:
    """Queue a copy of a finished delivery. A delivery that is still waiting is retried immediately instead."""
    with lock_campaign_as_game_master(game_master):
        webhook = get_webhook_or_404(game_master, webhook_id)
        delivery = get_delivery_or_404(webhook, delivery_id)
        if delivery.state == Delivery.State.WAITING:
            _clear_backoff(webhook)
            return delivery
        return _enqueue_delivery(webhook, type=delivery.type, entry=delivery.entry, nonce=delivery.nonce)


def _enqueue_delivery(webhook: Webhook, **fields: Any) -> Delivery:
    _clear_backoff(webhook)
    if webhook.deliveries.filter(state=Delivery.State.WAITING).count() >= MAX_WAITING_DELIVERIES:
        raise ConflictError(f"{MAX_WAITING_DELIVERIES} messages are already waiting for {webhook}.")
    return webhook.deliveries.create(**fields)


def _clear_backoff(webhook: Webhook) -> None:
    if webhook.stopped:
        raise ConflictError(f"{webhook} is turned off. Turn it on first.")
    if webhook.kind == Kind.DISCORD and not webhook.failures:
        return  # Any delay is Discord's rate limit, which also applies to a manual retry.
    now = timezone.now()
    # A manual retry replaces the last failure. Otherwise repeated clicks would exhaust days of retries in a minute.
    deferred = Webhook.objects.filter(pk=webhook.pk, next_attempt_at__gt=now)
    deferred.update(next_attempt_at=now, failures=Greatest(F("failures") - 1, 0))
