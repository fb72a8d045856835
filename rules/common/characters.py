"""Actions that create, copy, edit and hide characters, and set their status."""

import re
from fnmatch import fnmatchcase
from itertools import count
from typing import Annotated, Any

from pydantic import Field, create_model

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from core.json_paths import diff_fields, get_field_label
from core.schemas import Json, Name
from rules.engine.actions import Action, ActionInput, action
from rules.engine.context import ActionContext
from rules.engine.event_types import EventType
from rules.engine.groups import MAX_GROUP_SIZE, is_same_group
from rules.engine.sheets import Character, Sheet, Status

CREATED = EventType("created", "{who} joins the story.", public=True)
EDITED = EventType("edited", "{who}'s sheet is edited.")
RATING_EDITED = EventType(
    "rating_edited",
    lambda who, label, before, after: (
        f"{label} {'rises' if after > before else 'falls'} by {abs(after - before)}, from {before} to {after}."
    ),
)
RENAMED = EventType("renamed", "{before} is now called {who}.")
STATUS_SET = EventType("status", "{who} is now {status}.", public=True)
HIDDEN = EventType("hidden", "{who} is hidden from the players.")
SHOWN = EventType("shown", "{who} comes into view.", public=True)

CopyCount = Annotated[int, Field(ge=1, le=MAX_GROUP_SIZE)]


class CreateCharacterInput(ActionInput):
    name: Name
    sheet: Any
    npc: bool = False
    hidden: bool = False
    """Players see nothing of a hidden NPC."""
    copies: CopyCount = 1
    """Several NPCs alike, numbered."""
    as_group: bool = False
    """Several copies share one card and one turn."""


def create_character(context: ActionContext[Any, Any], params: CreateCharacterInput) -> None:
    """Make a character. It is its maker's, unless it is an NPC."""
    if (params.npc or params.hidden) and not context.actor.is_game_master:
        raise ForbiddenError(f"Only the {context.game.game_master} can make an NPC.")
    if not params.npc and (params.hidden or params.copies > 1):
        raise InvalidInputError.for_field("npc", "Only NPCs can be hidden, or made several at a time.")
    for field, description in params.sheet.game_master_only_flags.items():
        if getattr(params.sheet, field) and not context.actor.is_game_master:
            raise ForbiddenError(f"Only the {context.game.game_master} can switch on {description}.")
    for name in [params.name] if params.copies == 1 else _generate_numbered_names(context, params.name, params.copies):
        character = context.add_character(
            name, params.sheet.model_copy(deep=True), npc=params.npc, hidden=params.hidden
        )
        character.sheet.group = context.entry_number if params.as_group and params.copies > 1 else None
        character.sheet.purchases = {}
        context.game.on_create(context, character)
        context.record_event(CREATED, character)


def build_create_character_action(sheet_class: type[Sheet]) -> Action:
    input_schema = create_model(
        f"New{sheet_class.__name__}",
        __base__=CreateCharacterInput,
        sheet=(sheet_class, Field(default_factory=sheet_class)),
    )
    return action("create-character", "New character", scope="campaign", role="player", input=input_schema)(
        create_character
    )


class CopyCharacterInput(ActionInput):
    copies: CopyCount = 1
    keep_wounds: bool = False
    """Otherwise the copies arrive unhurt and rested."""


@action("copy-character", "Copy", scope="character", input=CopyCharacterInput, role="game_master")
def copy_character(context: ActionContext[Any, Any], original: Character[Any], params: CopyCharacterInput) -> None:
    """Make numbered NPCs with this character's sheet. They join its group, if it is in one."""
    if original.sheet.group:
        size = len(context.filter_characters(lambda other: is_same_group(original, other))) + params.copies
        if size > MAX_GROUP_SIZE:
            raise InvalidInputError.for_field("copies", f"A group has at most {MAX_GROUP_SIZE} members, not {size}.")
    for name in _generate_numbered_names(context, strip_name_number(original.name), params.copies):
        copy = context.add_character(name, original.sheet.model_copy(deep=True), npc=True, hidden=original.hidden)
        copy.sheet.purchases = {}
        context.game.on_copy(context, copy)
        if not params.keep_wounds:
            context.game.reset_sheet(copy.sheet)
        context.record_event(CREATED, copy)


