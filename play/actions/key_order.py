"""Restores the order of a sheet's maps after an undo, which would otherwise append each item that it brings back."""

from collections.abc import Collection, Iterable
from typing import Any

from audit.payload import decode_payload
from audit.selectors import find_key_changes
from campaigns.models import Campaign
from core.json_paths import get_path
from rules.engine.records import Change
from rules.engine.sheets import Character


def restore_key_order(
    campaign: Campaign, character: Character[Any], reverted_changes: Iterable[Change], undone_numbers: Collection[int]
) -> None:
    """Sort each map from which `reverted_changes` had removed a key, by when each of its keys was added."""
    removed_fields = [
        change.field for change in reverted_changes if change.character == character.number and change.after is None
    ]
    for path in {field.rpartition(".")[0] for field in removed_fields if "." in field}:
        items = _get_sheet_value(character.sheet, path)
        if isinstance(items, dict) and len(items) > 1:
            for key in _replay_key_order(campaign, character.number, path, items.keys(), undone_numbers):
                if key in items:
                    items[key] = items.pop(key)


def _get_sheet_value(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else getattr(value, key, None)
    return value


def _replay_key_order(
    campaign: Campaign, character_number: int, path: str, keys: Collection[str], undone_numbers: Collection[int]
) -> list[str]:
    """Return the keys of the map at `path`, in the order in which the entries that are not undone added them."""
    numbers = find_key_changes(campaign.pk, character_number, path, keys).exclude_undone(campaign.pk).values("number")
    entries = campaign.entries.filter(number__in=numbers).exclude(number__in=undone_numbers).exclude(action="undo")
    ordered_keys: list[str] = []
    for payload_json in entries.order_by("number").values_list("body", flat=True):
        for change in decode_payload(payload_json).changes:
            if change.character != character_number:
                continue
            parent_path, _, key = change.field.rpartition(".")
            if parent_path == path and change.before is None:
                ordered_keys = [*(other_key for other_key in ordered_keys if other_key != key), key]
            elif f"{path}.".startswith(f"{change.field}."):
                ordered_keys = list(get_path({key: change.after}, key + path.removeprefix(change.field)) or ())
    return ordered_keys
