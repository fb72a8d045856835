"""Passing time: healing (H6), motes (M1) and morning Conviction rolls (M9)."""

from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from core.schemas import Schema
from rules.common.clock import (
    MAX_OVERRIDES,
    Activity,
    ElapsedTime,
    RecoveryOverride,
    TimePreview,
    TimeSpan,
    advance_clock,
    check_roll_count,
    select_recovering_characters,
)
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType, format_message
from rules.engine.questions import question
from rules.exalted.healing import get_hours_to_next_level, heal_levels, heal_over_time
from rules.exalted.health import BoxCount
from rules.exalted.limit import WillpowerAmount
from rules.exalted.pools import ExaltedCharacter, ExaltedContext, build_virtue_pool
from rules.exalted.resources import restore_willpower, roll_morning_conviction
from rules.exalted.sheet import ExaltedSheet
from rules.exalted.traits import MOTE_POOLS

MOTES_PER_HOUR: dict[Activity, int] = {"resting": 8, "active": 4}
MOTES_PER_HEARTHSTONE_DOT = 2


def _format_recovery(who: str, levels: int, motes: int, willpower: int) -> str:
    amounts = {"{:health level/health levels}": levels, "{:mote/motes}": motes, "{} Willpower": willpower}
    parts = [format_message(template, amount) for template, amount in amounts.items() if amount]
    return f"{who} regains {', '.join(parts) or 'nothing'}."


RECOVERED = EventType("exalted.recovered", _format_recovery, starts_line=True)


class ExaltedRecoveryOverride(RecoveryOverride):
    levels: BoxCount | None = None
    """Health levels healed, instead of what the time gives."""
    motes: Annotated[int, Field(ge=0, le=10_000)] | None = None
    willpower: WillpowerAmount | None = None
    """Willpower regained, instead of the morning Conviction rolls."""


Overrides = Annotated[list[ExaltedRecoveryOverride], Field(max_length=MAX_OVERRIDES)]


class ExaltedRecovery(Schema):
    character: str
    name: str
    levels: int
    motes: int
    willpower: int
    """Regained without a roll."""
    conviction_rolls: int
    """At most: they stop when Willpower is full."""
    conviction_dice: int
    levels_left: int
    hours_to_next_level: int | None
    """Of rest. Null if the character is unhurt or dying."""


class AdvanceTimeInput(TimeSpan, ActionInput):
    overrides: Overrides = []


@action("advance-time", "Pass time", scope="campaign", input=AdvanceTimeInput, role="game_master")
def advance_time(context: ExaltedContext, params: AdvanceTimeInput) -> None:
    """Move the clock on, which ends any fight. With an activity, the circle regains health, motes and Willpower."""
    elapsed = advance_clock(context, params)
    for character, override in select_recovering_characters(context, params, params.overrides, ExaltedRecoveryOverride):
        sheet = character.sheet
        recovery = _apply_unrolled_recovery(context, character, override, elapsed)
        willpower = recovery.willpower
        for _ in range(recovery.conviction_rolls):
            if sheet.temporary_willpower >= sheet.willpower:
                break
            check_roll_count(context)
            willpower += roll_morning_conviction(context, character)
        if recovery.levels or recovery.motes or willpower or recovery.conviction_rolls:
            context.record_event(
                RECOVERED, character, levels=recovery.levels, motes=recovery.motes, willpower=willpower
            )


class TimePreviewInput(TimeSpan):
    # Only a page's form can put nested fields in a query string.
    overrides: SkipJsonSchema[Overrides] = []


class ExaltedTimePreview(TimePreview):
    characters: list[ExaltedRecovery]


@question("time-preview", scope="campaign", input=TimePreviewInput, output=ExaltedTimePreview)
def get_time_preview(context: ExaltedContext, params: TimePreviewInput) -> ExaltedTimePreview:
    """What `advance-time` would do, before its rolls. For game masters."""
    elapsed = advance_clock(context, params)
    selected = select_recovering_characters(context, params, params.overrides, ExaltedRecoveryOverride)
    recoveries = [_apply_unrolled_recovery(context, character, override, elapsed) for character, override in selected]
    return ExaltedTimePreview.from_context(context, characters=recoveries)


def _apply_unrolled_recovery(
    context: ExaltedContext, character: ExaltedCharacter, override: ExaltedRecoveryOverride, elapsed: ElapsedTime
) -> ExaltedRecovery:
    sheet = character.sheet
    activity = override.activity or "active"
    if override.levels is None:
        levels = heal_over_time(sheet, elapsed.hours, activity)
    elif levels := heal_levels(sheet, override.levels):
        sheet.healing_minutes = None
    motes = elapsed.hours * _get_motes_per_hour(sheet, activity) if override.motes is None else override.motes
    dice_count = build_virtue_pool(sheet, context.options, "conviction").dice
    rolls_conviction = override.willpower is None and dice_count and sheet.temporary_willpower < sheet.willpower
    return ExaltedRecovery(
        character=character.id,
        name=character.name,
        levels=levels,
        motes=_restore_motes(sheet, motes),
        willpower=restore_willpower(sheet, override.willpower or 0),
        conviction_rolls=len(elapsed.new_days) if rolls_conviction else 0,
        conviction_dice=dice_count,
        levels_left=sheet.health.total_damage,
        hours_to_next_level=get_hours_to_next_level(sheet),
    )


def _get_motes_per_hour(sheet: ExaltedSheet, activity: Activity) -> int:
    hearthstone_dots = sum(
        background.rating for background in sheet.backgrounds.values() if "hearthstone" in background.name.casefold()
    )
    return MOTES_PER_HOUR[activity] + MOTES_PER_HEARTHSTONE_DOT * hearthstone_dots


def _restore_motes(sheet: ExaltedSheet, motes: int) -> int:
    """Restore up to `motes` spent motes, personal first, and return how many were restored."""
    total = 0
    for pool in MOTE_POOLS:
        restored = min(motes - total, sheet.motes[pool].spent)
        sheet.motes[pool].spent -= restored
        total += restored
    return total
