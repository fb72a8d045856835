"""The history of one sheet field: the entries that changed it, with its value before and after each."""

from dataclasses import dataclass
from typing import Any

from audit.models import FieldIndex
from audit.selectors import iter_nested_fields
from audit.visibility import VisibleEntry, take_entry_batch
from characters.models import Character
from characters.visibility import Viewer
from core.exceptions import NotFoundError
from core.json_paths import get_field_label, get_path, paths_overlap
from rules.engine import sheets
from rules.engine.game import AdjustableField

PAGE_SIZE = 20


@dataclass(frozen=True)
class FieldHistoryStep:
    entry: VisibleEntry
    before: Any
    after: Any
    has_hidden_change_after: bool
    """`after` differs from the field's next visible value, so an entry that the viewer can't see changed it."""


@dataclass(frozen=True)
class FieldHistory:
    label: str
    value: Any
    steps: list[FieldHistoryStep]
    """Newest first."""
    has_more: bool


def get_field_history(viewer: Viewer, character: Character, field: str, before: int | None = None) -> FieldHistory:
    if not viewer.can_read_sheet(character.number):
        raise NotFoundError(f"{character.name}'s sheet is the {viewer.campaign.game.game_master}'s to know.")
    value = get_path(character.sheet.as_json(), field)
    if not field.isprintable() or field.partition(".")[0] not in type(character.sheet).model_fields:
        raise NotFoundError("The sheet has no such field.")
    paths = [field, *(path for path, _ in iter_nested_fields(field, value))]
    index_rows = FieldIndex.objects.filter_visible(viewer, before).filter(character=character.number, field__in=paths)
    numbers = list(index_rows.order_by("-number").values_list("number", flat=True).distinct()[: PAGE_SIZE + 1])

    steps: list[FieldHistoryStep] = []
    rows = viewer.get_entries().filter(number__in=numbers[:PAGE_SIZE]).order_by("-number")
    entries = viewer.read_entries(rows)
    page_entries = take_entry_batch(entries)
    has_more = len(numbers) > PAGE_SIZE or len(page_entries) < len(entries)
    for entry in page_entries:
        old_value, new_value = _get_values_before_and_after(entry, character, field)
        next_value = steps[-1].before if steps else value if before is None else new_value
        steps.append(
            FieldHistoryStep(
                entry, old_value, new_value, not isinstance(value, dict) and (new_value or 0) != (next_value or 0)
            )
        )
    adjustable = get_adjustable_field(viewer, character, field)
    label = adjustable.label if adjustable else get_field_label(field, character.sheet.as_json())
    return FieldHistory(label, value, steps, has_more)


def get_adjustable_field(viewer: Viewer, character: Character, field: str) -> AdjustableField | None:
    rules_character = sheets.Character[Any](
        character.id, character.number, character.sheet, character.name, character.npc
    )
    return viewer.campaign.game.get_adjustable_field(rules_character, field, viewer.campaign.options)


def _get_values_before_and_after(entry: VisibleEntry, character: Character, field: str) -> tuple[Any, Any]:
    """Return the values of `field` before and after `entry`. For a map, only the keys that changed."""
    before, after = {}, {}
    for change in entry.body.changes:
        if change.character != character.number or not paths_overlap(change.field, field):
            continue
        if len(change.field) <= len(field):
            path = f"root{field.removeprefix(change.field)}"
            return get_path({"root": change.before}, path), get_path({"root": change.after}, path)
        key = change.field.removeprefix(f"{field}.")
        before[key], after[key] = change.before, change.after
    return before, after
