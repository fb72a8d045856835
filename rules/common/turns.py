"""Actions that set the turn order and advance turns."""

from itertools import chain
from typing import Annotated, Any

from pydantic import Field

from core.exceptions import ConflictError, ForbiddenError
from core.schemas import CharacterId
from rules.engine.actions import ActionInput, action
from rules.engine.context import ActionContext
from rules.engine.event_types import EventType
from rules.engine.groups import is_same_group, partition_by_group
from rules.engine.records import Event
from rules.engine.sheets import CampaignState, Character, TurnSlot

ORDER_SET = EventType("turn_order_set", "The turn order is set.")
ROUND_BEGUN = EventType("round_begun", "Round {round} begins.")
TURN_BEGUN = EventType("turn_begun", "It is {who}'s turn.", public=True)
GROUP_TURN_BEGUN = EventType("group_turn_begun", "It is the turn of {who}'s group.", public=True)
TURN_PASSED = EventType("turn_passed", "The turn passes.")
CONFLICT_ENDED = EventType("conflict_ended", "The fight is over.")

MAX_FIGHTERS = 100
"""The most characters that one action adds to a fight, or targets."""
MAX_TURN_SLOTS = 2_000
"""A fight can grow until it holds every character that a campaign can have."""
FighterIds = Annotated[list[CharacterId], Field(max_length=MAX_FIGHTERS)]


class RollTurnOrderInput(ActionInput):
    characters: FighterIds | None = None
    """Who rolls. By default, every active character in view who has no place yet. A group rolls once."""


@action("roll-turn-order", "Roll turn order", scope="campaign", input=RollTurnOrderInput, role="game_master")
def roll_turn_order(context: ActionContext[Any, Any], params: RollTurnOrderInput) -> None:
    """Start taking turns, or bring more characters into a fight that is under way."""
    fighters = admit_fighters(context, params.characters)
    acted_numbers = _get_acted_numbers(context.state)
    roll_turn_slots(context, fighters)
    if context.state.round:
        _set_waiting(context.state, _exclude_numbers(context.state, acted_numbers))
    else:
        _begin_round(context)


def roll_turn_slots(context: ActionContext[Any, Any], fighters: list[Character[Any]]) -> None:
    """Roll slots for `fighters`. Manually ordered slots have no score to compare, so they stay first, in order."""
    scores = {slot.character: slot.score for slot in context.state.order}
    for members in partition_by_group(fighters):
        joined_slot = find_joined_slot(context, members[0])
        score = joined_slot.score if joined_slot else context.game.roll_for_turn(context, members[0])
        scores |= {member.number: score for member in get_fighting_members(context, members[0]) + members}
    everyone = context.get_characters_by_number(*scores)
    unscored = [fighter for fighter in everyone if scores[fighter.number] is None]
    ranked = sorted(
        (fighter for fighter in everyone if scores[fighter.number] is not None),
        key=lambda fighter: context.game.get_turn_rank(fighter, scores[fighter.number] or 0),
        reverse=True,
    )
    context.state.order = [
        TurnSlot(character=fighter.number, score=scores[fighter.number])
        for fighter in chain.from_iterable(partition_by_group(unscored + ranked))
    ]


def get_fighting_members(context: ActionContext[Any, Any], character: Character[Any]) -> list[Character[Any]]:
    """Return the members of `character`'s group that have a turn slot, or only `character` if it has no group."""
    if not character.sheet.group:
        return [character]
    return [fighter for fighter in _get_fighters(context) if is_same_group(character, fighter)]


def find_joined_slot(context: ActionContext[Any, Any], character: Character[Any]) -> TurnSlot | None:
    """Return a slot of `character`'s group, if the group is in the fight and `character` is not yet."""
    numbers = {member.number for member in get_fighting_members(context, character)}
    if character.number in numbers:
        return None
    return next((slot for slot in context.state.order if slot.character in numbers), None)


