"""Keeps a webhook from repeating an entry that the bot's reply has posted in the same channel."""

from datetime import timedelta
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from django.conf import settings
from django.utils import timezone

from audit.visibility import VisibleEntry
from integrations.discord.models import WebhookChannel
from integrations.webhooks.models import Kind, Webhook
from integrations.webhooks.queue import mark_entry_delivered

# A webhook can be moved to another channel without a change to its URL.
RECHECK_INTERVAL = timedelta(minutes=10)


class WebhookAddress(NamedTuple):
    webhook_id: str
    discord_id: int
    token: str
    thread_id: str


def get_unchecked_webhooks() -> list[WebhookAddress]:
    """Return the Discord webhooks whose channel is unknown or outdated."""
    webhooks = Webhook.objects.filter(kind=Kind.DISCORD, stopped="").exclude(
        discord_channel__checked_at__gt=timezone.now() - RECHECK_INTERVAL
    )
    api_host = urlsplit(settings.BRINK_DISCORD_API_URL).hostname
    addresses = []
    for webhook_id, url in webhooks.values_list("pk", "url"):
        parts = urlsplit(url)
        # Another service may imitate Discord's URLs, and its token must not be sent to Discord.
        if f".{parts.hostname}".replace(".discordapp.com", ".discord.com").endswith(f".{api_host}"):
            *_, discord_id, token = parts.path.rstrip("/").split("/")
            (thread_id, *_) = parse_qs(parts.query).get("thread_id", [""])
            addresses.append(WebhookAddress(webhook_id, int(discord_id), token, thread_id))
    return addresses


def save_webhook_channel(address: WebhookAddress, channel_id: str) -> None:
    if channel_id and address.thread_id.isdecimal():
        channel_id = address.thread_id[:20]
    if webhook := Webhook.objects.filter(pk=address.webhook_id).first():
        WebhookChannel.objects.update_or_create(webhook=webhook, defaults={"channel_id": channel_id})


def replace_webhook_deliveries(entry: VisibleEntry, channel_id: str) -> tuple[int, ...]:
    """Mark `entry` as delivered for each webhook in the channel, and return the ids of those deliveries."""
    webhooks = entry.viewer.campaign.webhooks.filter(discord_channel__channel_id=channel_id)
    return tuple(mark_entry_delivered(webhook, entry, "Posted by the bot.").pk for webhook in webhooks)
