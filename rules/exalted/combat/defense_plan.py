"""The defense against one attack (A14, F1 to F4, T6 to T9, T11). Rolls and odds are both computed from the plan."""

from dataclasses import dataclass

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Key
from rules.engine.records import Term
from rules.exalted.boosts import CharmBoosts
from rules.exalted.charm_use import CharmPlan, get_chosen_charms, plan_charms
from rules.exalted.combat.action_budget import get_turn_state, has_defense_action, is_able_to_act, use_defense_action
from rules.exalted.combat.attack_plan import find_specialty_key
from rules.exalted.combat.defense_values import (
    get_best_social_ability,
    get_defense_terms,
    get_dodge_mdv_terms,
    get_parry_mdv_terms,
    get_social_attribute_term,
    sum_terms,
)
from rules.exalted.combat.soak import get_armor_figure
from rules.exalted.equipment import SignedFigure, Weapon
from rules.exalted.fight_state import Defense, IncomingAttack, TurnState
from rules.exalted.modifiers import EffectKind
from rules.exalted.pools import DicePool, ExaltedCharacter, ExaltedContext, build_boosted_pool, check_pool_size
from rules.exalted.sheet import ExaltedOptions, ExaltedSheet
from rules.exalted.traits import Ability
from rules.exalted.weapons import get_trait_terms, get_weapons


class DefenseChoices(CharmBoosts):
    defense: Defense | None = None
    """By default the standing choice, or else the best one available."""
    defense_weapon: Key | None = None
    """By default, the weapon with the best parry."""
    specialty: Key | None = None
    """The key or name of one of the sheet's `specialties`."""
    extra_dice: SignedFigure = 0
    """Dice for a 1st edition defense, or points of DV in 2nd edition. Negative takes them away."""


@dataclass(frozen=True)
class DefensePlan:
    defense: Defense
    terms: list[Term]
    """The successes that it cancels without a roll: a DV, or a 1st edition shield."""
    pool: DicePool | None
    charms: CharmPlan
    is_perfect: bool

    @property
    def value(self) -> int:
        return sum_terms(self.terms)


def plan_defense(
    context: ExaltedContext, defender: ExaltedCharacter, incoming: IncomingAttack, choices: DefenseChoices
) -> DefensePlan:
    """Plan the defense. In 1st edition this counts its action on the defender's sheet."""
    sheet = defender.sheet
    rules = context.options.combat_rules
    parry_weapon = _get_parry_weapon(context, defender, choices.defense_weapon)
    defense = choices.defense or _choose_defense(context, defender, incoming, choices, parry_weapon)
    if not is_able_to_act(sheet, context.state):
        defense = "none"
    weapon = parry_weapon if defense == "parry" else None
    ability, dice_cap = _get_ability_and_cap(sheet, incoming, weapon)
    charms = plan_charms(context, defender, choices, "defense", ability, dice_cap=dice_cap)
    is_perfect = not incoming.is_social and _has_effect(sheet, choices, "perfect_defense")
    shield = [Term("Shield", get_armor_figure(sheet, rules, "shield_bonus"))] if rules == "1e" else []
    if defense == "none" and (choices.stunt or choices.channel or choices.buy_success):
        raise InvalidInputError.for_field("defense", "A stunt or Willpower needs a parry or a dodge to add to.")
    if defense == "none" or is_perfect:
        return DefensePlan(defense, shield, None, charms, is_perfect)

    specialty = find_specialty_key(defender, choices.specialty, ability)
    terms = _get_base_terms(sheet, context.options, incoming, weapon, specialty)
    bonus_terms = [*charms.get_terms("defense"), Term("Modifier", choices.extra_dice)]
    if rules == "1e":
        if not _has_effect(sheet, choices, "free_defense"):
            if incoming.surprised:
                raise ConflictError(f"{defender.name} is surprised, and only a Charm can give a defense.")
            bonus_terms.append(use_defense_action(context, defender, defense))
        pool_terms, fixed_terms = terms + bonus_terms, shield
    else:
        terms = [Term("Surprised", 0)] if incoming.surprised else [*terms, Term("Onslaught", -incoming.onslaught)]
        floor = Term("Never below 0", sum_terms(terms) - sum(term.amount for term in terms))
        pool_terms, fixed_terms = [], [*terms, floor, *bonus_terms]
    pool = charms.apply_to_pool(
        build_boosted_pool(
            sheet, defense.capitalize(), pool_terms, choices, "defense", ability, rule="F1" if rules == "1e" else "T9"
        )
    )
    check_pool_size(pool)
    is_rolled = rules == "1e" or pool.dice or pool.automatic_successes
    return DefensePlan(defense, fixed_terms, pool if is_rolled else None, charms, is_perfect=False)


