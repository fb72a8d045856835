"""The schemas of the fields that every game's sheet and state have."""

from typing import Annotated

from pydantic import Field

from core.schemas import Key, Label, Name, Schema, Text

MAX_EXPERIENCE = 100_000
MAX_DAY = 1_000_000
MAX_DAYS_PER_ACTION = 10_000
MAX_COUNTER_VALUE = 1_000_000
MAX_COUNTERS = 50
MAX_PURCHASES = 50
MAX_REMINDERS = 500

ExperiencePoints = Annotated[int, Field(ge=0, le=MAX_EXPERIENCE)]
Day = Annotated[int, Field(ge=0, le=MAX_DAY)]
DayCount = Annotated[int, Field(ge=0, le=MAX_DAYS_PER_ACTION)]
CounterValue = Annotated[int, Field(ge=0, le=MAX_COUNTER_VALUE)]
EntryNumber = Annotated[int, Field(ge=1, le=2**31 - 1)]
EntryKey = Annotated[str, Field(pattern=r"^[0-9]{1,10}$")]


class Experience(Schema):
    awarded: ExperiencePoints = 0
    spent: ExperiencePoints = 0

    @property
    def remaining(self) -> int:
        return self.awarded - self.spent


class PurchaseRequest(Schema):
    trait: Annotated[Label, Field(min_length=1)]
    """A rating's path, such as `abilities.melee`, `essence` or `skills.poise`. For a new item: `charms`, `spells` or
    `specialties` in Exalted, and `abilities` in Rising Legends."""
    name: Name | None = None
    """The name of a new item."""
    ability: Key | None = None
    """The Ability that a new Charm or specialty belongs to."""


class Purchase(PurchaseRequest):
    label: Text
    """What is bought, such as "Melee 3"."""
    rating: int | None = None
    """The rating afterwards. Null for a new item."""
    cost: ExperiencePoints | None = None
    """Null if the rules have no price, and none is typed yet."""
    training_days: DayCount = 0


class Counter(Schema):
    name: Name
    value: CounterValue = 0
    maximum: CounterValue | None = None


class Reminder(Schema):
    text: Annotated[Text, Field(min_length=1)]
    day: Day
    """The game day on which it comes up in Needs you."""