class SetTurnOrderInput(ActionInput):
    characters: Annotated[list[CharacterId], Field(min_length=1, max_length=MAX_TURN_SLOTS)]
    """First to last. One member of a group stands for all of it."""


@action("set-turn-order", "Type the turn order", scope="campaign", input=SetTurnOrderInput, role="game_master")
def set_turn_order(context: ActionContext[Any, Any], params: SetTurnOrderInput) -> None:
    """Put characters in an order of your own. If that only takes some out, the rest keep their rolled places."""
    fighters = admit_fighters(context, params.characters)
    state = context.state
    numbers = [fighter.number for fighter in fighters]
    acted_numbers = _get_acted_numbers(state)
    state.order = [slot for slot in state.order if slot.character in numbers]
    if [slot.character for slot in state.order] != numbers:
        state.order = [TurnSlot(character=number) for number in numbers]
    if not state.round:
        _begin_round(context)
    elif state.turn in numbers:
        _set_waiting(state, _exclude_numbers(state, acted_numbers))
    else:
        _pass_turn(context, _exclude_numbers(state, acted_numbers))


@action("next-turn", "Next turn", scope="campaign", input=ActionInput, role="player")
def advance_turn(context: ActionContext[Any, Any], params: ActionInput) -> None:
    """Pass the turn on, past anyone who is down. A player may end their own."""
    for member in get_fighting_members(context, get_current_fighter(context)):
        context.game.on_turn_end(context, member)
    _pass_turn(context, get_waiting_numbers(context.state))


def get_current_fighter(context: ActionContext[Any, Any]) -> Character[Any]:
    """Return the character whose turn it is, after checking that the actor may end that turn."""
    state = context.state
    if not state.turn:
        raise ConflictError("Nobody is taking turns yet. Roll the turn order first.")
    (current,) = context.get_characters_by_number(state.turn)
    if not context.can_edit_character(current):
        raise ForbiddenError("It is not your turn.")
    if not context.actor.is_game_master:
        context.game.check_control(context, current)
    return current


@action("end-conflict", "End the fight", scope="campaign", input=ActionInput, role="game_master")
def end_conflict(context: ActionContext[Any, Any], params: ActionInput) -> None:
    """End the fight for everyone."""
    context.record_event(CONFLICT_ENDED)
    close_conflict(context)


def close_conflict(context: ActionContext[Any, Any]) -> None:
    context.state.round = 0
    context.state.order = []
    context.state.turn = None
    context.state.waiting = None
    context.state.tick = context.state.opening_score = None
    context.game.on_conflict_end(context)


def get_waiting_numbers(state: CampaignState) -> list[int]:
    """Return the numbers of the fighters who have yet to act in this round, in turn order."""
    return _get_numbers_after_turn(state) if state.waiting is None else state.waiting


def _get_numbers_after_turn(state: CampaignState) -> list[int]:
    numbers = [slot.character for slot in state.order]
    return numbers[numbers.index(state.turn) + 1 :] if state.turn in numbers else []


def _get_acted_numbers(state: CampaignState) -> set[int]:
    """Return the numbers of the fighters whose turn in this round has begun, or was skipped."""
    return {slot.character for slot in state.order} - set(get_waiting_numbers(state))


def _exclude_numbers(state: CampaignState, excluded_numbers: set[int]) -> list[int]:
    return [slot.character for slot in state.order if slot.character not in excluded_numbers]


def _set_waiting(state: CampaignState, numbers: list[int]) -> None:
    state.waiting = None if numbers == _get_numbers_after_turn(state) else numbers


def _get_fighters(context: ActionContext[Any, Any]) -> list[Character[Any]]:
    return context.get_characters_by_number(*(slot.character for slot in context.state.order))


def filter_eligible_fighters(context: ActionContext[Any, Any], fighters: list[Character[Any]]) -> list[Character[Any]]:
    return [fighter for fighter in fighters if fighter.active and not context.game.is_down(fighter.sheet)]


