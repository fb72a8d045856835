"""Rest (B11) and Sanity Recovery (R1 to R3)."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from rules.engine.actions import action
from rules.engine.event_types import EventType
from rules.engine.records import Term
from rules.rising_legends.healing import check_healing, restore_pool
from rules.rising_legends.sanity import record_band_transition
from rules.rising_legends.sheet import LegendsSheet, SanityBand
from rules.rising_legends.skills import RollModifiersInput, build_modifier_terms, record_lost_dice, roll_skill
from rules.rising_legends.types import POOLS, Count, NormalizedKey, PoolName
from rules.rising_legends.validators import Creature, LegendsContext

RECOVERIES_PER_ROLL = 8
RECOVERY_INTERVAL_DAYS = {SanityBand.UNRAVELLING: 6, SanityBand.INSANE: 12}

RESTED = EventType("legends.rested", "{who} rests for {recoveries:Recovery/Recoveries}.", public=True)
RECOVERY_NOT_DUE = EventType("legends.too_soon", "{who}'s next Sanity Recovery roll is due on day {day}.")
RECOVERED = EventType(
    "legends.recovered", "{who}'s mind mends, and Resolve Pool Injury falls to {total}.", recap_heading="Sanity"
)
NOT_RECOVERED = EventType("legends.not_recovered", "{who}'s mind does not mend. The next roll has +{bonus}.")


def get_recovery_dl(sheet: LegendsSheet) -> int:
    return 6 + sheet.resolve_injury // 2


def get_recovery_due_day(sheet: LegendsSheet, today: int, *, daily: bool = True) -> int:
    """Return the first day, not before `today`, on which a rest gives a Sanity Recovery roll."""
    sanity = sheet.sanity
    if interval_days := RECOVERY_INTERVAL_DAYS.get(sheet.band):
        band_start_day = sanity.insane_since if sheet.band is SanityBand.INSANE else sanity.unravelling_since
        return max(
            today,
            max((day for day in (band_start_day, sanity.rolled_on) if day is not None), default=0) + interval_days,
        )
    return today + 1 if daily and sanity.rolled_on == today else today


class RestInput(RollModifiersInput):
    """`modifier` and `extra_dice` go to the Sanity Recovery roll."""

    recoveries: Annotated[int, Field(ge=1, le=1_000)] = 1
    """How many, in one unbroken rest."""
    grit: Count = 0
    """What the whole rest restores. Under Accumulated Damage, use `parts` instead."""
    energy: Count = 0
    resolve: Count = 0
    parts: Annotated[dict[NormalizedKey, Count], Field(max_length=41)] = {}
    """Grit restored, by part or `general`."""


@action("rest", "Rest", scope="character", role="player", input=RestInput)
def take_rest(context: LegendsContext, creature: Creature, params: RestInput) -> None:
    """Take Recoveries and restore what you type. With Sanity Recovery, every eight give a Poise roll."""
    amounts: list[tuple[PoolName, str | None, int]] = [("grit", *part_amount) for part_amount in params.parts.items()]
    amounts += [(pool, None, getattr(params, pool)) for pool in POOLS]
    context.record_event(RESTED, creature, recoveries=params.recoveries)
    for pool, part, amount in amounts:
        if amount:
            check_healing(context, creature, pool, part, "parts")
            restore_pool(context, creature, pool, part, amount)
    if context.options.has_rule("sanity_recovery"):
        _roll_sanity_recovery(context, creature, params)


def _roll_sanity_recovery(context: LegendsContext, creature: Creature, params: RestInput) -> None:
    sheet = creature.sheet
    today = context.state.day
    for _ in range(params.recoveries // RECOVERIES_PER_ROLL):
        if not sheet.resolve_injury:
            return
        if (due_day := get_recovery_due_day(sheet, today, daily=not context.actor.is_game_master)) > today:
            context.record_event(RECOVERY_NOT_DUE, creature, day=due_day)
            return
        roll_recovery(context, creature, today, build_modifier_terms(params.modifier, params.extra_dice))


def roll_recovery(context: LegendsContext, creature: Creature, day: int, terms: Iterable[Term] = ()) -> None:
    """Make the Sanity Recovery roll of `day`. The caller has checked that it is due."""
    sheet = creature.sheet
    terms = [*terms, Term("Earlier failures", sheet.sanity.failures, "result")]
    roll = roll_skill(
        context, creature, "recovery", "poise", terms, label="Sanity Recovery", dl=get_recovery_dl(sheet), rule="R1"
    )
    record_lost_dice(context, roll)
    sheet.sanity.rolled_on = day
    if roll.outcome == "success":
        _apply_recovery_success(context, creature)
    else:
        sheet.sanity.failures += 1
        context.record_event(NOT_RECOVERED, creature, bonus=sheet.sanity.failures)


def _apply_recovery_success(context: LegendsContext, creature: Creature) -> None:
    sheet = creature.sheet
    previous_band = sheet.band
    sheet.sanity.failures = 0
    sheet.resolve_injury -= 1
    sheet.resolve.current = min(sheet.resolve.current + 1, sheet.get_effective_maximum("resolve"))
    context.record_event(RECOVERED, creature, total=sheet.resolve_injury)
    record_band_transition(context, creature, previous_band)
