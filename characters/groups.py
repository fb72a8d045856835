"""Characters as pages list them: a group of NPCs as one item, and every other character alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from characters.models import Character
from rules.common.characters import strip_name_number
from rules.engine.groups import partition_by_group


@dataclass(frozen=True)
class CharacterGroup:
    """The members of one group that a viewer can see, or a single character."""

    members: list[Character]

    @property
    def is_single(self) -> bool:
        return len(self.members) == 1

    @cached_property
    def leader(self) -> Character:
        """The member that the group's actions are run on: the first one in view, if there is one."""
        return min(self.members, key=lambda member: (not member.active, member.hidden))

    @property
    def name(self) -> str:
        """Derived from a visible member's name, so that it discloses nothing else."""
        return self.leader.name if self.is_single else f"{strip_name_number(self.leader.name)} ×{len(self.members)}"

    @property
    def has_hidden_member(self) -> bool:
        return any(member.hidden for member in self.members)

    @property
    def versions(self) -> list[tuple[str, int]]:
        """Identifies the members' content in a fragment's cache key."""
        return [(member.pk, member.version) for member in self.members]


def group_characters(characters: Iterable[Character]) -> list[CharacterGroup]:
    return [CharacterGroup(members) for members in partition_by_group(characters)]
