"""Groups of NPCs. Each member is a character with its own sheet, whose `group` field has the group's number."""

from collections.abc import Iterable
from typing import Protocol

from rules.engine.sheets import Sheet

MAX_GROUP_SIZE = 50


class Groupable(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def sheet(self) -> Sheet: ...


def partition_by_group[C: Groupable](characters: Iterable[C]) -> list[list[C]]:
    """Return one list for each group, sorted by number, and one for each ungrouped character, by first occurrence."""
    partitions: dict[tuple[str, int], list[C]] = {}
    for character in characters:
        group = character.sheet.group
        partitions.setdefault(("group", group) if group else ("character", character.number), []).append(character)
    return [sorted(members, key=lambda member: member.number) for members in partitions.values()]


def is_same_group(first: Groupable, second: Groupable) -> bool:
    """Return whether both are in one group, or are the same character."""
    return first.number == second.number or (first.sheet.group is not None and first.sheet.group == second.sheet.group)
