"""The part of `advance-time` that every game shares: the clock, and who recovers."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from core.schemas import CharacterId, Schema
from rules.common.turns import close_conflict
from rules.engine.common_fields import MAX_DAY, MAX_DAYS_PER_ACTION, DayCount, Reminder
from rules.engine.context import ActionContext
from rules.engine.event_types import EventType, format_message
from rules.engine.sheets import Character

HOURS_PER_DAY = 24
MAX_RECOVERY_ROLLS = 1_000
MAX_OVERRIDES = 200

Activity = Literal["resting", "active"]


def format_duration(total_hours: int) -> str:
    """Return a duration such as "8 days and 6 hours"."""
    days, hours = divmod(total_hours, HOURS_PER_DAY)
    parts = [format_message("{:day/days}", days)] if days else []
    if hours or not days:
        parts.append(format_message("{:hour/hours}", hours))
    return " and ".join(parts)


def _format_time_passed(days: int, day: int, hours: int = 0, hour: int = 0, activity: str = "") -> str:
    duration = format_duration(days * HOURS_PER_DAY + hours) + (" of rest" if activity == "resting" else "")
    return f"After {duration}, it is day {day}{f', hour {hour}' if hour else ''}."


TIME_PASSED = EventType("days_passed", _format_time_passed)


class TimeSpan(Schema):
    days: DayCount | None = None
    """By default 1, or 0 if `hours` is given."""
    hours: Annotated[int, Field(ge=0, le=MAX_DAYS_PER_ACTION * HOURS_PER_DAY)] | None = None
    activity: Activity | None = None
    """How the party spends the time. If it is not given, nothing recovers."""

    @model_validator(mode="after")
    def _validate_duration(self) -> Self:
        if not self.total_hours:
            raise ValueError("Days or hours must be at least 1.")
        if self.total_hours > MAX_DAYS_PER_ACTION * HOURS_PER_DAY:
            raise ValueError(f"At most {MAX_DAYS_PER_ACTION:,} days can pass at a time.")
        return self

    @property
    def total_hours(self) -> int:
        days = int(self.hours is None) if self.days is None else self.days
        return days * HOURS_PER_DAY + (self.hours or 0)


class RecoveryOverride(Schema):
    character: CharacterId
    """An NPC recovers only if it is listed."""
    included: bool = True
    """False leaves the character out."""
    activity: Activity | None = None
    """By default, the party's."""


class ElapsedTime(NamedTuple):
    hours: int
    new_days: range
    """The days that began."""


class TimePreview(Schema):
    day: int
    hour: int
    reminders: list[Reminder]
    """Those that would be due."""

    @classmethod
    def from_context(cls, context: ActionContext[Any, Any], **fields: object) -> Self:
        state = context.state
        reminders = list(state.due_reminders.values())
        return cls.model_validate({"day": state.day, "hour": state.hour, "reminders": reminders} | fields)


def advance_clock(context: ActionContext[Any, Any], span: TimeSpan) -> ElapsedTime:
    """Move the clock on, and end the fight and whatever else does not outlast `span`."""
    # A question has no role, and a preview names reminders and NPCs.
    if not context.actor.is_game_master:
        raise ForbiddenError(f"Only the {context.game.game_master} can pass time.")
    state = context.state
    day_count, state.hour = divmod(state.hour + span.total_hours, HOURS_PER_DAY)
    new_days = range(state.day + 1, state.day + day_count + 1)
    state.day += day_count
    if state.day > MAX_DAY:
        raise ConflictError(f"That would be day {state.day:,}, and the calendar ends on day {MAX_DAY:,}.")
    days, hours = divmod(span.total_hours, HOURS_PER_DAY)
    optional_facts = {"hours": hours, "hour": state.hour, "activity": span.activity}
    context.record_event(
        TIME_PASSED, None, days=days, day=state.day, **{name: fact for name, fact in optional_facts.items() if fact}
    )
    close_conflict(context)
    context.game.on_time_passed(context, day_count)
    return ElapsedTime(span.total_hours, new_days)


def select_recovering_characters[Override: RecoveryOverride](
    context: ActionContext[Any, Any], span: TimeSpan, overrides: Sequence[Override], override_class: type[Override]
) -> list[tuple[Character[Any], Override]]:
    """Return the party and the characters in `overrides`, each with an override whose `activity` is set."""
    overrides_by_id = {override.character: override for override in overrides}
    if len(overrides_by_id) < len(overrides):
        raise InvalidInputError.for_field("overrides", "A character is listed more than once in overrides.")
    listed = context.get_characters(list(overrides_by_id), "overrides")
    selected = []
    for character in dict.fromkeys([*(context.get_party() if span.activity else ()), *listed]):
        override = overrides_by_id.get(character.id) or override_class(character=character.id)
        if override.included and (activity := override.activity or span.activity):
            selected.append((character, override.model_copy(update={"activity": activity})))
        elif override.included and override.model_dump(exclude={"character"}, exclude_defaults=True):
            detail = f"{character.name} recovers nothing without an activity. Choose resting or active."
            raise InvalidInputError.for_field("activity", detail)
    return selected


def check_roll_count(context: ActionContext[Any, Any]) -> None:
    """Call before each recovery roll."""
    if len(context.rolls) >= MAX_RECOVERY_ROLLS:
        raise InvalidInputError(
            f"That takes more than the {MAX_RECOVERY_ROLLS:,} rolls that passing time can make."
            " Pass fewer days, or leave some characters out."
        )
