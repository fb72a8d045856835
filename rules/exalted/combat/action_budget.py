"""Counting the actions of a turn or a flurry (A3, F2 to F5, T3, T5, T8)."""

from core.exceptions import ConflictError, InvalidInputError
from rules.engine.event_types import EventType, format_message
from rules.engine.records import Term
from rules.engine.sheets import CampaignState, TurnSlot
from rules.exalted.fight_state import Defense, TurnState
from rules.exalted.pools import ExaltedCharacter, ExaltedContext
from rules.exalted.sheet import ExaltedSheet

EXTRA_ACTION_ALLOWED = EventType("exalted.extra_action", "{who} has no action left, and the Storyteller allows one.")

DEFAULT_SPEED = 5


def get_slot(state: CampaignState, number: int) -> TurnSlot | None:
    """Return the turn slot of character `number`, or None if it is not in a fight."""
    return next((slot for slot in state.order if slot.character == number), None)


def is_able_to_act(sheet: ExaltedSheet, state: CampaignState) -> bool:
    """Return False if the character is Incapacitated, unless it fell on the present tick (T2)."""
    return not sheet.is_incapacitated or (state.tick is not None and sheet.fell_on_tick == state.tick)


def get_turn_state(context: ExaltedContext, character: ExaltedCharacter) -> TurnState:
    """Return the sheet's turn state. Outside a fight no actions are counted, so it is a temporary one."""
    return character.sheet.turn_state if get_slot(context.state, character.number) else TurnState()


def compute_action_penalty(action_count: int, action_index: int) -> int:
    return action_count + action_index - 1 if action_count > 1 else 0


def use_action(
    context: ExaltedContext, character: ExaltedCharacter, turn: TurnState, count: int | None, index: int | None
) -> int:
    """Count action `index` of `count` in `turn`, and return the dice that it loses. None takes the default."""
    if index and index > (count or turn.action_count or 1):
        detail = f"Action {index} is past the {count or turn.action_count or 1} declared in action_count."
        raise InvalidInputError.for_field("action_index", detail)
    if not turn.actions_left:
        _allow_extra_action(context, character)
        turn.action_count = turn.actions_used = 0
        turn.attacks_by_weapon = {}
        character.sheet.attacks_by_target = {}
    if not context.actor.is_game_master:
        if turn.action_count and count not in {None, turn.action_count}:
            detail = format_message(
                "{} has declared {:action/actions}, not {}.", character.name, turn.action_count, count
            )
            raise ConflictError(detail)
        if index and index <= turn.actions_used:
            raise ConflictError(f"{character.name} has already used action {index}.", code="no_action")
    turn.actions_used = index or turn.actions_used + 1
    turn.action_count = max(count or turn.action_count, turn.actions_used)
    return compute_action_penalty(turn.action_count, turn.actions_used)


def has_defense_action(turn: TurnState, defense: Defense) -> bool:
    return bool(turn.actions_left or (defense == "dodge" and turn.full_dodges))


def use_defense_action(context: ExaltedContext, character: ExaltedCharacter, defense: Defense) -> Term:
    """Count a 1st edition parry or dodge, and return its penalty."""
    turn = get_turn_state(context, character)
    if defense == "dodge" and (turn.full_dodges or not turn.action_count):
        turn.action_count = turn.actions_used = 1
        turn.full_dodges += 1
        return Term("Earlier dodges", 1 - turn.full_dodges)
    return Term("Multiple actions", -use_action(context, character, turn, None, None))


def _allow_extra_action(context: ExaltedContext, character: ExaltedCharacter) -> None:
    if not context.actor.is_game_master:
        when = "until their next one comes up" if context.options.uses_ticks else "in this turn"
        detail = f"{character.name} has no action left {when}. The Storyteller can allow one."
        raise ConflictError(detail, code="no_action")
    context.record_event(EXTRA_ACTION_ALLOWED, character)