def admit_fighters(context: ActionContext[Any, Any], ids: list[str] | None) -> list[Character[Any]]:
    """Return the characters with `ids`, validated for the turn order. None means all in view who have no slot."""
    numbers_in_order = {slot.character for slot in context.state.order}
    if ids is None:
        fighters = context.filter_characters(
            lambda character: character.active and not character.hidden and character.number not in numbers_in_order
        )
    else:
        fighters = _add_group_members(context, context.get_characters(ids, "characters"), numbers_in_order)
    if not fighters:
        raise ConflictError("There is nobody to add to the turn order.")
    if len({fighter.number for fighter in fighters} - numbers_in_order) > MAX_FIGHTERS:
        raise ConflictError(f"At most {MAX_FIGHTERS} can join at a time: choose who fights.")
    for fighter in fighters:
        if not fighter.active:
            raise ConflictError(f"{fighter.name} is {fighter.status}, and only active characters take turns.")
        context.game.on_conflict_start(context, fighter)
    context.record_event(ORDER_SET)
    return fighters


def _add_group_members(
    context: ActionContext[Any, Any], fighters: list[Character[Any]], numbers_in_order: set[int]
) -> list[Character[Any]]:
    """Add to each of `fighters` its group's active members that are, as it is, in or outside the turn order."""
    keys = {(fighter.sheet.group, fighter.number in numbers_in_order) for fighter in fighters if fighter.sheet.group}
    if not keys:
        return fighters
    members = context.filter_characters(
        lambda other: other.active and (other.sheet.group, other.number in numbers_in_order) in keys
    )
    return list(chain.from_iterable(partition_by_group(dict.fromkeys(fighters + members))))


def _pass_turn(context: ActionContext[Any, Any], waiting_numbers: list[int]) -> None:
    waiting_fighters = context.get_characters_by_number(*waiting_numbers)
    if filter_eligible_fighters(context, waiting_fighters):
        _begin_turn(context, waiting_fighters)
    else:
        context.game.on_round_start(context)
        _begin_round(context)


def _begin_round(context: ActionContext[Any, Any]) -> None:
    fighters = _get_fighters(context)
    if not filter_eligible_fighters(context, fighters):
        raise ConflictError("Nobody in the turn order can take a turn until someone is healed or joins the fight.")
    context.state.round += 1
    context.record_event(ROUND_BEGUN, round=context.state.round)
    _begin_turn(context, fighters)


def _is_visible_to_players(context: ActionContext[Any, Any], event: Event) -> bool:
    subject_number = event.cast.get("who")
    return not event.secret and not (subject_number and context.characters[subject_number].hidden)


def _begin_turn(context: ActionContext[Any, Any], waiting_fighters: list[Character[Any]]) -> None:
    """Begin the turn of the first eligible character in `waiting_fighters`, and of the rest of its group."""
    eligible_fighters = filter_eligible_fighters(context, waiting_fighters)
    first = eligible_fighters[0]
    members = [fighter for fighter in eligible_fighters if is_same_group(first, fighter)]
    character = min(members, key=lambda member: member.hidden)
    context.state.turn = character.number
    later_fighters = waiting_fighters[waiting_fighters.index(first) :]
    _set_waiting(context.state, [fighter.number for fighter in later_fighters if not is_same_group(first, fighter)])
    if character.hidden and not any(_is_visible_to_players(context, event) for event in context.events):
        # Players can't see TURN_BEGUN for a hidden character, so the entry would otherwise look empty.
        context.record_event(TURN_PASSED)
    record_turn_begun(context, character)
    for member in members:
        context.game.on_turn_start(context, member)


def record_turn_begun(context: ActionContext[Any, Any], character: Character[Any]) -> None:
    context.record_event(GROUP_TURN_BEGUN if character.sheet.group else TURN_BEGUN, character)
