"""The interface of a webhook backend, and what the backends share."""

from dataclasses import dataclass, field
from typing import Protocol

from audit.visibility import VisibleEntry
from integrations.webhooks.models import Delivery


@dataclass(frozen=True)
class WebhookMessage:
    url: str = field(repr=False)
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ReceiverError:
    description: str
    disables_webhook: bool = False


class WebhookBackend(Protocol):
    ERRORS: dict[int, ReceiverError]
    """The receiver's documented errors, by the `code` in the response body."""
    DISABLING_STATUSES: set[int]
    """HTTP statuses that disable the webhook."""
    NON_RETRYABLE_STATUSES: set[int]
    """HTTP statuses that fail one delivery without a retry."""

    def build_message(self, delivery: Delivery, entry: VisibleEntry | None) -> WebhookMessage:
        """Build the request for `delivery`. `entry` is filtered as for a spectator."""


def get_notice_text(delivery: Delivery) -> str:
    """Return the text of a ping or test. A ping omits the pending item, because anyone in the channel can read it."""
    campaign = delivery.webhook.campaign
    if delivery.type == Delivery.Type.NEEDS:
        return f"Something needs the {campaign.game.game_master} in {campaign}."
    return f"This is a test from Brink. Play in {campaign} will appear here."
