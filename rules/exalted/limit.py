"""Gaining Limit, botches and the Break (L8, L10 to L12)."""

from typing import Annotated, Literal

from pydantic import Field

from core.exceptions import ConflictError, InvalidInputError
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType, format_message
from rules.exalted.pools import ExaltedCharacter, ExaltedContext
from rules.exalted.sheet import BRINK_LIMIT, MAX_WILLPOWER, Deed, ExaltedSheet


def _format_reached_brink(who: str, penalty: int = 2) -> str:
    """Entries from before the `brink_penalty` option have no `penalty`."""
    effect = format_message(": {:die/dice} off every roll until the Break", penalty) if penalty else ""
    return f"{who} is on the brink{effect}."


LIMIT_GAINED = EventType("exalted.limit_gained", "The Curse tightens, and Limit rises to {limit}.")
LIMIT_AT_MAXIMUM = EventType("exalted.limit_at_most", "{who}'s Limit can rise no further.")
REACHED_BRINK = EventType("exalted.brink", _format_reached_brink, recap_heading="Breaks")
LEFT_BRINK = EventType("exalted.left_brink", "{who} steps back from the brink.")
BOTCH_EXTRA_LIMIT = EventType(
    "exalted.botch_deepens", "The botch costs {who} a second point of Limit.", recap_heading="Botches"
)
BOTCH_SCENE_PENALTY = EventType(
    "exalted.botch_shakes", "{who} struggles for control: 2 dice off every roll this scene.", recap_heading="Botches"
)
BOTCH_CUSTOM_CONSEQUENCE = EventType(
    "exalted.botch_noted", "The Storyteller names the price of {who}'s botch.", recap_heading="Botches"
)
BOTCH_NO_CONSEQUENCE = EventType(
    "exalted.botch_passes", "Nothing more comes of {who}'s botch.", recap_heading="Botches"
)
BREAK_STARTED = EventType(
    "exalted.broke",
    lambda who, flaw: f"{who} Breaks, and {flaw or 'the Great Curse'} takes hold.",
    public=True,
    recap_heading="Breaks",
    is_major=True,
)
WILLPOWER_RESTORED = EventType("exalted.released", "{who} regains {regained} Willpower.")
BREAK_ENDED = EventType("exalted.break_ended", "The Break passes, and {who} is left with what was done.", public=True)
BREAK_POSTPONED = EventType("exalted.break_put_off", "{who} holds on a while longer: the Break is put off.")
BREAK_SUGGESTED = EventType("exalted.moment_suggested", "A moment is suggested for {who} to Break: “{moment}”")

EntryNumber = Annotated[int, Field(ge=1, le=2**31 - 1)]
WillpowerAmount = Annotated[int, Field(ge=0, le=MAX_WILLPOWER)]


def gain_limit(context: ExaltedContext, character: ExaltedCharacter, points: int = 1) -> None:
    sheet = character.sheet
    if sheet.is_on_brink:
        context.record_event(LIMIT_AT_MAXIMUM, character)
        return
    sheet.limit = min(sheet.limit + points, BRINK_LIMIT)
    context.record_event(LIMIT_GAINED, character, limit=sheet.limit)
    record_brink_transition(context, character, was_on_brink=False)


def record_brink_transition(context: ExaltedContext, character: ExaltedCharacter, *, was_on_brink: bool) -> None:
    """Record an event if the character has reached or left the brink, compared with `was_on_brink`."""
    if character.sheet.is_on_brink and not was_on_brink:
        context.record_event(REACHED_BRINK, character, penalty=context.options.brink_penalty)
    elif was_on_brink and not character.sheet.is_on_brink:
        clear_break_timing(character.sheet)
        context.record_event(LEFT_BRINK, character)


def pop_pending_item[Item](
    character: ExaltedCharacter, pending: dict[str, Item], entry_number: int | None, kind: str
) -> tuple[int, Item]:
    """Pop the botch or claim with `entry_number` (default: the oldest). Return its entry number and the item."""
    entry_number = entry_number or min(map(int, pending), default=0)
    if str(entry_number) not in pending:
        description = f"{kind} from entry {entry_number}" if entry_number else kind
        raise ConflictError(f"{character.name} has no {description} waiting to be decided.", code="nothing_waiting")
    return entry_number, pending.pop(str(entry_number))


class LimitBreakInput(ActionInput):
    willpower: WillpowerAmount | None = None
    """Temporary Willpower that a Break restores. By default the flawed Virtue's rating, or 0 by house rule."""


class ResolveBotchInput(LimitBreakInput):
    consequence: Literal["extra_limit", "break", "scene_penalty", "other", "none"]
    """With `other`, say what happens in `note`."""
    botch: EntryNumber | None = None
    """Its log entry's number. By default the oldest."""


