"""Actions that form groups of NPCs, and that show, hide or dismiss a whole group."""

from typing import Annotated, Any

from pydantic import Field

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import CharacterId
from rules.common import characters
from rules.engine.actions import ActionInput, action
from rules.engine.context import ActionContext
from rules.engine.event_types import EventType
from rules.engine.groups import MAX_GROUP_SIZE, is_same_group
from rules.engine.sheets import Character

GROUP_FORMED = EventType("group_formed", "{who} and {count:other/others} form a group.")
GROUP_LEFT = EventType("group_left", "{who} leaves the group.")
GROUP_HIDDEN = EventType("group_hidden", "{who}'s group is hidden from the players.")
GROUP_SHOWN = EventType("group_shown", "{who}'s group comes into view.", public=True)
GROUP_STATUS_SET = EventType("group_status", "{who}'s group is now {status}.", public=True)


def get_group_members(context: ActionContext[Any, Any], character: Character[Any]) -> list[Character[Any]]:
    """Return the members of `character`'s group that have its status, by number."""
    _check_in_group(character)
    return context.filter_characters(lambda other: is_same_group(character, other) and other.status == character.status)


def _check_in_group(character: Character[Any]) -> None:
    if not character.sheet.group:
        raise ConflictError(f"{character.name} is not in a group.")


class FormGroupInput(ActionInput):
    characters: Annotated[list[CharacterId], Field(max_length=MAX_GROUP_SIZE)]
    """Two or more NPCs. Each leaves any group that it is in."""


@action("form-group", "Form a group", scope="campaign", input=FormGroupInput, role="game_master")
def form_group(context: ActionContext[Any, Any], params: FormGroupInput) -> None:
    """Give several NPCs one card and one turn. Each keeps its own sheet and wounds."""
    members = context.get_characters(params.characters, "characters")
    if len(members) < 2:
        raise InvalidInputError.for_field("characters", f"A group needs at least 2 NPCs, not {len(members)}.")
    for member in members:
        if not member.npc:
            raise InvalidInputError.for_field("characters", f"{member.name} is not an NPC, so can't be in a group.")
        member.sheet.group = context.entry_number
    context.record_event(GROUP_FORMED, members[0], count=len(members) - 1)


@action("leave-group", "Leave the group", scope="character", input=ActionInput, role="game_master")
def leave_group(context: ActionContext[Any, Any], character: Character[Any], params: ActionInput) -> None:
    """Give this NPC a card and a turn of its own."""
    _check_in_group(character)
    character.sheet.group = None
    context.record_event(GROUP_LEFT, character)


@action(
    "set-group-hidden", "Hide or show the group", scope="character", input=characters.SetHiddenInput, role="game_master"
)
def set_group_hidden(
    context: ActionContext[Any, Any], character: Character[Any], params: characters.SetHiddenInput
) -> None:
    """Hide every member of this NPC's group from the players, or let them see the members' names."""
    members = [member for member in get_group_members(context, character) if member.hidden != params.hidden]
    if not members:
        raise ConflictError(f"{character.name}'s group is already {'hidden' if params.hidden else 'in view'}.")
    for member in members:
        member.hidden = params.hidden
    context.audience = "private" if params.hidden else "table"
    context.record_event(GROUP_HIDDEN if params.hidden else GROUP_SHOWN, character)


@action(
    "set-group-status", "Set the group's status", scope="character", input=characters.SetStatusInput, role="game_master"
)
def set_group_status(
    context: ActionContext[Any, Any], character: Character[Any], params: characters.SetStatusInput
) -> None:
    """Set the status of this NPC, and of each member of its group that has the same one. `away` dismisses them."""
    members = get_group_members(context, character)
    if params.status == character.status:
        raise ConflictError(f"{character.name}'s group is already {params.status}.")
    for member in members:
        member.status = params.status
    context.record_event(GROUP_STATUS_SET, character, status=params.status)
