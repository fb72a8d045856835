"""Visibility of the sheet fields that store a request's content, as listed in `Sheet.private_fields`.

Such a field has the audience of the entry that wrote it. That is read from the log, so a reveal or an undo applies
to the field too.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property, reduce
from operator import or_
from typing import Any

from django.db.models import Exists, OuterRef, Q
from pydantic_core import to_jsonable_python

from audit.models import Entry, EntryFlag, FieldIndex, get_flagged_numbers
from audit.payload import EntryPayload
from audit.selectors import iter_nested_fields
from campaigns.models import Campaign
from rules.engine.records import Change
from rules.engine.sheets import Sheet


class PrivateFields:
    """The private fields of the characters `character_numbers`, for a reader who owns none of them."""

    def __init__(self, campaign: Campaign, character_numbers: Collection[int]) -> None:
        self._campaign_id = campaign.pk
        self._sheet_class: type[Sheet] = campaign.game.sheet
        self._character_numbers = character_numbers
        self.root_names = [pattern.removesuffix(".*") for pattern in self._sheet_class.private_fields]

    @cached_property
    def private_writes(self) -> dict[tuple[int, str], list[int]]:
        """By character number and path, the ascending numbers of the unrevealed private entries that changed it."""
        rows = FieldIndex.objects.filter(
            reduce(or_, (Q(field__startswith=name) for name in self.root_names), Q(field__in=[])),
            campaign=self._campaign_id,
            character__in=self._character_numbers,
            audience="private",
        ).exclude(number__in=get_flagged_numbers(self._campaign_id, EntryFlag.Kind.REVEALED))
        writes = defaultdict[tuple[int, str], list[int]](list)
        for number, character, field in sorted(rows.values_list("number", "character", "field")):
            if path := self._get_private_path(field):
                writes[character, path].append(number)
        return dict(writes)

    def get_hidden_paths(self, character: int, sheet: Sheet, version: int) -> tuple[str, ...]:
        """Return the paths to remove from `sheet`, which is the character's sheet as of entry `version`."""
        return tuple(
            path
            for path, value in sheet.iter_private_fields()
            if getattr(value, "audience", None) or self.is_written_in_private(character, path, value, version)
        )

    def is_written_in_private(self, character: int, path: str, value: Any, version: int) -> bool:
        """Return whether `value`, the content of `path` as of entry `version`, comes from a private entry."""
        if not (private_numbers := self.private_writes.get((character, path))):
            return False
        nested_paths = [nested_path for nested_path, _ in iter_nested_fields(path, to_jsonable_python(value))]
        undone_flags = EntryFlag.objects.filter(campaign=self._campaign_id, kind=EntryFlag.Kind.UNDONE, by__lte=version)
        undo_entries = Entry.objects.filter(campaign=self._campaign_id, action="undo", number=OuterRef("number"))
        writes = FieldIndex.objects.filter(
            ~Exists(undo_entries),
            campaign=self._campaign_id,
            character=character,
            field__in=[path, *nested_paths],
            number__range=(private_numbers[0], version),
        ).exclude(number__in=undone_flags.values("number"))
        return writes.order_by("-number").values_list("number", flat=True).first() in private_numbers

    def redact_change(self, change: Change, body: EntryPayload) -> Change | None:
        """Return `change`, from the entry `body`, without values from private entries. None if nothing remains."""
        if not change.character or change.character not in self._character_numbers:
            return change
        if change.field.partition(".")[0] not in self.root_names:
            return change
        if not (path := self._get_private_path(change.field)):
            return replace(change, after=_remove_private_items(change.after))
        if _has_audience(change.after):
            return None
        if change.before is None and not body.undoes:
            return change
        if self.private_writes.get((change.character, path), [body.number])[0] >= body.number:
            return change
        # Only a value that this entry wrote itself is known to have this entry's audience.
        return None if body.undoes or change.after is None else replace(change, before=None)

    def _get_private_path(self, field: str) -> str | None:
        """Return the private field that is or contains `field`: `claims.7` for `claims.7.deed`."""
        root, *keys = field.split(".")
        if root in self._sheet_class.private_fields:
            return root
        return f"{root}.{keys[0]}" if keys and f"{root}.*" in self._sheet_class.private_fields else None


def _remove_private_items(items: Any) -> Any:
    """Remove the private items from a map, such as a new character's saved rolls."""
    if not isinstance(items, dict):
        return items
    return {key: item for key, item in items.items() if not _has_audience(item)}


def _has_audience(item: Any) -> bool:
    return isinstance(item, dict) and bool(item.get("audience"))
