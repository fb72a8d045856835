"""The registry of *Needs you* items that belong to a campaign, not to a character."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from campaigns.models import Campaign
from characters.visibility import Viewer


@dataclass(frozen=True)
class CampaignPendingItem:
    kind: str
    key: str
    """Distinguishes items of the same `kind`."""
    text: str
    template_name: str
    """The template of the item's row. It receives the item as `pending_item`."""


type ItemProvider = Callable[[Campaign], Iterable[CampaignPendingItem]]

_providers: list[ItemProvider] = []


def register_item_provider(provider: ItemProvider) -> None:
    """Call from `AppConfig.ready`. `provider` runs for each page of a game master, so it should rarely query."""
    _providers.append(provider)


def get_campaign_pending_items(viewer: Viewer) -> list[CampaignPendingItem]:
    """Return the items of every provider for a game master, and none for other members."""
    if not viewer.is_game_master:
        return []
    return [item for provider in _providers for item in provider(viewer.campaign)]
