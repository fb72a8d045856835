"""Discord's ids are unsigned 64-bit integers, so they are stored as text."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from campaigns.models import Campaign, Member
from integrations.webhooks.models import Webhook


class AccountLink(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="discord_link")
    discord_id = models.CharField(max_length=20, unique=True)
    discord_name = models.CharField(max_length=100)
    site_url = models.TextField(help_text="This server's base URL as the user reaches it, for links in messages.")
    mentions_enabled = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.discord_name


class LinkCode(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    site_url = models.TextField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link code {self.pk}"


class ChannelBinding(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="discord_channels")
    channel_id = models.CharField(max_length=20, unique=True)
    name = models.CharField(max_length=100)
    error = models.TextField(blank=True, help_text="Why Discord rejected the latest mention.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"#{self.name}"


class MentionCursor(models.Model):
    """How far a member's mentions have followed the log."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="mention_cursor")
    entry_number = models.PositiveIntegerField()
    prompt_keys = models.JSONField(help_text="What waited on the member after that entry.")

    def __str__(self) -> str:
        return f"Entry {self.entry_number}"


class WebhookChannel(models.Model):
    """The channel that a Discord webhook posts in, which its URL does not say."""

    webhook = models.OneToOneField(Webhook, models.CASCADE, related_name="discord_channel")
    channel_id = models.CharField(max_length=20, blank=True, help_text="Empty if Discord does not know the webhook.")
    checked_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.channel_id


class BotState(models.Model):
    """The single row that holds the lease on the Gateway connection, and the status that its owner reports."""

    lease_owner = models.CharField(max_length=12, blank=True)
    leased_until = models.DateTimeField(default=timezone.now)
    is_connected = models.BooleanField(default=False)
    error = models.TextField(blank=True)
    bot_name = models.CharField(max_length=100, blank=True)
    application_id = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return self.bot_name
