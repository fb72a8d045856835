"""The inputs that add to a roll: stunts, Willpower, motes and Charms."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from core.schemas import Key, Schema
from rules.exalted.traits import MotePool, Virtue

MAX_MOTES = 1_000

Motes = Annotated[int, Field(ge=0, le=MAX_MOTES)]
CharmReference = Annotated[str, Field(pattern=r"^[^.\x00-\x1f\x7f]{1,100}(\.[1-9][0-9]?)?$")]


def _split_query_value(value: object) -> object:
    return value.split(",") if isinstance(value, str) else value


class RollBoosts(Schema):
    """Optional bonuses and costs that a player adds to a roll (D4, D5)."""

    stunt: Annotated[int, Field(ge=0, le=3)] = 0
    buy_success: bool = False
    """Spend 1 Willpower for one success. The roll then can't botch."""
    channel: Virtue | None = None
    """Spend 1 Willpower for dice equal to this Virtue, once per dot per story."""
    motes: Motes = 0
    """Spent with the roll."""
    mote_pool: MotePool = "personal"


class CharmBoosts(RollBoosts):
    """Boosts that include Charms from the sheet (M4, M8)."""

    charms: Annotated[list[CharmReference], Field(max_length=50), BeforeValidator(_split_query_value)] = []
    """Keys of the sheet's `charms`, comma-separated in a query. `key.3` pays for a scalable Charm three times."""
    combo: Key | None = None
    """The key of one of the sheet's `combos`. Those of its Charms that bear on the roll are used."""
    overrule: bool = False
    """For the Storyteller: allow Charm dice past the cap, attacks past the rate, or an Incapacitated attacker."""
