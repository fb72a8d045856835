from django.conf import settings
from django.db import models
from django.utils import timezone

from campaigns.models import Member


class IdempotencyRecord(models.Model):
    """A used idempotency key and the result of its request."""

    pk = models.CompositePrimaryKey("user", "key")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=255)
    request = models.CharField(max_length=64, help_text="A hash of what was asked.")
    result = models.CharField(max_length=255, help_text="Points to the result, which is read again for a repeat.")
    # Neither is indexed: every action inserts a record, and only clean-up filters by them.
    campaign_id = models.CharField(
        max_length=12, blank=True, default="", help_text="Empty if the result is a campaign."
    )
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key


class PendingRoll(models.Model):
    """Server-generated faces from an attempt that stopped to prompt for typed ones. A resubmission reuses them."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    attempt = models.CharField(max_length=60)
    faces = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "attempt"], name="one_hold_per_attempt")]

    def __str__(self) -> str:
        return self.attempt
