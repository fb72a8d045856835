"""The part of `group-attack` that every game shares: who attacks, and whom."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from pydantic import Field

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import CharacterId, Key
from rules.common.groups import get_group_members
from rules.engine.actions import ActionInput
from rules.engine.context import ActionContext
from rules.engine.groups import MAX_GROUP_SIZE
from rules.engine.sheets import Character

type _Fighter = Character[Any]


class GroupAttackInput(ActionInput):
    targets: Annotated[list[CharacterId], Field(min_length=1, max_length=MAX_GROUP_SIZE)]
    """The attackers are divided evenly among them."""
    attacker_count: Annotated[int, Field(ge=1, le=MAX_GROUP_SIZE)] | None = None
    """The most members that attack. By default, all who can."""
    weapon: Key | None = None
    """A weapon's key. By default each member uses the one that it last used, or else its first."""
    extra_dice: Annotated[int, Field(ge=-50, le=50)] = 0
    """For each attack. Negative takes dice away."""


def iter_group_attacks(
    context: ActionContext[Any, Any],
    character: _Fighter,
    params: GroupAttackInput,
    can_attack: Callable[[_Fighter], object],
) -> Iterator[tuple[_Fighter, _Fighter]]:
    """Yield (attacker, target). Resolve each attack before taking the next: a target that goes down gets no more.

    Members that are hidden while `character` is in view do not attack, and the reverse.
    """
    members = get_group_members(context, character)
    targets = deque(context.get_characters(params.targets, "targets"))
    if not character.active:
        raise ConflictError(f"{character.name} is {character.status}, and only an active group can attack.")
    if own_member := next((target for target in targets if target in members), None):
        raise InvalidInputError.for_field("targets", f"{own_member.name} is in the attacking group.")
    attackers = [member for member in members if member.hidden == character.hidden and can_attack(member)]
    if not attackers:
        raise ConflictError(f"Everyone in {character.name}'s group is down or has no action left.")
    for attacker in attackers[: params.attacker_count]:
        if not targets:
            return
        target = targets.popleft()
        yield attacker, target
        if not context.game.is_down(target.sheet):
            targets.append(target)
