"""Items that require a member's response: *Needs you*, a player's prompts, and the count in the page title."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from campaigns.models import Campaign
from characters.models import Character
from characters.visibility import Viewer
from rules.engine import sheets
from rules.engine.game import PendingItem


@dataclass(frozen=True)
class CharacterPendingItem:
    character: Character
    item: PendingItem


def get_pending_items(viewer: Viewer) -> list[CharacterPendingItem]:
    """Return the items of all active characters for a game master, or a player's own prompts. Blocking items first."""
    items = [
        CharacterPendingItem(character, item)
        for character in (viewer.active_characters if viewer.is_game_master else viewer.own_characters)
        for item in get_character_items(viewer.campaign, character)
        if viewer.is_game_master or item.waits_on == "player"
    ]
    return sorted(items, key=lambda row: not row.item.pressing)


def get_character_items(campaign: Campaign, character: Character) -> Iterable[PendingItem]:
    """Return the items on the sheet of `character`, whomever they wait on."""
    return campaign.game.get_pending_items(_to_rules_character(character), campaign.options, campaign.state)


def _to_rules_character(row: Character) -> sheets.Character[Any]:
    return sheets.Character(row.id, row.number, row.sheet, row.name, row.npc, row.hidden, player=row.player)
