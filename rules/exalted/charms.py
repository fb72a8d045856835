"""Paying a Charm's cost (D11), and starting it if it lasts (M7)."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import Field

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Key, validate_input
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.exalted.boosts import Motes
from rules.exalted.effects import store_effect
from rules.exalted.modifiers import Condition, LastingEffect
from rules.exalted.pools import ExaltedCharacter, ExaltedContext
from rules.exalted.resources import draw_motes, flare_anima
from rules.exalted.sheet import MAX_WILLPOWER
from rules.exalted.traits import MotePool

CHARM_USED = EventType("exalted.charm_used", "{who} uses {charm}.")
COST_SAVED = EventType("exalted.cost_kept", "From now on it costs {cost}.")
WILLPOWER_SPENT = EventType("exalted.willpower_spent", "{who} spends {points} Willpower.")

_COST_PATTERN = re.compile(r"\b([0-9]{1,3}) *(?:(motes?|m)|willpower|wp|w)\b", re.IGNORECASE)
# A "+" with no number after it, as in "3m+", means "or more" and is not a separator.
_SEPARATOR_PATTERN = re.compile(r"[\s,;.&]|\band\b|\+(?= *[0-9])", re.IGNORECASE)


@dataclass(frozen=True)
class CharmCost:
    motes: int
    willpower: int
    is_fixed: bool
    """False if the text has unparsed parts, as "1 mote a die" does. `motes` and `willpower` are then defaults."""

    @classmethod
    def parse(cls, text: str) -> Self:
        matches = _COST_PATTERN.findall(text)
        motes = [int(amount) for amount, mote_unit in matches if mote_unit]
        willpower = [int(amount) for amount, mote_unit in matches if not mote_unit]
        unparsed_text = _COST_PATTERN.sub("", _SEPARATOR_PATTERN.sub(" ", text)).strip()
        return cls(sum(motes), sum(willpower), is_fixed=bool(matches) and not unparsed_text)


class UseCharmInput(ActionInput):
    charm: Key
    """Its key in the sheet's `charms`."""
    motes: Motes | None = None
    """By default, what its cost says."""
    willpower: Annotated[int, Field(ge=0, le=MAX_WILLPOWER)] | None = None
    """By default, what its cost says."""
    pool: MotePool = "personal"
    """Drawn on first. The other pool makes up the rest."""
    keep_cost: bool = False
    """Write what is paid on the sheet as its cost. Imported Charms come without one."""


@action("use-charm", "Use a Charm", scope="character", input=UseCharmInput, role="player")
def use_charm(context: ExaltedContext, character: ExaltedCharacter, params: UseCharmInput) -> None:
    """Pay a Charm's motes and Willpower in one step. A lasting Charm then holds its motes until it ends."""
    sheet = character.sheet
    if not (charm := sheet.charms.get(params.charm)):
        raise InvalidInputError.for_field("charm", f"{character.name} has no such Charm.")
    cost = CharmCost.parse(charm.cost)
    if not cost.is_fixed and params.motes is None and params.willpower is None:
        raise InvalidInputError.for_field("motes", f"{charm.name} has no fixed cost, so say how much to pay.")
    motes = cost.motes if params.motes is None else params.motes
    willpower = cost.willpower if params.willpower is None else params.willpower
    check_not_running(character, params.charm)
    times = max(motes // cost.motes, 1) if charm.scalable and cost.motes else 1
    activate_charm(
        context, character, params.charm, replace(cost, motes=motes, willpower=willpower), params.pool, times=times
    )
    if params.keep_cost:
        charm.cost = f"{motes}m, {willpower}wp" if willpower else f"{motes}m"
        context.record_event(COST_SAVED, character, cost=charm.cost)


def check_not_running(character: ExaltedCharacter, key: str) -> None:
    if key in character.sheet.effects:
        raise ConflictError(f"{character.sheet.charms[key].name} is already running. End it to use it again.")


def activate_charm(
    context: ExaltedContext, character: ExaltedCharacter, key: str, cost: CharmCost, first_pool: MotePool, *, times: int
) -> None:
    """Pay `cost` for the Charm `key`. If it lasts, store it as an effect with `times` its amount."""
    sheet = character.sheet
    charm = sheet.charms[key]
    is_lasting = charm.duration != "instant"
    context.record_event(CHARM_USED, character, charm=charm.name)
    motes = draw_motes(context, character, first_pool, cost.motes, commit=is_lasting)
    if cost.willpower > sheet.temporary_willpower:
        detail = f"{character.name} has {sheet.temporary_willpower} Willpower left, not {cost.willpower}."
        raise ConflictError(detail, code="no_willpower")
    if cost.willpower:
        sheet.temporary_willpower -= cost.willpower
        context.record_event(WILLPOWER_SPENT, character, points=cost.willpower)
    if is_lasting:
        flare_anima(context, character, motes.get("peripheral", 0))
        fields = charm.model_dump(include=set(Condition.model_fields))
        fields |= {"amount": charm.amount * times, "is_charm": True, "motes": motes}
        store_effect(character, key, validate_input(LastingEffect, fields))