@action("resolve-botch", "Decide a botch", scope="character", input=ResolveBotchInput, role="game_master")
def resolve_botch(context: ExaltedContext, character: ExaltedCharacter, params: ResolveBotchInput) -> None:
    """Pick what a botched Limit roll costs, beyond the point of Limit that it has already given."""
    entry_number, _ = pop_pending_item(character, character.sheet.botches, params.botch, "botch")
    # A Break is public whatever caused it.
    if params.consequence != "break":
        context.inherit_audience(entry_number)
    if params.willpower is not None and params.consequence != "break":
        raise InvalidInputError.for_field("willpower", "Only a Break restores Willpower.")
    match params.consequence:
        case "extra_limit":
            if not character.sheet.is_on_brink:
                context.record_event(BOTCH_EXTRA_LIMIT, character)
            gain_limit(context, character)
        case "break":
            _start_break(context, character, params.willpower)
        case "scene_penalty":
            character.sheet.scene_penalty = True
            context.record_event(BOTCH_SCENE_PENALTY, character)
        case "other":
            context.record_event(BOTCH_CUSTOM_CONSEQUENCE, character)
        case "none":
            context.record_event(BOTCH_NO_CONSEQUENCE, character)


@action("limit-break", "Break", scope="character", input=LimitBreakInput, role="game_master")
def trigger_limit_break(context: ExaltedContext, character: ExaltedCharacter, params: LimitBreakInput) -> None:
    """Trigger the Break of a character on the brink. Limit goes to 0, and the Flaw takes over."""
    _check_on_brink(character)
    _start_break(context, character, params.willpower)


class EndBreakInput(ActionInput):
    willpower: WillpowerAmount = 0
    """Temporary Willpower to restore now, for a table that gives it when the Break is over."""


@action("end-break", "End the Break", scope="character", input=EndBreakInput, role="game_master")
def end_break(context: ExaltedContext, character: ExaltedCharacter, params: EndBreakInput) -> None:
    """The Flaw lets go of the character."""
    if not character.sheet.breaking:
        raise ConflictError(f"{character.name} is not Breaking.")
    character.sheet.breaking = False
    context.record_event(BREAK_ENDED, character)
    _restore_willpower(context, character, params.willpower)


@action("put-off-break", "Put off the Break", scope="character", input=ActionInput, role="game_master")
def postpone_break(context: ExaltedContext, character: ExaltedCharacter, params: ActionInput) -> None:
    """Leave the Break for a better moment. It comes back to Needs you with the next scene."""
    _check_on_brink(character)
    context.inherit_field_audience(character, "suggested_moment")
    character.sheet.break_put_off = True
    character.sheet.suggested_moment = None
    context.record_event(BREAK_POSTPONED, character)


class SuggestBreakInput(ActionInput):
    moment: Deed
    """Why now, or when."""


@action("suggest-break", "Suggest a moment to Break", scope="character", input=SuggestBreakInput, role="player")
def suggest_break(context: ExaltedContext, character: ExaltedCharacter, params: SuggestBreakInput) -> None:
    """Tell the Storyteller when a Break would make a good scene."""
    _check_on_brink(character)
    character.sheet.break_put_off = False
    character.sheet.suggested_moment = params.moment
    context.record_event(BREAK_SUGGESTED, character, moment=params.moment)


def check_uses_limit(character: ExaltedCharacter) -> None:
    if not character.sheet.uses_limit:
        raise ConflictError(f"{character.name} has no Limit. The Storyteller can switch it on.", code="no_limit")


def _check_on_brink(character: ExaltedCharacter) -> None:
    check_uses_limit(character)
    if not character.sheet.is_on_brink:
        detail = f"{character.name} has Limit {character.sheet.limit}, and a Break only comes at {BRINK_LIMIT}."
        raise ConflictError(detail, code="not_on_the_brink")


def _start_break(context: ExaltedContext, character: ExaltedCharacter, willpower: int | None) -> None:
    sheet = character.sheet
    sheet.limit = 0
    sheet.breaking = True
    sheet.compulsion = None
    sheet.botches = {}
    clear_break_timing(sheet)
    # The event is public, so omit an NPC's Flaw: players cannot read its sheet.
    context.record_event(BREAK_STARTED, character, flaw="" if character.npc else sheet.flaw.name)
    _restore_willpower(
        context, character, sheet.get_break_willpower(context.options) if willpower is None else willpower
    )


def _restore_willpower(context: ExaltedContext, character: ExaltedCharacter, willpower: int) -> None:
    if regained := min(willpower, MAX_WILLPOWER - character.sheet.temporary_willpower):
        character.sheet.temporary_willpower += regained
        context.record_event(WILLPOWER_RESTORED, character, regained=regained)


def clear_break_timing(sheet: ExaltedSheet) -> None:
    sheet.break_put_off = False
    sheet.suggested_moment = None
