"""Webhook failures, as items of the game master's *Needs you*."""

from functools import lru_cache

from campaigns.models import Campaign
from integrations.webhooks.models import Delivery, Webhook
from play.selectors.campaign_items import CampaignPendingItem

# A single failure is usually transient, and is retried within seconds.
MIN_REPORTED_FAILURES = 2


def get_pending_items(campaign: Campaign) -> tuple[CampaignPendingItem, ...]:
    return _load_pending_items(campaign.pk, campaign.unlogged_revision_count)


@lru_cache(maxsize=1_024)
def _load_pending_items(campaign_id: str, unlogged_revision_count: int) -> tuple[CampaignPendingItem, ...]:
    """Cached to save a query on each page. Every change to `describe_failure` increments `unlogged_revision_count`."""
    return tuple(
        CampaignPendingItem("webhook", webhook.pk, text, "webhooks/pending_item.html")
        for webhook in Webhook.objects.filter(campaign=campaign_id).order_by("created_at")
        if (text := describe_failure(webhook))
    )


def describe_failure(webhook: Webhook) -> str:
    """Return the failure to report to the game master, or an empty string."""
    if webhook.stopped:
        return "" if webhook.is_paused else f"The webhook “{webhook}” is turned off. {webhook.stopped}"
    last_attempted = webhook.deliveries.filter(attempts__gt=0).order_by("pk").last()
    if last_attempted and webhook.failures >= MIN_REPORTED_FAILURES:
        return f"The webhook “{webhook}” is failing, and will be retried. {last_attempted.detail}"
    if last_attempted and last_attempted.state == Delivery.State.FAILED:
        return f"The last message of the webhook “{webhook}” was rejected. {last_attempted.detail}"
    return ""
