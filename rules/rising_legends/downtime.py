"""Passing time: rest (B11), maintenance (N2) and Sanity Recovery (R1 to R3)."""

from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from core.schemas import Schema
from rules.common.clock import (
    MAX_OVERRIDES,
    ElapsedTime,
    RecoveryOverride,
    TimePreview,
    TimeSpan,
    advance_clock,
    check_roll_count,
    select_recovering_characters,
)
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.engine.questions import question
from rules.rising_legends.body import GENERAL
from rules.rising_legends.healing import restore_pool
from rules.rising_legends.item_actions import apply_maintenance, get_maintainable_items
from rules.rising_legends.rest import get_recovery_dl, get_recovery_due_day, roll_recovery
from rules.rising_legends.types import POOLS, Count, PoolName
from rules.rising_legends.validators import Creature, LegendsContext

TIME_SPENT = EventType(
    "legends.time_spent",
    lambda who, activity: f"{who} {'rests' if activity == 'resting' else 'stays active'}.",
    starts_line=True,
)


class LegendsRecoveryOverride(RecoveryOverride):
    grit: Count | None = None
    """Under Accumulated Damage it heals the most injured parts first."""
    energy: Count | None = None
    resolve: Count | None = None
    maintain: bool | None = None
    """By default, true for a character who rests into a new day."""
    sanity_rolls: Annotated[int, Field(ge=0, le=10_000)] | None = None
    """The most Sanity Recovery rolls to make. By default, all that fall due while the character rests."""


Overrides = Annotated[list[LegendsRecoveryOverride], Field(max_length=MAX_OVERRIDES)]


class LegendsRecovery(Schema):
    character: str
    name: str
    restored: dict[PoolName, int]
    maintained: list[str]
    """The names of the items."""
    next_sanity_roll_day: int | None = None
    """Null if the character makes no Sanity Recovery rolls. It can be after the time has passed."""
    sanity_dl: int | None = None


class RestSpan(TimeSpan):
    refill_pools: bool = False
    """Fill the Pools of those who rest. Otherwise they regain only the amounts in `overrides`."""


class AdvanceTimeInput(RestSpan, ActionInput):
    overrides: Overrides = []


@action("advance-time", "Pass time", scope="campaign", input=AdvanceTimeInput, role="game_master")
def advance_time(context: LegendsContext, params: AdvanceTimeInput) -> None:
    """Move the clock on, which ends any fight. Those who rest maintain their gear and roll Sanity Recovery."""
    elapsed = advance_clock(context, params)
    for creature, override in select_recovering_characters(context, params, params.overrides, LegendsRecoveryOverride):
        context.record_event(TIME_SPENT, creature, activity=override.activity)
        _apply_unrolled_recovery(context, creature, override, elapsed, refill_pools=params.refill_pools)
        for _ in elapsed.new_days[: override.sanity_rolls]:
            day = _get_next_sanity_roll_day(context, creature, override, elapsed)
            if day is None or day not in elapsed.new_days:
                break
            check_roll_count(context)
            roll_recovery(context, creature, day)


class TimePreviewInput(RestSpan):
    # Only a page's form can put nested fields in a query string.
    overrides: SkipJsonSchema[Overrides] = []


class LegendsTimePreview(TimePreview):
    characters: list[LegendsRecovery]


@question("time-preview", scope="campaign", input=TimePreviewInput, output=LegendsTimePreview)
def get_time_preview(context: LegendsContext, params: TimePreviewInput) -> LegendsTimePreview:
    """What `advance-time` would do, before its rolls. For game masters."""
    elapsed = advance_clock(context, params)
    selected = select_recovering_characters(context, params, params.overrides, LegendsRecoveryOverride)
    recoveries = [
        _apply_unrolled_recovery(context, creature, override, elapsed, refill_pools=params.refill_pools)
        for creature, override in selected
    ]
    return LegendsTimePreview.from_context(context, characters=recoveries)


def _apply_unrolled_recovery(
    context: LegendsContext,
    creature: Creature,
    override: LegendsRecoveryOverride,
    elapsed: ElapsedTime,
    *,
    refill_pools: bool,
) -> LegendsRecovery:
    sheet = creature.sheet
    is_resting = override.activity == "resting"
    restored = {}
    for name in POOLS:
        before = sheet.get_pool(name).current
        if (amount := getattr(override, name)) is not None or (refill_pools and is_resting):
            _restore_pool(context, creature, name, amount)
        restored[name] = sheet.get_pool(name).current - before
    maintains = is_resting and bool(elapsed.new_days) if override.maintain is None else override.maintain
    items = get_maintainable_items(creature) if maintains and context.options.has_rule("maintenance") else []
    if items:
        apply_maintenance(context, creature, items)
    roll_day = _get_next_sanity_roll_day(context, creature, override, elapsed)
    return LegendsRecovery(
        character=creature.id,
        name=creature.name,
        restored=restored,
        maintained=[item.name for item in items],
        next_sanity_roll_day=roll_day,
        sanity_dl=None if roll_day is None else get_recovery_dl(sheet),
    )


def _restore_pool(context: LegendsContext, creature: Creature, name: PoolName, amount: int | None) -> None:
    """Restore up to `amount`, or all that is lost if it is None."""
    sheet = creature.sheet
    losses: dict[str | None, int] = {None: sheet.get_effective_maximum(name) - sheet.get_pool(name).current}
    if name == "grit" and context.options.has_rule("accumulated_damage"):
        losses = {GENERAL: sheet.unassigned_injury}
        losses |= {key: part.injury for key, part in sheet.parts.items()}
    remaining = sum(losses.values()) if amount is None else amount
    for part, loss in sorted(losses.items(), key=lambda item: -item[1]):
        if part_amount := min(loss, remaining):
            restore_pool(context, creature, name, part, part_amount)
            remaining -= part_amount


def _get_next_sanity_roll_day(
    context: LegendsContext, creature: Creature, override: LegendsRecoveryOverride, elapsed: ElapsedTime
) -> int | None:
    sheet = creature.sheet
    is_eligible = override.activity == "resting" and override.sanity_rolls != 0 and sheet.resolve_injury
    if not (is_eligible and context.options.has_rule("sanity_recovery")):
        return None
    return get_recovery_due_day(sheet, max(elapsed.new_days.start, sheet.sanity.rolled_on or 0))
