"""The interface through which a game says what experience buys, and at what price."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import ClassVar, NamedTuple

from rules.engine.common_fields import Purchase, PurchaseRequest
from rules.engine.sheets import Sheet


class Trait(NamedTuple):
    """A rating that experience can raise."""

    path: str
    label: str
    group: str
    rating: int


class Price(NamedTuple):
    cost: int | None
    """None if the rules leave it to be typed."""
    training_days: int = 0


class Advancement[S: Sheet](ABC):
    unit: ClassVar[str]
    """The game's term for experience."""
    max_rating: ClassVar[int]
    item_kinds: ClassVar[Mapping[str, str]]
    """Labels by `PurchaseRequest.trait`, for what is bought by name instead of by the dot."""

    @abstractmethod
    def iter_traits(self, sheet: S) -> Iterator[Trait]: ...

    @abstractmethod
    def get_trait_price(self, sheet: S, trait: Trait) -> Price:
        """Return the price of raising `trait.rating` by one."""

    @abstractmethod
    def get_item_price(self, sheet: S, request: PurchaseRequest) -> Price:
        """Return the price of a new item. Raise an `ApplicationError` if `sheet` can't gain it."""

    @abstractmethod
    def apply_purchase(self, sheet: S, purchase: Purchase) -> S:
        """Return a copy of `sheet` with the rating raised or the item added. The caller then runs `Game.on_edit`."""
