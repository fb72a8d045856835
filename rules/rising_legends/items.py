"""The schema of the items that a character carries (B13)."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from core.schemas import Key, Label, Name, Schema
from rules.rising_legends.types import Amount, Count, Day, DiceCount, NormalizedKey, Rating, Skill

ItemKind = Literal["weapon", "ammunition", "armor", "technology", "camouflage", "other"]
MAINTAINED_KINDS = ("weapon", "armor", "technology")
MAX_PIECES = 1_000
DAYS_PER_WEEK = 7

PieceInjuries = Annotated[list[Count], Field(max_length=MAX_PIECES)]


class Camouflage(Schema):
    concealment: Annotated[int, Field(ge=1, le=200)]
    environment: Name
    sense: Name = "vision"


class Item(Schema):
    name: Label = ""
    """By default, its key."""
    kind: ItemKind = "other"
    reduction: Rating = 0
    durability: Amount = 10
    """The Injury at which it breaks. For ammunition, of each piece."""
    injury: Count = 0
    """For ammunition, this includes that of every piece in `worn` and `loosed`."""
    bulk: Count | None = None
    craft_tier: Count | None = None

    skill: Skill | None = None
    damage: DiceCount | None = None
    damage_type: NormalizedKey | None = None
    ammunition: Key | None = None
    """For a launcher, the key of the item that it shoots."""

    quantity: Annotated[int, Field(ge=0, le=MAX_PIECES)] | None = None
    """The pieces of ammunition at hand, 10 unless given."""
    worn: PieceInjuries = []
    """The Injury of each damaged piece at hand."""
    loosed: PieceInjuries = []
    """The Injury of each piece that was shot and not yet gathered, broken ones included."""

    repairable: bool = True
    """Whether the character could Repair it, and so can maintain it."""
    maintained_daily: bool = False
    maintained_on: Day | None = None
    """The campaign's day. By default, the day it joined the sheet."""

    camouflage: Camouflage | None = None

    @model_validator(mode="after")
    def _validate_and_normalize(self) -> Self:
        if self.kind == "ammunition" and self.quantity is None:
            self.quantity = 10
        if len(self.worn) > (self.quantity or 0):
            raise ValueError("There can't be more damaged pieces than pieces at hand.")
        if self.maintained_daily and not self.repairable:
            raise ValueError("Only an object that the character could Repair can be maintained every day.")
        self.injury = max(self.injury, sum(self.worn + self.loosed))
        return self

    @property
    def carried_injury(self) -> int:
        return self.injury - sum(self.loosed)

    @property
    def structural_injury(self) -> int:
        """The Injury excluding that of individual pieces, so that one broken piece does not break the item."""
        return self.carried_injury - sum(self.worn)

    @property
    def is_broken(self) -> bool:
        return self.structural_injury >= self.durability

    @property
    def recoverable_pieces(self) -> list[int]:
        """The Injury of each piece that can be gathered."""
        return [injury for injury in self.loosed if injury < self.durability]

    def normalize_pieces(self) -> None:
        """Drop damaged pieces beyond `quantity`, and reduce the pieces' Injury until its sum fits in `injury`."""
        quantity = self.quantity or 0
        self.injury -= sum(self.worn[quantity:])
        self.worn = sorted(self.worn[:quantity])
        for pieces in self.worn, self.loosed:
            excess = max(-self.structural_injury, 0)
            for index, injury in enumerate(pieces):
                pieces[index] = max(injury - excess, 0)
                excess = max(excess - injury, 0)
        self.worn = list(filter(None, self.worn))

    @property
    def base_craft_tier(self) -> int | None:
        """`craft_tier` minus the Concealment that Camouflage added to it (C3)."""
        if self.craft_tier is None or not self.camouflage:
            return self.craft_tier
        return max(self.craft_tier - self.camouflage.concealment, 0)

    def get_days_neglected(self, today: int) -> int:
        if self.kind not in MAINTAINED_KINDS or self.maintained_daily or self.maintained_on is None:
            return 0
        return max(today - self.maintained_on, 0)

    def get_weeks_neglected(self, today: int) -> int:
        return self.get_days_neglected(today) // DAYS_PER_WEEK
