"""Soak, hardness and the other figures of worn armor (G2, A7, A8)."""

from rules.engine.records import Term
from rules.exalted.sheet import ExaltedSheet
from rules.exalted.traits import CombatRules, DamageKind

ERRATA_PIERCING = 4
ERRATA_UNPIERCED_SOAK = 2


def get_armor_figure(sheet: ExaltedSheet, rules: CombatRules, field: str) -> int:
    """Combine `field` over the worn armors. Under the errata only the highest counts."""
    figures: list[int] = [getattr(armor, field) for armor in sheet.armor.values() if armor.worn]
    return max(figures, default=0) if rules == "2.5e" else sum(figures)


def get_hardness(sheet: ExaltedSheet, rules: CombatRules) -> int:
    if rules == "1e":
        return 0
    return get_armor_figure(sheet, rules, "hardness") if sheet.totals.hardness is None else sheet.totals.hardness


def get_soak_terms(sheet: ExaltedSheet, rules: CombatRules, kind: DamageKind, *, piercing: bool = False) -> list[Term]:
    stamina = sheet.attributes["stamina"]
    if kind == "bashing":
        natural_soak, field = stamina, "soak_bashing"
    else:
        natural_soak, field = 0 if sheet.is_mortal else stamina // 2, "soak_lethal"
    armor_soak = get_armor_figure(sheet, rules, field)
    if (total := getattr(sheet.totals, field)) is not None:
        # The part of a typed total that Stamina does not explain counts as armor.
        natural_soak = min(natural_soak, total)
        armor_soak = total - natural_soak
    return [
        Term("Stamina" if kind == "bashing" else "Half Stamina", 0 if kind == "aggravated" else natural_soak),
        Term("Armor", armor_soak),
        Term("Piercing", _compute_pierced_soak(armor_soak, rules) - armor_soak if piercing else 0),
        *sheet.get_effect_terms("soak", "defense"),
    ]


def _compute_pierced_soak(armor_soak: int, rules: CombatRules) -> int:
    if rules == "2.5e":
        return max(armor_soak - ERRATA_PIERCING, min(armor_soak, ERRATA_UNPIERCED_SOAK))
    return armor_soak // 2
