"""Buying traits with experience. A player's purchase waits for the game master's approval."""

from collections.abc import Iterator
from typing import Any

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from rules.common.reminders import store_reminder
from rules.engine.actions import ActionInput, action
from rules.engine.advancement import Advancement, Trait
from rules.engine.common_fields import (
    MAX_PURCHASES,
    DayCount,
    EntryNumber,
    ExperiencePoints,
    Purchase,
    PurchaseRequest,
)
from rules.engine.context import ActionContext
from rules.engine.event_types import EventType
from rules.engine.game import PendingItem
from rules.engine.questions import question
from rules.engine.sheets import Character, Sheet


def _format_request(who: str, label: str, cost: int | None, unit: str) -> str:
    return f"{who} asks to buy {label}{'' if cost is None else f' for {cost} {unit}'}."


PURCHASE_REQUESTED = EventType("purchase_requested", _format_request)
PURCHASED = EventType("purchased", "{who} buys {label} for {cost} {unit}.", recap_heading="Experience")
PURCHASE_DECLINED = EventType("purchase_declined", "{who}'s purchase of {label} is declined.")
PURCHASE_WITHDRAWN = EventType("purchase_withdrawn", "{who} no longer asks to buy {label}.")
TRAINING_STARTED = EventType("training_started", "Training takes {days:day/days}, until day {day}.")


def iter_next_traits(advancement: Advancement[Any], sheet: Sheet, *, count_pending: bool) -> Iterator[Trait]:
    """Yield each trait. With `count_pending`, its rating includes the purchases that wait for approval."""
    pending_paths = [purchase.trait for purchase in sheet.purchases.values()] if count_pending else []
    for trait in advancement.iter_traits(sheet):
        yield trait._replace(rating=trait.rating + pending_paths.count(trait.path))


def build_purchase(
    advancement: Advancement[Any], character: Character[Any], request: PurchaseRequest, *, count_pending: bool
) -> Purchase:
    """Validate `request` against the sheet, and return it with its label and its price under the rules."""
    sheet = character.sheet
    if kind := advancement.item_kinds.get(request.trait):
        if not request.name:
            raise InvalidInputError.for_field("name", f"Give the name of the {kind}.")
        fields = request.model_dump(include=set(PurchaseRequest.model_fields))
        price = advancement.get_item_price(sheet, request)
        return Purchase(**fields, label=f"the {kind} {request.name}", **price._asdict())
    traits = {trait.path: trait for trait in iter_next_traits(advancement, sheet, count_pending=count_pending)}
    if not (trait := traits.get(request.trait)):
        raise InvalidInputError.for_field("trait", f"{character.name} has no trait “{request.trait}” to raise.")
    if trait.rating >= advancement.max_rating:
        detail = f"{character.name}'s {trait.label} can't rise past {advancement.max_rating}, the highest rating."
        raise ConflictError(detail, code="highest_rating")
    rating = trait.rating + 1
    price = advancement.get_trait_price(sheet, trait)
    return Purchase(trait=trait.path, label=f"{trait.label} {rating}", rating=rating, **price._asdict())


def iter_purchase_items(character: Character[Any]) -> Iterator[PendingItem]:
    purchases = character.sheet.purchases
    for key in sorted(purchases, key=int):
        yield PendingItem("purchase", f"{character.name} asks to buy {purchases[key].label}.", key=key)


@question("purchase-price", scope="character", input=PurchaseRequest, output=Purchase)
def get_purchase_price(
    context: ActionContext[Any, Any], character: Character[Any], params: PurchaseRequest
) -> Purchase:
    """The price and training time that `buy-trait` would have."""
    return build_purchase(context.game.advancement, character, params, count_pending=not context.actor.is_game_master)


class PriceInput(ActionInput):
    cost: ExperiencePoints | None = None
    """Replaces the price under the rules. A player can give it only where the rules have none."""
    training_days: DayCount | None = None
    """Replaces the training time under the rules. For a game master."""

    def override_price(self, purchase: Purchase) -> None:
        if self.cost is not None:
            purchase.cost = self.cost
        if self.training_days is not None:
            purchase.training_days = self.training_days


class BuyTraitInput(PurchaseRequest, PriceInput):
    pass


@action("buy-trait", "Buy", scope="character", input=BuyTraitInput, role="player")
def buy_trait(context: ActionContext[Any, Any], character: Character[Any], params: BuyTraitInput) -> None:
    """Raise a rating by one, or learn something new. A player's purchase waits for the game master."""
    is_game_master = context.actor.is_game_master
    purchase = build_purchase(context.game.advancement, character, params, count_pending=not is_game_master)
    changes_price = params.training_days is not None or (purchase.cost is not None and params.cost is not None)
    if changes_price and not is_game_master:
        raise ForbiddenError(f"Only the {context.game.game_master} can change a price or a training time.")
    params.override_price(purchase)
    if is_game_master:
        _complete_purchase(context, character, purchase)
    else:
        _store_request(context, character, purchase)


