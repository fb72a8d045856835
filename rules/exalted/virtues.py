"""Virtue rolls, and the Limit roll that follows an override (L1 to L9)."""

from core.exceptions import ConflictError, ForbiddenError
from core.schemas import humanize_key
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.exalted.limit import gain_limit
from rules.exalted.pools import ExaltedCharacter, ExaltedContext, build_limit_pool, build_virtue_pool, roll_pool
from rules.exalted.resources import spend_willpower
from rules.exalted.sheet import MAX_PENDING_ITEMS, Botch, Provocation, VirtueTest
from rules.exalted.traits import Virtue

VIRTUE_ROLL_REQUESTED = EventType("exalted.virtue_asked", "{who}'s {virtue:title} is put to the test.", public=True)
PROVOCATION_SET = EventType("exalted.provoked", "Provocation takes {provocation:die/dice} from {who}'s Limit roll.")
COMPELLED = EventType("exalted.compelled", "{virtue:title} compels {who}.", public=True)
NOT_COMPELLED = EventType("exalted.not_compelled", "{who}'s {virtue:title} does not stir.", public=True)
GAVE_IN = EventType("exalted.gave_in", "{who} gives in to {virtue:title}.", public=True, recap_heading="Virtues")
OVERRODE = EventType(
    "exalted.overrode", "{who} overrides {virtue:title} by force of will.", public=True, recap_heading="Virtues"
)
LIMIT_UNCHANGED = EventType("exalted.held", "The Curse finds no hold, and Limit stays at {limit}.")
BOTCHED = EventType("exalted.botched", "{who} has botched the Limit roll.", recap_heading="Botches")


class VirtueRollInput(ActionInput):
    virtue: Virtue
    provocation: Provocation | None = None
    """Dice to take from the Limit roll, if it comes to an override."""


@action("ask-virtue-roll", "Ask for a Virtue roll", scope="character", input=VirtueRollInput, role="game_master")
def request_virtue_roll(context: ExaltedContext, character: ExaltedCharacter, params: VirtueRollInput) -> None:
    """Put a Virtue roll on the player's page, until they roll it or the scene ends."""
    _check_not_compelled(character)
    character.sheet.asked_virtue = VirtueTest(virtue=params.virtue, provocation=params.provocation or 0)
    context.record_event(VIRTUE_ROLL_REQUESTED, character, virtue=params.virtue)
    if params.provocation:
        context.record_event(PROVOCATION_SET, character, provocation=params.provocation)


@action("virtue-roll", "Roll a Virtue", scope="character", input=VirtueRollInput, role="player")
def roll_virtue(context: ExaltedContext, character: ExaltedCharacter, params: VirtueRollInput) -> None:
    """Roll a Virtue. Any success compels the character, who then gives in or overrides it."""
    sheet = character.sheet
    _check_not_compelled(character)
    virtue_test = VirtueTest(virtue=params.virtue)
    if sheet.asked_virtue and sheet.asked_virtue.virtue == params.virtue:
        context.inherit_field_audience(character, "asked_virtue")
        virtue_test = sheet.asked_virtue
        sheet.asked_virtue = None
    _update_provocation(context, virtue_test, params.provocation)
    if roll_pool(context, "virtue", build_virtue_pool(sheet, context.options, params.virtue), character).result:
        sheet.compulsion = virtue_test
    context.record_event(COMPELLED if sheet.compulsion else NOT_COMPELLED, character, virtue=params.virtue)


class SetProvocationInput(ActionInput):
    provocation: Provocation
    """Dice to take from the Limit roll."""


@action("set-provocation", "Set provocation", scope="character", input=SetProvocationInput, role="player")
def set_provocation(context: ExaltedContext, character: ExaltedCharacter, params: SetProvocationInput) -> None:
    """Change the penalty on the coming Limit roll. A player can only raise it."""
    virtue_test = character.sheet.compulsion or character.sheet.asked_virtue
    if not virtue_test:
        raise ConflictError(f"No Virtue is testing {character.name}. Give the provocation with a Virtue roll.")
    context.inherit_field_audience(character, "compulsion" if character.sheet.compulsion else "asked_virtue")
    _update_provocation(context, virtue_test, params.provocation)
    context.record_event(PROVOCATION_SET, character, provocation=params.provocation)


@action("give-in", "Give in", scope="character", input=ActionInput, role="player")
def give_in(context: ExaltedContext, character: ExaltedCharacter, params: ActionInput) -> None:
    """Act as the Virtue demands. It costs nothing."""
    context.inherit_field_audience(character, "compulsion")
    context.record_event(GAVE_IN, character, virtue=_pop_compulsion(character).virtue)


def give_in_to_virtue(context: ExaltedContext, character: ExaltedCharacter) -> None:
    """Resolve the compulsion as part of a larger entry, such as a scene's end, whose audience does not change."""
    is_private = not character.npc and context.is_field_private(character, "compulsion")
    context.record_event(GAVE_IN, character, virtue=_pop_compulsion(character).virtue)
    context.events[-1].secret = is_private


class OverrideVirtueInput(ActionInput):
    provocation: Provocation | None = None
    """Replaces the one given with the Virtue roll. A player can only raise it."""


@action("override-virtue", "Override", scope="character", input=OverrideVirtueInput, role="player")
def override_virtue(context: ExaltedContext, character: ExaltedCharacter, params: OverrideVirtueInput) -> None:
    """Spend 1 Willpower to act against the Virtue, and make a Limit roll."""
    sheet = character.sheet
    context.inherit_field_audience(character, "compulsion")
    virtue_test = _pop_compulsion(character)
    _update_provocation(context, virtue_test, params.provocation)
    if len(sheet.botches) == MAX_PENDING_ITEMS:
        raise ConflictError(
            f"{character.name} has {MAX_PENDING_ITEMS} botches waiting. The Storyteller must decide some first."
        )
    spend_willpower(character, f"to override {humanize_key(virtue_test.virtue)}", hint="The only way on is to give in.")
    context.record_event(OVERRODE, character, virtue=virtue_test.virtue)
    if not sheet.uses_limit:
        return
    roll = roll_pool(context, "limit", build_limit_pool(sheet, context.options, virtue_test.provocation), character)
    if roll.outcome == "success":
        context.record_event(LIMIT_UNCHANGED, character, limit=sheet.limit)
        return
    gain_limit(context, character)
    # At imbalance 0 only a botch fails, and it counts as an ordinary failure (L9).
    if roll.outcome == "botch" and sheet.imbalance:
        sheet.botches[str(context.entry_number)] = Botch(virtue=virtue_test.virtue)
        context.record_event(BOTCHED, character)


def _check_not_compelled(character: ExaltedCharacter) -> None:
    if virtue_test := character.sheet.compulsion:
        detail = f"{humanize_key(virtue_test.virtue)} still compels {character.name}. Give in or override it first."
        raise ConflictError(detail, code="compelled")


def _pop_compulsion(character: ExaltedCharacter) -> VirtueTest:
    virtue_test = character.sheet.compulsion
    character.sheet.compulsion = None
    if not virtue_test:
        raise ConflictError(f"No Virtue compels {character.name}. Roll a Virtue first.", code="not_compelled")
    return virtue_test


def _update_provocation(context: ExaltedContext, virtue_test: VirtueTest, provocation: int | None) -> None:
    if provocation is None:
        return
    if provocation < virtue_test.provocation and not context.actor.is_game_master:
        raise ForbiddenError(f"The provocation is {virtue_test.provocation}, and only the Storyteller can lower it.")
    virtue_test.provocation = provocation
