"""The attack pool and its Charms (A1 to A4, T5, T11). Rolls and odds are both computed from the plan."""

from dataclasses import dataclass

from core.exceptions import InvalidInputError
from rules.engine.records import Term
from rules.exalted.charm_use import CharmPlan, plan_charms
from rules.exalted.combat.declaration import get_attack_weapon
from rules.exalted.combat.defense_values import SOCIAL_ABILITIES, get_social_attribute_term, sum_terms
from rules.exalted.equipment import Weapon
from rules.exalted.fight_state import DeclaredAttack
from rules.exalted.pools import (
    DicePool,
    ExaltedCharacter,
    ExaltedContext,
    build_boosted_pool,
    check_pool_size,
    get_penalty_terms,
)
from rules.exalted.traits import Ability, format_trait_name
from rules.exalted.weapons import get_attack_terms, get_specialty_terms, get_trait_terms, get_untrained_term


@dataclass(frozen=True)
class AttackPlan:
    declared: DeclaredAttack
    weapon: Weapon | None
    """None for a social attack."""
    pool: DicePool
    charms: CharmPlan


def plan_attack(context: ExaltedContext, attacker: ExaltedCharacter, declared: DeclaredAttack) -> AttackPlan:
    sheet = attacker.sheet
    edition = context.options.edition
    if weapon := get_attack_weapon(context, attacker, declared.weapon):
        ability = weapon.ability
        dice_cap = weapon.attack_total or sum_terms(get_trait_terms(sheet, ability))
        terms = get_attack_terms(sheet, weapon, edition)
    else:
        ability = next(ability for ability in SOCIAL_ABILITIES if ability == declared.weapon)
        terms = [get_social_attribute_term(sheet), Term(format_trait_name(ability), sheet.abilities[ability])]
        dice_cap = sum_terms(terms)
        terms.append(get_untrained_term(sheet, ability, edition))
    specialty = find_specialty_key(attacker, declared.specialty, ability)
    if not weapon or specialty != weapon.specialty:
        terms += get_specialty_terms(sheet, specialty)
    terms += [
        Term("Aim", declared.aim_dice),
        Term("Extra dice", declared.extra_dice),
        Term("Multiple actions", -declared.action_penalty),
        *get_penalty_terms(sheet, context.options, wounds=True),
    ]
    charms = plan_charms(context, attacker, declared, "attack", ability, dice_cap=dice_cap)
    label = "Attack" if weapon else "Social attack"
    pool = charms.apply_to_pool(build_boosted_pool(sheet, label, terms, declared, "attack", ability, rule="A1"))
    check_pool_size(pool)
    return AttackPlan(declared, weapon, pool, charms)


def find_specialty_key(character: ExaltedCharacter, key_or_name: str | None, ability: Ability) -> str | None:
    if not key_or_name:
        return None
    for key, specialty in character.sheet.specialties.items():
        if specialty.ability == ability and key_or_name.casefold() in {key.casefold(), specialty.name.casefold()}:
            return key
    detail = f"{character.name} has no specialty “{key_or_name}” in {format_trait_name(ability)}."
    raise InvalidInputError.for_field("specialty", detail)