def get_available_defenses(
    sheet: ExaltedSheet, options: ExaltedOptions, turn: TurnState, incoming: IncomingAttack, choices: DefenseChoices
) -> list[Defense]:
    """Return the defenses that need no extra action from the Storyteller, given the Charms in `choices`."""
    defenses: list[Defense] = ["dodge", "parry"]
    if options.uses_ticks or _has_effect(sheet, choices, "free_defense"):
        return defenses
    return [defense for defense in defenses if has_defense_action(turn, defense) and not incoming.surprised]


def _get_parry_weapon(context: ExaltedContext, defender: ExaltedCharacter, key: str | None) -> Weapon:
    sheet = defender.sheet
    weapons = get_weapons(sheet, context.options.edition)
    if key is None:
        return max(
            weapons.values(),
            key=lambda weapon: (
                weapon.can_parry,
                sum_terms(get_defense_terms(sheet, context.options, weapon)),
            ),
        )
    if key not in weapons:
        raise InvalidInputError.for_field("defense_weapon", f"{defender.name} has no weapon “{key}”.")
    if not weapons[key].can_parry:
        raise InvalidInputError.for_field("defense_weapon", f"{weapons[key].name} can't parry.")
    return weapons[key]


def _choose_defense(
    context: ExaltedContext,
    defender: ExaltedCharacter,
    incoming: IncomingAttack,
    choices: DefenseChoices,
    parry_weapon: Weapon,
) -> Defense:
    """Return the standing defense if it is available, or else the available one with the highest value."""
    sheet = defender.sheet
    turn = get_turn_state(context, defender)
    weapons = {
        defense: parry_weapon if defense == "parry" else None
        for defense in get_available_defenses(sheet, context.options, turn, incoming, choices)
    }
    preferred = "parry" if choices.defense_weapon else sheet.standing_defense
    if preferred == "none" or not weapons:
        return "none"
    return max(
        weapons,
        key=lambda defense: (
            defense == preferred,
            sum_terms(_get_base_terms(sheet, context.options, incoming, weapons[defense])),
        ),
    )


def _has_effect(sheet: ExaltedSheet, choices: DefenseChoices, kind: EffectKind) -> bool:
    charms = get_chosen_charms(sheet, choices)
    return any(source.effect == kind for source in (*sheet.effects.values(), *charms))


def _get_base_terms(
    sheet: ExaltedSheet,
    options: ExaltedOptions,
    incoming: IncomingAttack,
    weapon: Weapon | None,
    specialty: str | None = None,
) -> list[Term]:
    if incoming.is_social:
        return get_parry_mdv_terms(sheet) if weapon else get_dodge_mdv_terms(sheet)
    return get_defense_terms(sheet, options, weapon, specialty)


def _get_ability_and_cap(sheet: ExaltedSheet, incoming: IncomingAttack, weapon: Weapon | None) -> tuple[Ability, int]:
    if not incoming.is_social:
        ability = weapon.ability if weapon else "dodge"
        return ability, sum_terms(get_trait_terms(sheet, ability))
    if not weapon:
        return "integrity", sheet.willpower + sheet.abilities["integrity"]
    ability = get_best_social_ability(sheet)
    return ability, get_social_attribute_term(sheet).amount + sheet.abilities[ability]
