"""Reminders that come up in *Needs you* on a game day. Only game masters see them."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Text, validate_input
from rules.engine.actions import ActionInput, action
from rules.engine.common_fields import MAX_REMINDERS, Day, DayCount, EntryNumber, Reminder
from rules.engine.context import ActionContext
from rules.engine.event_types import EventType

REMINDER_ADDED = EventType("reminder_added", "A reminder is set for day {day}: “{text}”")
REMINDER_DISMISSED = EventType("reminder_dismissed", "The reminder for day {day} is dismissed: “{text}”")


def store_reminder(context: ActionContext[Any, Any], text: str, day: int) -> None:
    if len(context.state.reminders) >= MAX_REMINDERS:
        raise ConflictError(f"A campaign can have at most {MAX_REMINDERS} reminders. Dismiss one first.")
    context.state.reminders[str(context.entry_number)] = validate_input(Reminder, {"text": text, "day": day})


class AddReminderInput(ActionInput):
    text: Annotated[Text, Field(min_length=1)]
    day: Day | None = None
    """The game day on which it comes up."""
    in_days: DayCount | None = None
    """Instead of `day`: how many days from today."""

    @model_validator(mode="after")
    def _validate_one_date(self) -> Self:
        if (self.day is None) == (self.in_days is None):
            raise ValueError("A reminder takes either a day or a number of days from today.")
        return self


@action("add-reminder", "Add a reminder", scope="campaign", input=AddReminderInput, role="game_master")
def add_reminder(context: ActionContext[Any, Any], params: AddReminderInput) -> None:
    """Have something come up in Needs you on a game day."""
    today = context.state.day
    day = today + (params.in_days or 0) if params.day is None else params.day
    if day < today:
        raise InvalidInputError.for_field("day", f"It is day {today}, so day {day} has passed.")
    store_reminder(context, params.text, day)
    context.audience = "private"
    context.record_event(REMINDER_ADDED, text=params.text, day=day)


class DismissReminderInput(ActionInput):
    reminder: EntryNumber | None = None
    """The number of the log entry that set it. By default, the one with the earliest day."""


@action("dismiss-reminder", "Dismiss a reminder", scope="campaign", input=DismissReminderInput, role="game_master")
def dismiss_reminder(context: ActionContext[Any, Any], params: DismissReminderInput) -> None:
    """Remove a reminder, whether or not it is due."""
    key = str(params.reminder or next(iter(context.state.sorted_reminders), ""))
    if not (reminder := context.state.reminders.pop(key, None)):
        raise ConflictError(f"There is no reminder{key and f' from entry {key}'}.", code="nothing_waiting")
    context.audience = "private"
    context.record_event(REMINDER_DISMISSED, text=reminder.text, day=reminder.day)
