"""Field types and constants that sheets and action inputs share."""

from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from core.schemas import Name, make_key
from rules.engine.dice import MAX_DICE_PER_ROLL

D12 = 12
MAX_COUNT = 100_000
MAX_RATING = 50

Skill = Literal[
    "athletics", "endure", "martial", "elude", "nimble", "tools", "guile", "poise", "zeal", "magic", "nature", "observe"
]
SKILLS: tuple[Skill, ...] = get_args(Skill)
ATTRIBUTES = {"might": SKILLS[0:3], "finesse": SKILLS[3:6], "charisma": SKILLS[6:9], "wit": SKILLS[9:12]}
PHYSICAL_SKILLS = ATTRIBUTES["might"] + ATTRIBUTES["finesse"]

PoolName = Literal["grit", "energy", "resolve"]
POOLS: tuple[PoolName, ...] = get_args(PoolName)
SpendablePool = Literal["energy", "resolve"]

Duration = Literal["instant", "turns", "focus", "scene", "indefinite"]

PHYSICAL_DAMAGE = ("bashing", "stabbing", "chopping", "flowing_earth")

Rating = Annotated[int, Field(ge=0, le=MAX_RATING)]
Size = Annotated[int, Field(ge=-10, le=20)]
Count = Annotated[int, Field(ge=0, le=MAX_COUNT)]
Amount = Annotated[int, Field(ge=1, le=10_000)]
Modifier = Annotated[int, Field(ge=-100, le=100)]
DiceCount = Annotated[int, Field(ge=0, le=MAX_DICE_PER_ROLL)]
Face = Annotated[int, Field(ge=1, le=D12)]
EventTier = Annotated[int, Field(ge=1, le=6)]
# Negative values are days before the campaign's day 0.
Day = Annotated[int, Field(ge=-100_000, le=1_000_000)]


def _normalize_key(name: str) -> str:
    if not any(map(str.isalnum, name)):
        raise ValueError(f"“{name}” is not a name: use letters or digits.")
    return make_key(name).rstrip("_")


# A free-form name converted to a key, so that "Flowing Earth" and "flowing_earth" are equal.
NormalizedKey = Annotated[Name, AfterValidator(_normalize_key)]
