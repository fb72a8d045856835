"""Filters for passing time, purchases and the experience ledger: `{% load downtime_tags %}`."""

from typing import Any, NamedTuple

from django import template

from characters.models import Character
from characters.visibility import Viewer
from play.selectors.field_history import FieldHistoryStep
from rules.common.clock import format_duration
from rules.common.purchases import iter_next_traits
from rules.engine.advancement import Price, Trait
from rules.engine.sheets import Sheet

# The preview sends the whole form in a query string, which proxies limit to 8 KiB.
MAX_OVERRIDE_ROWS = 20

register = template.Library()
register.filter("duration", format_duration)


class TraitOffer(NamedTuple):
    trait: Trait
    price: Price


@register.filter
def trait_offers(sheet: Sheet, viewer: Viewer) -> list[TraitOffer]:
    """Return each trait that can still rise, with the price of its next step."""
    advancement = viewer.campaign.game.advancement
    return [
        TraitOffer(trait, advancement.get_trait_price(sheet, trait))
        for trait in iter_next_traits(advancement, sheet, count_pending=not viewer.is_game_master)
        if trait.rating < advancement.max_rating
    ]


@register.filter
def override_characters(viewer: Viewer) -> list[Character]:
    """Return the party, then the NPCs that changed most recently."""
    return [*viewer.party, *sorted(viewer.npcs, key=lambda npc: -npc.version)][:MAX_OVERRIDE_ROWS]


@register.filter
def experience_change(step: FieldHistoryStep) -> str:
    """Return the change in the experience left, with its sign."""
    change = _get_remaining(step.after) - _get_remaining(step.before)
    return f"{'−' if change < 0 else '+'}{abs(change)}"


def _get_remaining(fields: dict[str, Any] | None) -> int:
    fields = fields or {}
    return (fields.get("awarded") or 0) - (fields.get("spent") or 0)


@register.filter
def character_sentences(step: FieldHistoryStep, character: Character) -> str:
    """Return the entry's text without the sentences about other characters."""
    pairs = zip(step.entry.sentences, step.entry.body.events, strict=True)
    return " ".join(text for text, event in pairs if event.cast.get("who") in {None, character.number})
