"""Queries for the entries that changed given fields."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from django.db.models import Q

from audit.models import NO_CHARACTER, FieldIndex, LogQuerySet
from rules.engine.records import Change


def find_overlapping_changes(campaign_id: str, changes: Iterable[Change], *, after: int) -> LogQuerySet[FieldIndex]:
    """Return the index rows later than entry `after` for the fields in `changes`, their ancestors or descendants.

    Every path is listed explicitly, so that each is one index lookup regardless of the log's length.
    """
    paths = defaultdict[int, set[str]](set)
    for change in changes:
        nested_paths = (
            path for value in (change.before, change.after) for path, _ in iter_nested_fields(change.field, value)
        )
        paths[change.character or NO_CHARACTER].update(_iter_path_prefixes(change.field), nested_paths)
    # Characters with the same changed fields share a clause, because SQLite limits expression depth.
    characters = defaultdict[frozenset[str], list[int]](list)
    for character, fields in paths.items():
        characters[frozenset(fields)].append(character)
    condition = Q(number__in=[])
    for shared_fields, numbers in characters.items():
        condition |= Q(campaign=campaign_id, character__in=numbers, field__in=shared_fields, number__gt=after)
    return FieldIndex.objects.filter(condition)


def find_key_changes(campaign_id: str, character: int, path: str, keys: Iterable[str]) -> LogQuerySet[FieldIndex]:
    """Return the index rows that set the map at `path`, one of its ancestors, or one of its `keys` as a whole."""
    fields = [*_iter_path_prefixes(path), *(f"{path}.{key}" for key in keys)]
    return FieldIndex.objects.filter(campaign=campaign_id, character=character, field__in=fields)


def iter_nested_fields(field: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Yield the path and value of every field nested in `value`, at any depth."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield f"{field}.{key}", child
            yield from iter_nested_fields(f"{field}.{key}", child)


def _iter_path_prefixes(field: str) -> Iterator[str]:
    """For `parts.left_arm.injury`, yield `parts`, `parts.left_arm` and `parts.left_arm.injury`."""
    return accumulate(field.split("."), lambda path, key: f"{path}.{key}")
