"""A character's current pools, DVs and soak, each with its arithmetic."""

from core.schemas import Schema
from rules.engine.questions import question
from rules.engine.records import Term
from rules.exalted.combat.defense_values import (
    format_terms,
    get_defense_terms,
    get_dodge_mdv_terms,
    get_parry_mdv_terms,
    sum_terms,
)
from rules.exalted.combat.soak import get_hardness, get_soak_terms
from rules.exalted.equipment import Weapon
from rules.exalted.pools import ExaltedCharacter, ExaltedContext, get_penalty_terms
from rules.exalted.sheet import ExaltedOptions, ExaltedSheet
from rules.exalted.traits import DAMAGE_KINDS, DamageKind
from rules.exalted.weapons import get_attack_terms, get_damage_terms, get_weapons


class WeaponStats(Schema):
    name: str
    attack: int
    parry: int | None
    """A pool in 1st edition and a DV in 2nd. Null for a weapon that can't parry."""
    damage: int
    damage_type: DamageKind
    arithmetic: dict[str, str]
    """How each figure adds up, by its field's name."""


class CombatStats(Schema):
    soak: dict[DamageKind, int]
    hardness: int
    dodge: int
    """A pool in 1st edition and a DV in 2nd."""
    dodge_mdv: int | None = None
    """Null in 1st edition."""
    parry_mdv: int | None = None
    weapons: dict[str, WeaponStats]
    arithmetic: dict[str, str]
    """How each figure adds up, by its field's name or its kind of damage."""

    @property
    def best_parry(self) -> int:
        return max(weapon.parry or 0 for weapon in self.weapons.values())


def compute_combat_stats(sheet: ExaltedSheet, options: ExaltedOptions) -> CombatStats:
    rules = options.combat_rules
    soak_terms: dict[str, list[Term]] = {kind: get_soak_terms(sheet, rules, kind) for kind in DAMAGE_KINDS}
    defense_terms = {"dodge": _get_defense_terms(sheet, options, None)}
    if options.uses_ticks:
        defense_terms |= {"dodge_mdv": get_dodge_mdv_terms(sheet), "parry_mdv": get_parry_mdv_terms(sheet)}
    weapons = get_weapons(sheet, options.edition)
    return CombatStats.model_validate(
        {
            **_sum_figures(defense_terms),
            "soak": _sum_figures(soak_terms),
            "hardness": get_hardness(sheet, rules),
            "weapons": {key: _compute_weapon_stats(sheet, options, weapon) for key, weapon in weapons.items()},
            "arithmetic": _format_figures(soak_terms | defense_terms),
        }
    )


def _compute_weapon_stats(sheet: ExaltedSheet, options: ExaltedOptions, weapon: Weapon) -> WeaponStats:
    terms = {
        "attack": [
            *get_attack_terms(sheet, weapon, options.edition),
            *sheet.get_effect_terms("dice", "attack", weapon.ability),
            *get_penalty_terms(sheet, options, wounds=True),
        ],
        "damage": [*get_damage_terms(sheet, weapon), *sheet.get_effect_terms("damage", "attack")],
    }
    if weapon.can_parry:
        terms["parry"] = _get_defense_terms(sheet, options, weapon)
    fields = {"name": weapon.name, "damage_type": weapon.damage_type, "parry": None}
    return WeaponStats.model_validate({**fields, **_sum_figures(terms), "arithmetic": _format_figures(terms)})


def _get_defense_terms(sheet: ExaltedSheet, options: ExaltedOptions, weapon: Weapon | None) -> list[Term]:
    terms = get_defense_terms(sheet, options, weapon)
    if options.uses_ticks:
        return terms
    return terms + sheet.get_effect_terms("dice", "defense", weapon.ability if weapon else "dodge")


def _sum_figures(terms_by_figure: dict[str, list[Term]]) -> dict[str, int]:
    return {figure: sum_terms(terms) for figure, terms in terms_by_figure.items()}


def _format_figures(terms_by_figure: dict[str, list[Term]]) -> dict[str, str]:
    return {
        figure: format_terms([term for term in terms if term.to == "dice"]) for figure, terms in terms_by_figure.items()
    }


class CombatStatsInput(Schema):
    pass


@question("combat-stats", scope="character", input=CombatStatsInput, output=CombatStats)
def get_combat_stats(context: ExaltedContext, character: ExaltedCharacter, params: CombatStatsInput) -> CombatStats:
    """Soak, defenses and each weapon's figures, with present wounds, penalties and lasting effects."""
    return compute_combat_stats(character.sheet, context.options)
