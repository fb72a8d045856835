"""From an attack's extra successes to its damage dice (A6 to A12, H5)."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from rules.engine.dice import MAX_DICE_PER_ROLL
from rules.engine.records import Term
from rules.exalted.charm_use import CharmPlan
from rules.exalted.combat.defense_values import sum_terms
from rules.exalted.combat.soak import get_hardness, get_soak_terms
from rules.exalted.equipment import Weapon
from rules.exalted.pools import get_penalty_terms
from rules.exalted.sheet import ExaltedOptions, ExaltedSheet
from rules.exalted.traits import CombatRules
from rules.exalted.weapons import get_damage_terms

DICE_PER_LEVEL_ON_EXTRAS = 3


class DamageDice(NamedTuple):
    raw: int
    after_soak: int
    rolled: int
    automatic_levels: int
    """The levels that an extra takes without a roll."""


@dataclass(frozen=True)
class DamagePlan:
    rules: CombatRules
    base_terms: list[Term]
    soak_terms: list[Term]
    penalty_terms: list[Term]
    hardness: int
    minimum: int
    target_is_extra: bool

    @classmethod
    def build(
        cls,
        options: ExaltedOptions,
        weapon: Weapon,
        attacker: ExaltedSheet,
        attack_charms: CharmPlan,
        target: ExaltedSheet,
        defense_charms: CharmPlan,
    ) -> Self:
        rules = options.combat_rules
        minimums = {"1e": 1, "2e": max(attacker.essence, weapon.minimum_damage), "2.5e": weapon.minimum_damage}
        return cls(
            rules,
            base_terms=[
                *get_damage_terms(attacker, weapon),
                *attacker.get_effect_terms("damage", "attack"),
                *attack_charms.get_terms("damage"),
            ],
            soak_terms=[
                *get_soak_terms(target, rules, weapon.damage_type, piercing=weapon.piercing),
                *defense_charms.get_terms("soak"),
            ],
            penalty_terms=get_penalty_terms(attacker, options, wounds=False),
            hardness=get_hardness(target, rules),
            minimum=minimums[rules],
            target_is_extra=target.extra,
        )

    def get_raw_terms(self, extra_successes: int) -> list[Term]:
        return [*self.base_terms, Term("Successes", extra_successes)]

    def compute_dice(self, extra_successes: int) -> DamageDice:
        raw = sum_terms(self.get_raw_terms(extra_successes))
        reduced = raw - sum_terms(self.soak_terms) + sum(term.amount for term in self.penalty_terms)
        dice = min(max(reduced, self.minimum), raw, MAX_DICE_PER_ROLL) if raw > self.hardness else 0
        if not self.target_is_extra:
            return DamageDice(raw, dice, dice, 0)
        levels, remainder = divmod(dice, DICE_PER_LEVEL_ON_EXTRAS)
        if self.rules == "1e":
            return DamageDice(raw, dice, remainder, levels)
        return DamageDice(raw, dice, 0, levels + bool(remainder))
