"""Executes one action in an `ActionContext`: applies the rule and collects the data to log."""

from dataclasses import dataclass
from typing import Any

from core.exceptions import InvalidInputError
from rules.engine.actions import Action, ActionInput
from rules.engine.context import ActionContext
from rules.engine.dice import Dice
from rules.engine.records import Audience, Change, Event, Roll
from rules.engine.sheets import Character, get_character_number


@dataclass(frozen=True)
class ActionResult:
    character: int | None
    """The acting character's number. None for an action on the campaign."""
    involved: list[int]
    audience: Audience
    events: list[Event]
    rolls: list[Roll]
    changes: list[Change]


def execute_action(
    context: ActionContext[Any, Any], action: Action, character: Character[Any] | None, params: ActionInput, dice: Dice
) -> ActionResult:
    """Apply `action` to `character`, a working copy from `context`. The caller has checked permissions."""
    if action.required_rule:
        context.options.check_rule(action.required_rule)
    if params.audience == "blind" and not action.allows_blind:
        raise InvalidInputError.for_field(
            "audience", "Only a plain roll that changes nothing can be blind. Make it private instead."
        )
    dice.roll_the_rest = params.roll_the_rest
    if character:
        action.rule(context, character, params)
    else:
        action.rule(context, params)
    dice.check_all_used()

    changes = context.compute_changes()
    if changes and params.audience == "blind":
        raise InvalidInputError.for_field(
            "audience", "That changes a sheet, so it can't be blind. Make it private instead."
        )
    numbers = {
        get_character_number(character),
        *(change.character for change in changes),
        *(roll.character for roll in context.rolls),
        *(number for event in context.events for number in event.cast.values()),
    }
    involved = sorted(number for number in numbers if number)
    state_changed = any(change.character is None for change in changes)
    involves_only_npcs = involved and not state_changed and all(context.characters[number].npc for number in involved)
    audience = params.audience or context.audience or ("private" if involves_only_npcs else "table")
    return ActionResult(get_character_number(character), involved, audience, context.events, context.rolls, changes)
