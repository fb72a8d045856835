"""What the importers derive for weapons and armor: a material's bonus (G3), and a weapon's Ability."""

import re
from collections.abc import Mapping

from core.schemas import Json
from rules.exalted.traits import Ability, ExaltType

EXALT_TYPES_BY_MATERIAL: Mapping[str, ExaltType] = {
    "orichalcum": "solar",
    "moonsilver": "lunar",
    "jade": "dragon_blooded",
    "starmetal": "sidereal",
    "soulsteel": "abyssal",
}

type _BonusTable = Mapping[str, Mapping[str, int]]

_FIRST_EDITION_WEAPON_BONUSES: _BonusTable = {
    "orichalcum": {"speed": 1, "accuracy": 1, "defense": 1},
    "moonsilver": {"accuracy": 2},
    "jade": {"speed": 3},
    "starmetal": {"damage": 2},
    "soulsteel": {"accuracy": 1},
}
# The 2nd edition tables have the values that Anathema adds when it prints a sheet.
_SECOND_EDITION_MELEE_BONUSES: _BonusTable = {
    "orichalcum": {"accuracy": 2, "defense": 1, "rate": 1},
    "moonsilver": {"accuracy": 2, "defense": 2},
    "jade": {"speed": -1, "damage": 1},
    "starmetal": {"accuracy": 1, "damage": 3},
    "soulsteel": {"accuracy": 2},
}
_SECOND_EDITION_RANGED_BONUSES: _BonusTable = {
    "orichalcum": {"accuracy": 1, "damage": 1},
    "moonsilver": {"accuracy": 1},
    "jade": {"speed": -1},
    "starmetal": {"accuracy": 1, "damage": 2},
    "soulsteel": {"accuracy": 2},
}
_ARMOR_BONUSES: _BonusTable = {
    material: {"soak_bashing": 2, "soak_lethal": 2} for material in ("orichalcum", "soulsteel")
}
_WAIVED_ARMOR_FIELDS = {"moonsilver": "mobility_penalty", "jade": "fatigue"}

_FLAME_WEAPON_PATTERN = re.compile(r"fire ?wand|flame ?piece", re.IGNORECASE)
_BOW_PATTERN = re.compile(r"bows?\b", re.IGNORECASE)
_FIST_WEAPON_PATTERN = re.compile(r"cestus|gauntlet|khatar|claws?\b|fist\b|\bboots?\b", re.IGNORECASE)


def add_material_bonus(figures: Json, collection: str, material: str, edition: int) -> Json:
    """Return `figures`, an item of the sheet's `weapons` or `armor`, with the bonus of `material`."""
    if collection == "armor":
        if waived_field := _WAIVED_ARMOR_FIELDS.get(material):
            return figures | {waived_field: 0}
        table = _ARMOR_BONUSES
    elif edition == 1:
        table = _FIRST_EDITION_WEAPON_BONUSES
    else:
        table = _SECOND_EDITION_RANGED_BONUSES if figures.get("range") else _SECOND_EDITION_MELEE_BONUSES
    bonuses = dict(table.get(material, {}))
    if not figures.get("rate"):
        # A rate of 0 means no limit.
        bonuses.pop("rate", None)
    return figures | {field: figures.get(field, 0) + bonus for field, bonus in bonuses.items()}


def is_flame_weapon(name: str) -> bool:
    return bool(_FLAME_WEAPON_PATTERN.search(name))


def infer_weapon_ability(name: str, edition: int, *, is_ranged: bool) -> Ability:
    """Return the likely Ability of a weapon whose file does not state one."""
    if _BOW_PATTERN.search(name) or is_flame_weapon(name):
        return "archery"
    if is_ranged:
        return "thrown"
    if _FIST_WEAPON_PATTERN.search(name):
        return "brawl" if edition == 1 else "martial_arts"
    return "melee"