def strip_name_number(name: str) -> str:
    """Return "Bandit" for "Bandit 3"."""
    return re.sub(r" \d+$", "", name)


def _generate_numbered_names(context: ActionContext[Any, Any], stem: str, copies: int) -> list[str]:
    existing_names = context.get_character_names()
    stem = stem[:94]
    names = (f"{stem} {number}" for number in count(2 if stem in existing_names else 1))
    unused_names = (name for name in names if name not in existing_names)
    return [next(unused_names) for _ in range(copies)]


class EditCharacterInput(ActionInput):
    version: Annotated[int, Field(ge=0, le=2**31 - 1)]
    """The character's `version` when it was read. The edit is refused if one of its fields has changed since."""
    name: Name | None = None
    hidden: bool | None = None
    sheet: Json = {}
    """Only what changes. Objects are merged, and null removes an item or restores a default."""


@action("edit-character", "Edit", scope="character", input=EditCharacterInput, role="player")
def edit_character(context: ActionContext[Any, Any], character: Character[Any], params: EditCharacterInput) -> None:
    """Change the name or the sheet, apart from what play tracks."""
    before: Sheet = character.sheet
    character.sheet = before.apply_patch(params.sheet)
    changed_fields = [field for field, _, _ in diff_fields(before.as_json(), character.sheet.as_json())]
    for field in changed_fields:
        if before.is_action_only(field):
            raise InvalidInputError.for_field(
                f"sheet.{field}",
                f"Play tracks {get_field_label(field, before.as_json())}, so only an action can change it.",
            )
    if changed_fields:
        context.game.on_edit(context, character, before)
        context.record_event(EDITED, character)
        _record_rating_edits(context, character, before)
    if params.name and params.name != character.name:
        context.record_event(RENAMED, character, before=character.name)
        character.name = params.name
    if params.hidden is not None and params.hidden != character.hidden:
        _set_hidden(context, character, params.hidden)
    if not context.events:
        raise ConflictError("That edit changes nothing.", code="unchanged")


def _record_rating_edits(context: ActionContext[Any, Any], character: Character[Any], before: Sheet) -> None:
    labels = {trait.path: trait.label for trait in context.game.advancement.iter_traits(character.sheet)}
    fields = character.sheet.as_json()
    for field, old_rating, new_rating in diff_fields(before.as_json(), fields):
        if field in labels or any(fnmatchcase(field, pattern) for pattern in before.rating_fields):
            label = labels.get(field) or get_field_label(field.removesuffix(".rating"), fields)
            context.record_event(RATING_EDITED, character, label=label, before=old_rating, after=new_rating)


class SetHiddenInput(ActionInput):
    hidden: bool


@action("set-hidden", "Hide or show", scope="character", input=SetHiddenInput, role="game_master")
def set_hidden(context: ActionContext[Any, Any], character: Character[Any], params: SetHiddenInput) -> None:
    """Hide an NPC from the players, or let them see its name."""
    if params.hidden == character.hidden:
        raise ConflictError(f"{character.name} is already {'hidden' if params.hidden else 'in view'}.")
    _set_hidden(context, character, params.hidden)


def _set_hidden(context: ActionContext[Any, Any], character: Character[Any], hidden: bool) -> None:
    if not character.npc:
        raise InvalidInputError.for_field("hidden", "Only an NPC can be hidden.")
    character.hidden = hidden
    context.audience = "private" if hidden else "table"
    context.record_event(HIDDEN if hidden else SHOWN, character)


class SetStatusInput(ActionInput):
    status: Status


@action("set-status", "Set status", scope="character", input=SetStatusInput, role="game_master")
def set_status(context: ActionContext[Any, Any], character: Character[Any], params: SetStatusInput) -> None:
    """Only active characters appear in party actions, the turn order and Needs you."""
    if params.status == character.status:
        raise ConflictError(f"{character.name} is already {params.status}.")
    character.status = params.status
    context.record_event(STATUS_SET, character, status=params.status)