class WithdrawPurchaseInput(ActionInput):
    purchase: EntryNumber | None = None
    """Its log entry's number. By default the oldest."""


class DecidePurchaseInput(WithdrawPurchaseInput, PriceInput):
    approve: bool = True
    """False declines it."""


@action("decide-purchase", "Decide a purchase", scope="character", input=DecidePurchaseInput, role="game_master")
def decide_purchase(context: ActionContext[Any, Any], character: Character[Any], params: DecidePurchaseInput) -> None:
    """Approve a purchase, at its price or another, or decline it."""
    requested = _pop_purchase(context, character, params.purchase)
    if not params.approve:
        context.record_event(PURCHASE_DECLINED, character, label=requested.label)
        return
    purchase = build_purchase(context.game.advancement, character, requested, count_pending=False)
    if purchase.rating == requested.rating:
        purchase.cost = requested.cost
    elif params.cost is None:
        raise ConflictError(
            f"{character.name} asked for {requested.label}, but the next step is now {purchase.label}."
            " Decide any earlier purchase first, give a price, or decline it.",
            code="rating_changed",
        )
    params.override_price(purchase)
    _complete_purchase(context, character, purchase)


@action("withdraw-purchase", "Withdraw a purchase", scope="character", input=WithdrawPurchaseInput, role="player")
def withdraw_purchase(
    context: ActionContext[Any, Any], character: Character[Any], params: WithdrawPurchaseInput
) -> None:
    """Take back a purchase that is not yet decided."""
    context.record_event(PURCHASE_WITHDRAWN, character, label=_pop_purchase(context, character, params.purchase).label)


def _store_request(context: ActionContext[Any, Any], character: Character[Any], purchase: Purchase) -> None:
    purchases = character.sheet.purchases
    if len(purchases) >= MAX_PURCHASES:
        raise ConflictError(f"{character.name} has {MAX_PURCHASES} purchases waiting. Some must be decided first.")
    if any(other.label.casefold() == purchase.label.casefold() for other in purchases.values()):
        raise ConflictError(f"{character.name} has already asked to buy {purchase.label}.")
    _check_affordable(context, character, purchase, reserved=sum(other.cost or 0 for other in purchases.values()))
    purchases[str(context.entry_number)] = purchase
    unit = context.game.advancement.unit
    context.record_event(PURCHASE_REQUESTED, character, label=purchase.label, cost=purchase.cost, unit=unit)


def _pop_purchase(context: ActionContext[Any, Any], character: Character[Any], entry_number: int | None) -> Purchase:
    purchases: dict[str, Purchase] = character.sheet.purchases
    key = str(entry_number or min(map(int, purchases), default=0))
    if key not in purchases:
        description = f"purchase from entry {entry_number}" if entry_number else "purchase"
        raise ConflictError(f"{character.name} has no {description} waiting to be decided.", code="nothing_waiting")
    context.inherit_audience(int(key))
    return purchases.pop(key)


def _check_affordable(
    context: ActionContext[Any, Any], character: Character[Any], purchase: Purchase, *, reserved: int = 0
) -> None:
    available = character.sheet.experience.remaining - reserved
    if purchase.cost and purchase.cost > available:
        raise ConflictError(
            f"{character.name} has {max(available, 0)} {context.game.advancement.unit} left"
            f"{' after the purchases that wait' if reserved else ''}, and {purchase.label} costs {purchase.cost}.",
            code="no_experience",
        )


def _complete_purchase(context: ActionContext[Any, Any], character: Character[Any], purchase: Purchase) -> None:
    if purchase.cost is None:
        raise InvalidInputError.for_field("cost", f"The rules have no price for {purchase.label}, so give its cost.")
    _check_affordable(context, character, purchase)
    advancement = context.game.advancement
    context.record_event(PURCHASED, character, label=purchase.label, cost=purchase.cost, unit=advancement.unit)
    before = character.sheet
    character.sheet = advancement.apply_purchase(before, purchase)
    context.game.on_edit(context, character, before)
    character.sheet.experience.spent += purchase.cost
    if purchase.training_days:
        day = context.state.day + purchase.training_days
        store_reminder(context, f"{character.name}'s training for {purchase.label} ends.", day)
        context.record_event(TRAINING_STARTED, character, days=purchase.training_days, day=day)
    if character.npc:
        # A reminder changes the campaign's state, which would make the entry public.
        context.audience = "private"
