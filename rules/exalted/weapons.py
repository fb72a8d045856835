"""A sheet's weapons, including the unarmed ones, and the terms that each gives an attack (G4, A1, A2, A6)."""

from rules.engine.records import Term
from rules.exalted.equipment import Weapon
from rules.exalted.sheet import ExaltedSheet
from rules.exalted.traits import Ability, format_trait_name

UNTRAINED_PENALTY = -2


def _build_unarmed_weapons(ability: Ability, *rows: tuple[int, int, int, int, int]) -> dict[str, Weapon]:
    fields = ("speed", "accuracy", "damage", "defense", "rate")
    return {
        name.lower(): Weapon.model_validate(
            {"name": name, "ability": ability, "damage_type": "bashing"} | dict(zip(fields, row, strict=True))
        )
        for name, row in zip(("Punch", "Kick"), rows, strict=True)
    }


_FIRST_EDITION_ROWS = (0, 0, 0, 0, 0), (-3, -1, 2, -1, 0)
_FIRST_EDITION_BRAWL = _build_unarmed_weapons("brawl", *_FIRST_EDITION_ROWS)
_FIRST_EDITION_MARTIAL_ARTS = _build_unarmed_weapons("martial_arts", *_FIRST_EDITION_ROWS)
_SECOND_EDITION_UNARMED = _build_unarmed_weapons("martial_arts", (5, 1, 0, 2, 3), (5, 0, 3, -2, 2))


def get_weapons(sheet: ExaltedSheet, edition: int) -> dict[str, Weapon]:
    """Return the sheet's weapons by key, then `punch` and `kick` unless the sheet has its own."""
    if edition == 2:
        unarmed = _SECOND_EDITION_UNARMED
    elif sheet.abilities["martial_arts"] > sheet.abilities["brawl"]:
        unarmed = _FIRST_EDITION_MARTIAL_ARTS
    else:
        unarmed = _FIRST_EDITION_BRAWL
    return sheet.weapons | unarmed | sheet.weapons


def get_trait_terms(sheet: ExaltedSheet, ability: Ability) -> list[Term]:
    return [
        Term("Dexterity", sheet.attributes["dexterity"]),
        Term(format_trait_name(ability), sheet.abilities[ability]),
    ]


def get_untrained_term(sheet: ExaltedSheet, ability: Ability, edition: int) -> Term:
    is_penalized = not sheet.abilities[ability] and (edition == 1 or sheet.is_mortal)
    return Term("Untrained", UNTRAINED_PENALTY * is_penalized)


def get_specialty_terms(sheet: ExaltedSheet, key: str | None) -> list[Term]:
    specialty = sheet.specialties.get(key or "")
    return [Term(f"Specialty: {specialty.name}", specialty.rating)] if specialty else []


def get_attack_terms(sheet: ExaltedSheet, weapon: Weapon, edition: int) -> list[Term]:
    """Return the attack pool before penalties, boosts and effects."""
    if weapon.attack_total is not None:
        return [Term("Attack", weapon.attack_total)]
    return [
        *get_trait_terms(sheet, weapon.ability),
        Term("Accuracy", weapon.accuracy),
        *get_specialty_terms(sheet, weapon.specialty),
        get_untrained_term(sheet, weapon.ability, edition),
    ]


def get_damage_terms(sheet: ExaltedSheet, weapon: Weapon) -> list[Term]:
    return [Term("Strength", sheet.attributes["strength"] * weapon.adds_strength), Term("Weapon", weapon.damage)]
