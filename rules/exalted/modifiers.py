"""The schemas of Charms and lasting effects, which both carry a modifier (M4, M7)."""

from typing import Annotated, Literal

from pydantic import Field

from core.schemas import Key, Label, Name, Schema, Text
from rules.exalted.equipment import SignedFigure
from rules.exalted.traits import Ability, MotePool

EffectKind = Literal["dice", "successes", "reroll", "damage", "defense", "soak", "free_defense", "perfect_defense"]
Duration = Literal["instant", "action", "scene", "day", "indefinite"]
RollPurpose = Literal["roll", "attack", "defense"]

_POOL_EFFECTS = {"dice", "successes", "reroll"}
_DEFENSE_EFFECTS = {"defense", "soak", "free_defense", "perfect_defense"}


class EffectFields(Schema):
    name: Name
    effect: EffectKind | None = None
    """`defense` adds to DVs, or to defense pools in 1st edition. `free_defense` defends without an action."""
    amount: SignedFigure = 1
    """The dice, successes or points of `effect`."""
    ability: Ability | None = None
    """Limits dice, successes and a reroll to rolls of this Ability. The sheet groups Charms by it."""
    applies_to: Literal["ability", "attack", "defense", "any"] = "ability"
    """Narrows dice, successes and a reroll to attacks or to defenses. `any` ignores `ability`."""

    def is_applicable(self, purpose: RollPurpose, ability: Ability | None) -> bool:
        """Return whether `effect` bears on a roll of `ability`."""
        if self.effect in _POOL_EFFECTS:
            matches_ability = self.ability in {None, ability}
            return self.applies_to == "any" or (self.applies_to in {"ability", purpose} and matches_ability)
        if self.effect == "damage":
            return purpose == "attack"
        return self.effect in _DEFENSE_EFFECTS and purpose == "defense"


class Charm(EffectFields):
    cost: Label = ""
    """Such as `3m, 1wp`."""
    scalable: bool = False
    """Its motes can be paid several times over, each time for `amount` more."""
    duration: Duration = "instant"
    note: Text = ""


class Combo(Schema):
    name: Name
    charms: Annotated[dict[Key, bool], Field(max_length=50)] = {}
    """True for the key of each Charm in it."""


class Condition(EffectFields):
    duration: Literal["action", "scene", "day", "indefinite"] = "scene"
    """`action` lasts for the turn, or in 2nd edition until the next action."""


class LastingEffect(Condition):
    """A running Charm, an attunement or a named condition."""

    is_charm: bool = False
    """Its dice count towards the cap on dice from Charms."""
    motes: dict[MotePool, Annotated[int, Field(ge=0, le=1_000)]] = {}
    """The committed motes that it holds, by pool."""
