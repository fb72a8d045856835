"""The records that an action produces. The log stores them permanently: add fields, never rename or remove one."""

from dataclasses import dataclass, field
from typing import Any, Literal

type Outcome = Literal["success", "failure", "botch"]
type Audience = Literal["table", "private", "blind"]


@dataclass(slots=True)
class Term:
    """One step of a roll's arithmetic, such as Willpower 6 or Limit -1."""

    label: str
    amount: int
    to: Literal["dice", "result"] = "dice"


@dataclass(slots=True)
class Roll:
    """`Dice` supplies `faces`; the rule that requested the roll sets `worth`, `result` and `outcome`."""

    name: str
    sides: int
    faces: list[int]
    typed: bool
    label: str = ""
    """The roll's purpose. It is displayed with the dice, so it must not contain an NPC's rating."""
    character: int | None = None
    """The number of the character who rolled. For an NPC, `terms` and `difficulty` are redacted for players."""
    against: int | None = None
    """The number of the character who set the difficulty. For an NPC, `difficulty` is redacted for players."""
    terms: list[Term] = field(default_factory=list)
    worth: list[int] = field(default_factory=list)
    """For each die: 0 if it did nothing, 1 if it counted, 2 if it counted double."""
    removed: list[int] = field(default_factory=list)
    """The indexes in `faces` of dice that a rule removed."""
    result: int | None = None
    difficulty: int | None = None
    outcome: Outcome | None = None
    rule: str = ""
    """Its number on the game's rules page, such as L4."""


@dataclass(slots=True)
class Event:
    """One thing that happened. `key` identifies the `EventType` that renders it."""

    key: str
    cast: dict[str, int]
    """Character numbers by template parameter; `who` is the subject."""
    facts: dict[str, Any]
    secret: bool = False
    """The event discloses an NPC's sheet, so only a game master may see it."""


@dataclass(slots=True)
class Change:
    character: int | None
    """None for a change to the campaign's state."""
    field: str
    before: Any
    after: Any
