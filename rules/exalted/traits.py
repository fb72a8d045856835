"""Trait names and other constants of an Exalted sheet."""

from itertools import batched
from typing import Literal, get_args

Virtue = Literal["compassion", "conviction", "temperance", "valor"]

Attribute = Literal[
    "strength", "dexterity", "stamina",
    "charisma", "manipulation", "appearance",
    "perception", "intelligence", "wits",
]  # fmt: skip

Ability = Literal[
    "archery", "brawl", "martial_arts", "melee", "thrown", "war",
    "endurance", "integrity", "performance", "presence", "resistance", "survival",
    "craft", "investigation", "lore", "medicine", "occult",
    "athletics", "awareness", "dodge", "larceny", "stealth",
    "bureaucracy", "linguistics", "ride", "sail", "socialize",
]  # fmt: skip

ExaltType = Literal[
    "solar", "lunar", "sidereal", "dragon_blooded", "abyssal", "infernal", "alchemical",
    "mortal", "god_blooded", "spirit", "ghost", "fair_folk", "other",
]  # fmt: skip

MotePool = Literal["personal", "peripheral"]
DamageKind = Literal["bashing", "lethal", "aggravated"]
CombatRules = Literal["1e", "2e", "2.5e"]

VIRTUES: tuple[Virtue, ...] = get_args(Virtue)
ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
ABILITIES: tuple[Ability, ...] = get_args(Ability)
EXALT_TYPES: tuple[ExaltType, ...] = get_args(ExaltType)
MOTE_POOLS: tuple[MotePool, ...] = get_args(MotePool)
DAMAGE_KINDS: tuple[DamageKind, ...] = get_args(DamageKind)

ATTRIBUTE_GROUPS = dict(zip(("physical", "social", "mental"), batched(ATTRIBUTES, 3, strict=True), strict=True))

ANIMA_LEVELS = ("Dormant", "Glimmer", "Burning mark", "Aura", "Bonfire", "Totem")

SOLAR_CASTES = ("dawn", "zenith", "twilight", "night", "eclipse")

EDITION_ABILITIES = {
    edition: tuple(ability for ability in ABILITIES if ability not in missing)
    for edition, missing in {1: ("war", "integrity"), 2: ("brawl", "endurance")}.items()
}

CASTE_ABILITIES = {
    edition: dict(zip(SOLAR_CASTES, batched(abilities, 5, strict=True), strict=True))
    for edition, abilities in EDITION_ABILITIES.items()
}

# Suggestions only: most characters have a custom Flaw.
FLAWS: dict[str, Virtue] = {
    "Compassionate Martyrdom": "compassion",
    "Heart of Tears": "compassion",
    "Red Rage of Compassion": "compassion",
    "Deliberate Cruelty": "conviction",
    "Heart of Flint": "conviction",
    "Ascetic Drive": "temperance",
    "Contempt of the Virtuous": "temperance",
    "Overindulgence": "temperance",
    "Berserk Anger": "valor",
    "Foolhardy Contempt": "valor",
}


def format_trait_name(key: str) -> str:
    """Return the display name of `key`, such as "Martial Arts" for `martial_arts`."""
    return key.replace("_", " ").title().replace(" Blooded", "-Blooded")
