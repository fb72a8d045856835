"""Event types. The log stores an event's facts, and its `EventType` renders them as a sentence on display."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from string import Formatter
from typing import Any

from core.schemas import humanize_key
from rules.engine.records import Event

EVENT_TYPES: dict[str, EventType] = {}


@dataclass(frozen=True)
class EventType:
    """A type of event and its template. The log stores `key` and the facts' names; `template` is free to change.

    `template` is a format string for `format_message` over the event's characters and facts, or a function that takes
    them as keyword arguments.
    """

    key: str
    template: str | Callable[..., str]
    _: KW_ONLY
    public: bool = False
    """The event is observable in the story, so players see it even when its subject is an NPC."""
    recap_heading: str = ""
    """The heading under which a story's recap lists it, such as Breaks."""
    is_major: bool = False
    """The event is displayed as an overlay on every open page, and is marked on charts."""
    is_summary: bool = False
    """The log shows only this event and those with a `recap_heading`. The rest and the dice are under Details."""
    starts_line: bool = False
    """The log displays it on a new line, with the events that follow it."""
    private_facts: tuple[str, ...] = ()
    """Text facts that quote the subject's sheet. Each is "" if the subject or that text is hidden from the reader."""

    def __post_init__(self) -> None:
        if EVENT_TYPES.setdefault(self.key, self) is not self:
            raise ValueError(f"Duplicate event type key {self.key!r}.")


class _MessageFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "title":
            return humanize_key(value)
        if format_spec == "words":
            return str(value).replace("_", " ")
        if "/" in format_spec:
            singular, plural = format_spec.split("/")
            return f"{value} {singular if value == 1 else plural}"
        return format(value, format_spec)


def render_event(event: Event, get_name: Callable[[int], str]) -> str:
    template = EVENT_TYPES[event.key].template
    values = event.facts | {parameter: get_name(number) for parameter, number in event.cast.items()}
    return template(**values) if callable(template) else format_message(template, **values)


def format_message(template: str, /, *args: Any, **kwargs: Any) -> str:
    """Format `template` like `str.format`, with three more format specs.

    `{part:words}` gives "left arm", `{virtue:title}` gives "Valor" and `{count:die/dice}` gives "3 dice".
    """
    return _MessageFormatter().vformat(template, args, kwargs)
