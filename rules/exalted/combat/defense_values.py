"""Defense pools (F1), DVs (T6, T7) and MDVs (T11), as terms that add up to them."""

from rules.engine.records import Term
from rules.exalted.combat.soak import get_armor_figure
from rules.exalted.equipment import Weapon
from rules.exalted.pools import get_penalty_terms
from rules.exalted.sheet import ExaltedOptions, ExaltedSheet
from rules.exalted.traits import Ability, format_trait_name
from rules.exalted.weapons import get_specialty_terms, get_trait_terms, get_untrained_term

SOCIAL_ABILITIES: tuple[Ability, ...] = ("investigation", "performance", "presence")


def sum_terms(terms: list[Term]) -> int:
    """Return the sum of the dice terms, and at least 0."""
    return max(sum(term.amount for term in terms if term.to == "dice"), 0)


def get_defense_terms(
    sheet: ExaltedSheet, options: ExaltedOptions, weapon: Weapon | None, specialty: str | None = None
) -> list[Term]:
    """Return the terms of a parry with `weapon`, or of a dodge if it is None: a pool in 1e, and a DV otherwise."""
    rules = options.combat_rules
    ability = weapon.ability if weapon else "dodge"
    total = weapon.parry_total if weapon else sheet.totals.dodge
    if total is not None:
        terms = [Term("Parry" if weapon else "Dodge", total)]
    else:
        terms = get_trait_terms(sheet, ability)
        terms += get_specialty_terms(sheet, specialty or (weapon.specialty if weapon else None))
        if weapon:
            terms.append(Term("Defense", weapon.defense))
        if rules == "1e":
            terms.append(get_untrained_term(sheet, ability, edition=1))
        else:
            terms.append(Term("Essence", sheet.essence if not weapon and sheet.essence >= 2 else 0))
            terms = [_halve_terms(terms, round_up=not sheet.is_mortal)]
        if not weapon:
            terms.append(Term("Mobility", -get_armor_figure(sheet, rules, "mobility_penalty")))
    terms += sheet.get_effect_terms("defense", "defense")
    if rules == "1e":
        return [*terms, *get_penalty_terms(sheet, options, wounds=True)]
    return [
        *terms,
        Term("Shield", get_armor_figure(sheet, rules, "shield_bonus")),
        Term("Actions", -sheet.turn_state.dv_penalty),
        Term("Wounds", sheet.wound_penalty),
    ]


def get_social_attribute_term(sheet: ExaltedSheet) -> Term:
    terms = Term("Charisma", sheet.attributes["charisma"]), Term("Manipulation", sheet.attributes["manipulation"])
    return max(terms, key=lambda term: term.amount)


def get_best_social_ability(sheet: ExaltedSheet) -> Ability:
    return max(SOCIAL_ABILITIES, key=sheet.abilities.__getitem__)


def get_dodge_mdv_terms(sheet: ExaltedSheet) -> list[Term]:
    if sheet.totals.dodge_mdv is not None:
        return [Term("Dodge MDV", sheet.totals.dodge_mdv)]
    terms = [
        Term("Willpower", sheet.willpower),
        Term("Integrity", sheet.abilities["integrity"]),
        Term("Essence", sheet.essence),
    ]
    return [_halve_terms(terms, round_up=False)]


def get_parry_mdv_terms(sheet: ExaltedSheet) -> list[Term]:
    if sheet.totals.parry_mdv is not None:
        return [Term("Parry MDV", sheet.totals.parry_mdv)]
    ability = get_best_social_ability(sheet)
    terms = [get_social_attribute_term(sheet), Term(format_trait_name(ability), sheet.abilities[ability])]
    return [_halve_terms(terms, round_up=not sheet.is_mortal)]


def format_terms(terms: list[Term]) -> str:
    """Return the arithmetic of `terms`, such as "Dexterity 4 + Melee 5"."""
    text = " ".join(
        f"{'−' if term.amount < 0 else '+'} {term.label} {abs(term.amount)}" for term in terms if term.amount
    )
    return text.removeprefix("+ ") or "0"


def _halve_terms(terms: list[Term], *, round_up: bool) -> Term:
    return Term(f"Half of ({format_terms(terms)})", (sum_terms(terms) + round_up) // 2)
