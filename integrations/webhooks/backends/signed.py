"""Formats a message as JSON, signed according to the Standard Webhooks specification."""

from django.utils import timezone
from pydantic_core import to_json
from standardwebhooks.webhooks import Webhook as Signer

from api.serializers.entries import serialize_entry
from audit.visibility import VisibleEntry
from integrations.webhooks.backends.base import ReceiverError, WebhookMessage, get_notice_text
from integrations.webhooks.models import Delivery

ERRORS: dict[int, ReceiverError] = {}
DISABLING_STATUSES = {410}
NON_RETRYABLE_STATUSES = set[int]()


def build_message(delivery: Delivery, entry: VisibleEntry | None) -> WebhookMessage:
    webhook = delivery.webhook
    now = timezone.now()
    payload = {
        "type": delivery.type,
        "timestamp": (entry.body.at if entry else delivery.queued_at).replace(microsecond=0),
        "campaign": webhook.campaign_id,
        "data": serialize_entry(entry) if entry else {"text": get_notice_text(delivery)},
    }
    body = to_json(payload)
    headers = {
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(webhook.secret).sign(delivery.message_id, now, body.decode()),
    }
    return WebhookMessage(webhook.url, body, headers)
