"""The schemas of what a sheet tracks during a fight."""

from typing import Annotated, Literal

from pydantic import Field

from core.schemas import Key, Schema
from rules.engine.groups import MAX_GROUP_SIZE
from rules.exalted.boosts import CharmBoosts
from rules.exalted.equipment import Figure, SignedFigure

Defense = Literal["parry", "dodge", "none"]
StandingDefense = Literal["ask", "best", "parry", "dodge", "none"]
HitCheck = Literal["knockdown", "stun"]
Count = Annotated[int, Field(ge=0, le=1_000_000)]


class TurnState(Schema):
    """What a character has done in this turn (1st edition), or since their action last came up (2nd edition)."""

    action_count: Count = 0
    """The number of actions declared. 0 until the character acts."""
    actions_used: Count = 0
    full_dodges: Count = 0
    """The number of attacks dodged with a full dodge."""
    speed: Count = 0
    dv_penalty: Count = 0
    can_abort: bool = False
    """The action is Guard or Aim, which an attack may cut short."""
    attacks_by_weapon: dict[Key, Count] = {}
    combo: Key | None = None
    """The Combo whose Willpower is paid."""

    @property
    def actions_left(self) -> int:
        return max((self.action_count or 1) - self.actions_used, 0)


class Aim(Schema):
    target: int
    since_tick: Count


class LastAttack(Schema):
    """What *Again* repeats."""

    target: int
    weapon: Key
    specialty: Key | None = None
    audience: Literal["table", "private"] | None = None
    """Null if it had the default audience. If set, other players do not see the last attack on the sheet."""


class AttackChoices(CharmBoosts):
    weapon: Key = "punch"
    """A key of the sheet's `weapons`, `punch` or `kick`. For a social attack, `presence`, `performance` or
    `investigation`."""
    specialty: Key | None = None
    """The key or name of one of the sheet's `specialties`."""
    extra_dice: SignedFigure = 0
    """Negative takes dice away."""
    external_penalty: Figure = 0
    """Successes lost to cover, range or poor sight."""
    unnatural: bool = False
    """The social attack is unnatural influence."""


class DeclaredAttack(AttackChoices):
    action_penalty: Count = 0
    aim_dice: Count = 0


class IncomingAttack(Schema):
    """What the target knows of an attack. It has none of the attacker's figures."""

    attacker: int
    is_social: bool = False
    surprised: bool = False
    onslaught: Count = 0
    next_attackers: Annotated[list[int], Field(max_length=MAX_GROUP_SIZE)] = []
    """The other members of a group that attacked in the same entry. Each is defended against in turn."""


class Influence(Schema):
    unnatural: bool = False
