"""Filters that list a group of NPCs as one item: `{% load group_tags %}`."""

from typing import NamedTuple

from django import template

from characters.groups import CharacterGroup, group_characters
from characters.models import Character
from characters.visibility import Viewer
from pages.templatetags.sheet_tags import is_visibly_down
from rules.engine.groups import is_same_group

MAX_QUICK_TARGETS = 8

register = template.Library()
register.filter("groups", group_characters)


class TurnSlotRow(NamedTuple):
    character_id: str
    name: str
    score: int | None
    tick: int | None
    is_current: bool
    is_active: bool
    inability: str
    """Why its turns are skipped: "down" or a status. Empty if they are not."""


@register.filter
def turn_slots(viewer: Viewer) -> list[TurnSlotRow]:
    """Return one row for each group or single character in the turn order."""
    state = viewer.campaign.state
    ticks = state.ticks
    scores = {character.number: score for character, score in viewer.turn_order}
    rows = []
    for group in group_characters(character for character, _ in viewer.turn_order):
        leader = group.leader
        is_down = all(is_visibly_down(member, viewer) for member in group.members)
        rows.append(
            TurnSlotRow(
                character_id=leader.pk,
                name=group.name,
                score=scores[leader.number],
                tick=ticks[leader.number],
                is_current=any(member.number == state.turn for member in group.members),
                is_active=leader.active,
                inability=leader.status if not leader.active else "down" if is_down else "",
            )
        )
    return rows


@register.filter
def fighting_groups(viewer: Viewer) -> list[CharacterGroup]:
    return group_characters(character for character, _ in viewer.turn_order if character.active)


@register.filter
def group_of(character: Character, viewer: Viewer) -> CharacterGroup:
    return CharacterGroup([npc for npc in viewer.npcs if is_same_group(character, npc)] or [character])


@register.filter
def quick_targets(viewer: Viewer) -> list[tuple[str, str]]:
    """Return (id, name) of the player characters that a group gets an attack button for."""
    standing = [character for character in viewer.party if not viewer.campaign.game.is_down(character.sheet)]
    fighter_numbers = viewer.campaign.state.ticks
    targets = [character for character in standing if character.number in fighter_numbers] or standing
    return [(target.pk, target.name) for target in targets[:MAX_QUICK_TARGETS]]
