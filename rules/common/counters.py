"""Named counters that a table adds to a sheet. `adjust` changes one, at `counters.<key>.value`."""

from typing import Any

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Key, make_key
from rules.engine.actions import ActionInput, action
from rules.engine.common_fields import MAX_COUNTERS, Counter
from rules.engine.context import ActionContext
from rules.engine.event_types import EventType
from rules.engine.sheets import Character

COUNTER_ADDED = EventType("counter_added", "{who} gains the counter {name}, at {value}.")
COUNTER_REMOVED = EventType("counter_removed", "{who}'s counter {name} is removed, at {value}.")


class AddCounterInput(Counter, ActionInput):
    pass


@action("add-counter", "Add a counter", scope="character", input=AddCounterInput, role="player")
def add_counter(context: ActionContext[Any, Any], character: Character[Any], params: AddCounterInput) -> None:
    """Keep a number of your own on the sheet, such as money, rations or a house rule's points."""
    counters: dict[str, Counter] = character.sheet.counters
    if params.audience == "private" and not character.npc:
        raise InvalidInputError.for_field("audience", "The table can read this sheet, so a counter can't be private.")
    if params.maximum is not None and params.value > params.maximum:
        raise InvalidInputError.for_field("value", f"The value {params.value} is above the maximum, {params.maximum}.")
    if any(counter.name.casefold() == params.name.casefold() for counter in counters.values()):
        raise ConflictError(f"{character.name} already has a counter called {params.name}.")
    if len(counters) >= MAX_COUNTERS:
        raise ConflictError(f"A sheet can have at most {MAX_COUNTERS} counters. Remove one first.")
    counters[make_key(params.name, counters)] = Counter(name=params.name, value=params.value, maximum=params.maximum)
    context.record_event(COUNTER_ADDED, character, name=params.name, value=params.value)


class RemoveCounterInput(ActionInput):
    counter: Key
    """Its key in the sheet's `counters`."""


@action("remove-counter", "Remove a counter", scope="character", input=RemoveCounterInput, role="player")
def remove_counter(context: ActionContext[Any, Any], character: Character[Any], params: RemoveCounterInput) -> None:
    """Take a counter off the sheet."""
    if not (counter := character.sheet.counters.pop(params.counter, None)):
        raise InvalidInputError.for_field("counter", f"{character.name} has no counter “{params.counter}”.")
    context.record_event(COUNTER_REMOVED, character, name=counter.name, value=counter.value)
