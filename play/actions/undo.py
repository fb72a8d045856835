"""The undo action. It appends an entry that restores the previous values; the undone entry stays in the log."""

from dataclasses import replace
from typing import Any

from django.db.models import Exists, OuterRef

from audit.models import EntryFlag
from audit.payload import EntryPayload, decode_payload
from audit.selectors import find_overlapping_changes
from campaigns.models import Campaign
from core.exceptions import ConflictError, InvalidInputError
from core.json_paths import get_field_label, get_path, paths_overlap, set_path
from core.schemas import Json, Schema, validate_input
from play.actions.base import EntryReferenceInput, load_entry_with_flags
from play.actions.key_order import restore_key_order
from play.administration import AdministrativeAction
from play.context import DatabaseActionContext
from rules.engine.actions import action
from rules.engine.event_types import EventType
from rules.engine.records import Change
from rules.engine.sheets import CampaignState, split_fields

MAX_UNDO_ENTRIES = 50


def _render_undone(entries: list[int], action: str = "", whose: str = "") -> str:
    first, *later = map(str, entries)
    if action:
        first += f" ({', '.join(filter(None, [whose, action.replace('-', ' ')]))})"
    if not later:
        return f"Entry {first} is undone."
    return f"Entries {', '.join([first, *later[:-1]])} and {later[-1]} are undone."


UNDONE = EventType("undone", _render_undone)


class UndoInput(EntryReferenceInput):
    with_later: bool = False
    """Also undo the later entries that stand in the way."""


@action("undo", "Undo", scope="campaign", input=UndoInput, role="game_master")
def undo_entry(context: DatabaseActionContext, params: UndoInput) -> None:
    """Put back every field that an entry changed. A character that it made is retired, since none is ever deleted."""
    payload, flags = load_entry_with_flags(context, params.entry)
    if EntryFlag.Kind.UNDONE in flags:
        raise ConflictError(f"Entry {payload.number} was already undone, by entry {flags[EntryFlag.Kind.UNDONE]}.")
    if payload.undoes:
        raise ConflictError(f"Entry {payload.number} is itself an undo. Do the action again instead.")
    if payload.action in AdministrativeAction:
        raise ConflictError(
            f"Entry {payload.number} changed the settings or the members, which Undo does not restore."
            " Change them back in Settings or People."
        )
    if not payload.changes and not payload.rolls:
        raise ConflictError(f"Entry {payload.number} changed nothing, so there is nothing to undo.")

    undone = _collect_entries_to_undo(context, payload)
    later = undone[1:]
    if later and not params.with_later:
        raise UndoConflictError(context, payload, later, code="changed_since")
    if later and params.last_seen_entry is not None and later[-1].number > params.last_seen_entry:
        raise UndoConflictError(context, payload, later, code="stale")
    _revert_entries(context, undone)
    context.undoes += [entry.number for entry in undone]
    is_public = payload.audience == "table" or EntryFlag.Kind.REVEALED in flags
    context.record_event(UNDONE, entries=context.undoes, **(_build_action_facts(context, payload) if is_public else {}))
    # Anyone who can see an undone entry must also see the entry that undid it.
    context.audience = "table" if is_public or any(entry.audience == "table" for entry in undone) else "private"


def _build_action_facts(context: DatabaseActionContext, entry: EntryPayload) -> dict[str, Any]:
    whose = {"whose": context.get_characters_by_number(entry.character)[0]} if entry.character else {}
    return {"action": entry.action, **whose}


def _collect_entries_to_undo(context: DatabaseActionContext, target: EntryPayload) -> list[EntryPayload]:
    """Return `target` and, transitively, the later entries that conflict with it, oldest first."""
    entries = {target.number: target}
    queue = [target]
    while queue:
        for entry in _find_conflicting_entries(context, queue.pop()):
            if entries.setdefault(entry.number, entry) is entry:
                queue.append(entry)
        if len(entries) > MAX_UNDO_ENTRIES:
            raise ConflictError(
                f"Entry {sorted(entries)[1]} and dozens more have changed the same things since entry {target.number}."
                " Adjust the sheet instead.",
                code="changed_since",
            )
    return [entries[number] for number in sorted(entries)]


