from django.db import models
from django.utils import timezone

from campaigns.models import Campaign, Member, generate_id

PAUSED_PREFIX = "Paused by "


class Kind(models.TextChoices):
    DISCORD = "discord", "Discord"
    SIGNED = "signed", "Signed JSON"


class Topic(models.TextChoices):
    ROLLS = "rolls", "Rolls"
    MOMENTS = "moments", "Great moments, such as a story's end"
    CHANGES = "changes", "Everything without a roll"
    MESSAGES = "messages", "Messages to the table"
    NEEDS = "needs", "A ping when something waits on the game master"


class Webhook(models.Model):
    id = models.CharField(primary_key=True, max_length=12, default=generate_id, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="webhooks")
    owner = models.ForeignKey(Member, models.CASCADE, related_name="+", help_text="Must remain a game master.")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=7, choices=Kind)
    # These two are credentials: they are never shown, logged or exported.
    url = models.TextField()
    secret = models.CharField(max_length=100, blank=True)
    events = models.JSONField(help_text="A list of topics.")
    mention = models.CharField(max_length=20, blank=True, help_text="The Discord user whom pings mention.")
    site = models.TextField(help_text="This server's base URL at creation, for links in messages.")
    created_at = models.DateTimeField(auto_now_add=True)

    stopped = models.TextField(blank=True, help_text="The reason why the webhook is disabled.")
    cursor = models.PositiveIntegerField(help_text="The number of the last queued or skipped entry.")
    pinged = models.JSONField(default=list, help_text="Keys of the pending items that were already pinged.")
    failures = models.PositiveIntegerField(default=0, help_text="Consecutive failed attempts.")
    next_attempt_at = models.DateTimeField(default=timezone.now)
    lease_owner = models.CharField(max_length=12, blank=True, help_text="The lease owner's dispatcher id.")
    leased_until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def enabled(self) -> bool:
        return not self.stopped

    @property
    def is_paused(self) -> bool:
        """Whether a game master disabled it, as opposed to a failure."""
        return self.stopped.startswith(PAUSED_PREFIX)


class Delivery(models.Model):
    """A queued or recently sent message. Its body is built from the log at each attempt."""

    class Type(models.TextChoices):
        ENTRY = "entry"
        NEEDS = "needs", "Ping"
        TEST = "test"

    class State(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        FAILED = "failed"

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    type = models.CharField(max_length=5, choices=Type)
    entry = models.PositiveIntegerField(null=True)
    nonce = models.CharField(max_length=12, default=generate_id)
    state = models.CharField(max_length=9, choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    detail = models.TextField(blank=True, help_text="The result of the last attempt.")
    queued_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Entry {self.entry}" if self.entry else self.get_type_display()

    @property
    def message_id(self) -> str:
        """An id that is the same for every resend, so that a receiver can deduplicate."""
        return f"msg_{self.webhook_id}_{self.nonce}"
