"""Momentum, and the Luck rolls that spend it."""

from typing import Annotated

from pydantic import Field

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Schema
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.engine.questions import question
from rules.engine.records import Roll
from rules.rising_legends.skills import compare_rolls, keep_highest_face
from rules.rising_legends.types import D12, DiceCount
from rules.rising_legends.validators import Creature, LegendsContext

MARGIN_PER_MOMENTUM = 3

MOMENTUM_GAINED = EventType("legends.momentum_gained", "{who} gains {amount} Momentum.")
MOMENTUM_SPENT = EventType(
    "legends.momentum_spent", "{who} spends {amount} Momentum to take {removed:die/dice} from each opponent."
)
LUCK_ROLLED = EventType("legends.luck_rolled", "{who} rolls Luck.", public=True)
LUCK_WON = EventType("legends.lucky", "{who} rolls Luck and wins.", public=True)
LUCK_LOST = EventType("legends.unlucky", "{who} rolls Luck and loses.", public=True)


def gain_momentum(context: LegendsContext, creature: Creature, margin: int) -> None:
    """Add 1 Momentum per MARGIN_PER_MOMENTUM of `margin`, up to the Training Limit (M2)."""
    sheet = creature.sheet
    amount = min(margin // MARGIN_PER_MOMENTUM, sheet.training_limit - sheet.momentum)
    if amount and context.options.has_rule("momentum"):
        sheet.momentum += amount
        context.record_event(MOMENTUM_GAINED, creature, amount=amount)


def get_removal_price(dice_count: int) -> int:
    """Return the Momentum price of removing `dice_count` dice: each costs 1 more than the previous (M3)."""
    return dice_count * (dice_count + 1) // 2


class LuckRollInput(ActionInput):
    dice: DiceCount | None = None
    """By default, the character's Luck."""
    opponents: Annotated[list[DiceCount], Field(max_length=20)] = []
    """How many dice each opposing roller has."""
    remove: DiceCount = 0
    """The dice to take from each of them, for 1, 3, 6, 10... Momentum."""


@action("luck-roll", "Luck roll", scope="character", role="player", input=LuckRollInput, allows_blind=True)
def make_luck_roll(context: LegendsContext, creature: Creature, params: LuckRollInput) -> None:
    """Roll Luck against any number of opponents. The highest face wins."""
    if params.remove:
        _spend_momentum(context, creature, params)
    dice_count = creature.sheet.luck if params.dice is None else params.dice
    luck_roll = _roll_luck_dice(context, "luck", "Luck", creature, dice_count)
    opposing_rolls = [
        _roll_luck_dice(context, "opposing", "Opposing Luck", None, count - params.remove) for count in params.opponents
    ]
    # Each comparison overwrites the outcome, so the highest opposing roll must be last.
    for opposing_roll in sorted(opposing_rolls, key=lambda roll: roll.result or 0):
        compare_rolls(context, luck_roll, opposing_roll)
    context.record_event(
        LUCK_ROLLED if not opposing_rolls else LUCK_WON if luck_roll.outcome == "success" else LUCK_LOST, creature
    )


def _spend_momentum(context: LegendsContext, creature: Creature, params: LuckRollInput) -> None:
    context.options.check_rule("momentum")
    price = get_removal_price(params.remove)
    if price > creature.sheet.momentum:
        raise ConflictError(
            f"Removing {params.remove}d12 costs {price} Momentum, and {creature.name} has {creature.sheet.momentum}."
        )
    if not params.opponents:
        raise InvalidInputError.for_field("opponents", "There is no opposing roller to take dice from.")
    creature.sheet.momentum -= price
    context.record_event(MOMENTUM_SPENT, creature, amount=price, removed=params.remove)


def _roll_luck_dice(context: LegendsContext, name: str, label: str, by: Creature | None, count: int) -> Roll:
    roll = context.roll_dice(name, count=count, sides=D12, by=by, label=label, rule="M3")
    keep_highest_face(roll)
    return roll


class MomentumPriceQuery(Schema):
    remove: DiceCount


class MomentumPrice(Schema):
    price: int
    affordable: bool


@question("momentum-price", scope="character", input=MomentumPriceQuery, output=MomentumPrice)
def get_momentum_price(context: LegendsContext, creature: Creature, params: MomentumPriceQuery) -> MomentumPrice:
    """What it costs to take dice from each opponent on a Luck roll."""
    context.options.check_rule("momentum")
    price = get_removal_price(params.remove)
    return MomentumPrice(price=price, affordable=price <= creature.sheet.momentum)
