"""Taking and healing damage, and dying (H1 to H4)."""

from typing import Annotated

from pydantic import Field

from core.exceptions import ConflictError
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.exalted.health import INCAPACITATED
from rules.exalted.pools import ExaltedCharacter, ExaltedContext
from rules.exalted.sheet import ExaltedSheet
from rules.exalted.traits import DamageKind

DAMAGE_TAKEN = EventType("exalted.hurt", "{who} takes {levels:level/levels} of {kind} damage.", public=True)
BECAME_INCAPACITATED = EventType("exalted.fell", "{who} falls, Incapacitated.", public=True, recap_heading="The fallen")
DYING = EventType(
    "exalted.dying",
    "{who} is dying, with {left:Dying level/Dying levels} left.",
    recap_heading="Wounds",
)
STABILIZED = EventType("exalted.stabilized", "{who} is stabilised.")
DAMAGE_HEALED = EventType("exalted.healed", "{who} heals {levels:level/levels} of {kind} damage.", public=True)


def apply_damage(context: ExaltedContext, character: ExaltedCharacter, kind: DamageKind, levels: int) -> None:
    """Mark `levels` of damage, and record an event if the character falls or comes closer to death."""
    sheet = character.sheet
    was_incapacitated = sheet.is_incapacitated
    dying_before = sheet.is_dying, sheet.health.dying
    overflow = sheet.health.add_damage(kind, levels, len(sheet.health_levels))
    sheet.health.dying = min(sheet.health.dying + overflow, sheet.max_dying_levels)
    sheet.stabilized = False
    if levels:
        sheet.healing_minutes = None
    if sheet.is_incapacitated and not was_incapacitated:
        sheet.fell_on_tick = context.state.tick
        context.record_event(BECAME_INCAPACITATED, character)
    if sheet.is_dying and (True, sheet.health.dying) != dying_before:
        _record_dying(context, character)


def advance_dying(context: ExaltedContext, character: ExaltedCharacter, levels: int) -> None:
    sheet = character.sheet
    if sheet.is_dying and (levels := min(levels, sheet.max_dying_levels - sheet.health.dying)) > 0:
        sheet.health.dying += levels
        _record_dying(context, character)


def clear_outdated_dying_state(sheet: ExaltedSheet) -> None:
    """Clear the fields that no longer apply after healing."""
    if not sheet.has_mortal_wound:
        sheet.health.dying = 0
        sheet.stabilized = False
    if not sheet.is_incapacitated:
        sheet.fell_on_tick = None
    if not sheet.health.total_damage:
        sheet.healing_minutes = None


def _record_dying(context: ExaltedContext, character: ExaltedCharacter) -> None:
    context.record_event(DYING, character, left=character.sheet.max_dying_levels - character.sheet.health.dying)


class DamageInput(ActionInput):
    kind: DamageKind
    levels: Annotated[int, Field(ge=1, le=250)] = 1


@action("take-damage", "Mark damage", scope="character", input=DamageInput, role="player")
def take_damage(context: ExaltedContext, character: ExaltedCharacter, params: DamageInput) -> None:
    """Fill health boxes. On a full track bashing turns lethal, worse damage replaces lighter, and the rest is Dying."""
    before = character.sheet.health.model_copy()
    context.record_event(DAMAGE_TAKEN, character, levels=params.levels, kind=params.kind)
    apply_damage(context, character, params.kind, params.levels)
    if character.sheet.health == before:
        raise ConflictError(f"{character.name} is {INCAPACITATED}, with no box left for {params.kind} damage.")


@action("heal-damage", "Heal", scope="character", input=DamageInput, role="player")
def heal_damage(context: ExaltedContext, character: ExaltedCharacter, params: DamageInput) -> None:
    """Clear health boxes of one kind of damage."""
    sheet = character.sheet
    sheet.health.clamp_damage(len(sheet.health_levels))
    before = getattr(sheet.health, params.kind)
    if not (levels := min(params.levels, before)):
        raise ConflictError(f"{character.name} has no {params.kind} damage to heal.")
    setattr(sheet.health, params.kind, before - levels)
    clear_outdated_dying_state(sheet)
    context.record_event(DAMAGE_HEALED, character, levels=levels, kind=params.kind)


@action("stabilize", "Stabilise", scope="character", input=ActionInput, role="game_master")
def stabilize_character(context: ExaltedContext, character: ExaltedCharacter, params: ActionInput) -> None:
    """Clear a dying character's Dying levels. They stay Incapacitated, and fill no more until they are hurt again."""
    if not character.sheet.is_dying:
        raise ConflictError(f"{character.name} is not dying.")
    character.sheet.health.dying = 0
    character.sheet.stabilized = True
    context.record_event(STABILIZED, character)