def _find_conflicting_entries(context: DatabaseActionContext, entry: EntryPayload) -> list[EntryPayload]:
    """Return the later entries, not undone, that changed the same fields. Stops after exceeding MAX_UNDO_ENTRIES."""
    campaign = context.campaign
    if entry.number == campaign.head:
        return []
    sheets: dict[int | None, Json] = {None: campaign.stored_state}
    for character in context.get_characters_by_number(
        *{change.character for change in entry.changes if change.character}
    ):
        sheets[character.number] = character.as_json()
    # A map that `entry` created may have gained keys since: in its current value, or when a later entry removed it.
    current_values = [
        replace(change, after=get_path(sheets[change.character], change.field)) for change in entry.changes
    ]
    changes_to_check = entry.changes + current_values
    conflicts: list[EntryPayload] = []
    while changes_to_check and len(conflicts) <= MAX_UNDO_ENTRIES:
        later = _load_overlapping_entries(campaign, changes_to_check, after=entry.number, excluded=conflicts)
        changes_to_check = [
            change for payload in later for change in payload.changes if _removes_map_changed_by(entry, change)
        ]
        conflicts += later
    return conflicts


def _load_overlapping_entries(
    campaign: Campaign, changes: list[Change], *, after: int, excluded: list[EntryPayload]
) -> list[EntryPayload]:
    undo_entries = campaign.entries.filter(action="undo", number=OuterRef("number"))
    later = (
        find_overlapping_changes(campaign.pk, changes, after=after)
        .exclude_undone(campaign.pk)
        .filter(~Exists(undo_entries))
    )
    numbers = (
        later.exclude(number__in=[payload.number for payload in excluded]).values_list("number", flat=True).distinct()
    )
    entries = campaign.entries.filter(number__in=list(numbers[: MAX_UNDO_ENTRIES + 1]))
    return [decode_payload(payload_json) for payload_json in entries.values_list("body", flat=True)]


def _removes_map_changed_by(entry: EntryPayload, change: Change) -> bool:
    return isinstance(change.before, dict) and any(
        entry_change.character == change.character and f"{change.field}.".startswith(f"{entry_change.field}.")
        for entry_change in entry.changes
    )


class UndoConflictError(ConflictError):
    """Offers to undo `later` together with `entry`. The offer holds for the log up to `head`."""

    def __init__(
        self, context: DatabaseActionContext, entry: EntryPayload, later: list[EntryPayload], *, code: str
    ) -> None:
        change = next(
            later_change
            for later_change in later[0].changes
            for entry_change in entry.changes
            if later_change.character == entry_change.character
            and paths_overlap(later_change.field, entry_change.field)
        )
        fields = context.get_characters_by_number(change.character)[0].as_json() if change.character else None
        label = get_field_label(change.field, fields)
        others = f", and {len(later) - 1} more followed. Undo all of them" if later[1:] else ". Undo both"
        super().__init__(
            f"Entry {later[0].number} has changed {label} since{others}, or leave things as they are.",
            code=code,
            fields={"with_later": [f"Would also undo entry {_describe_entry(context, other)}." for other in later]},
        )
        self.head = context.campaign.head


def _describe_entry(context: DatabaseActionContext, entry: EntryPayload) -> str:
    subject = f"{context.get_characters_by_number(entry.character)[0].name}, " if entry.character else ""
    return f"{entry.number} ({subject}{entry.action.replace('-', ' ')}, by {entry.actor})"


def _revert_entries(context: DatabaseActionContext, entries: list[EntryPayload]) -> None:
    changes: list[Change] = []
    numbers_to_retire: set[int | None] = set()
    for entry in reversed(entries):
        created_numbers = {
            change.character for change in entry.changes if change.field == "name" and change.before is None
        }
        changes += [change for change in entry.changes if change.character not in created_numbers]
        numbers_to_retire |= created_numbers
    day_before_undo = context.state.day
    context.state = _validate_fields(CampaignState, _revert_changes(context.state.as_json(), changes, None))
    changed_characters = context.get_characters_by_number(
        *filter(None, {change.character for change in changes} | numbers_to_retire)
    )
    for character in (
        context.filter_characters(lambda _: True) if context.state.day < day_before_undo else changed_characters
    ):
        identity, sheet = split_fields(_revert_changes(character.as_json(), changes, character.number))
        before = character.sheet
        character.sheet = _validate_fields(context.game.sheet, sheet)
        restore_key_order(context.campaign, character, changes, [entry.number for entry in entries])
        vars(character).update({"player": None} | identity)
        if character.number in numbers_to_retire:
            character.status = "retired"
        context.game.on_undo(context, character, before)


def _revert_changes(fields: Json, changes: list[Change], character: int | None) -> Json:
    for change in changes:
        if change.character == character:
            fields = set_path(fields, change.field, change.before)
    return fields


def _validate_fields(schema: type[Schema], fields: Json) -> Any:
    try:
        return validate_input(schema, fields)
    except InvalidInputError as error:
        raise ConflictError(f"Undoing that would break a rule. {error.detail}") from None
