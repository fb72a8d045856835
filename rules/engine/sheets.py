"""Base classes for sheets and options, the character dataclass, and the campaign's state."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from sys import getsizeof
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field

from core.caching import BoundedCache
from core.exceptions import ConflictError
from core.json_paths import apply_merge_patch
from core.schemas import Json, Key, Name, Schema, humanize_key, validate_input
from rules.engine.common_fields import (
    MAX_COUNTERS,
    MAX_PURCHASES,
    MAX_REMINDERS,
    Counter,
    Day,
    EntryKey,
    Experience,
    Purchase,
    Reminder,
)

type Status = Literal["active", "away", "retired", "dead"]
TERMINAL_STATUSES: frozenset[Status] = frozenset({"retired", "dead"})

_parsed_sheets = BoundedCache[tuple[type, str], Any](max_bytes=48 * 1024 * 1024)


class Sheet(Schema):
    """All of a game's data about one character. Collections are maps with stable keys."""

    action_only_fields: ClassVar[tuple[str, ...]] = ()
    """Fields that are set at creation and then change only through actions. `*` matches any key."""
    export_excluded_fields: ClassVar[tuple[str, ...]] = ()
    """Fields that are specific to one campaign, and are omitted from a character's export."""
    game_master_only_flags: ClassVar[Mapping[str, str]] = {}
    """Boolean fields that only a game master may set, each with a description of what it enables."""
    private_fields: ClassVar[tuple[str, ...]] = ()
    """Fields that store a request's content, each as `name` or, for the items of a map, `name.*`.

    Only the character's player and the game master can read one that a private entry wrote, or that has an `audience`.
    """
    rating_fields: ClassVar[tuple[str, ...]] = ()
    """Ratings that can't be bought, but whose edits the log entry also spells out. `*` matches any key."""

    experience: Experience = Field(default_factory=Experience)
    purchases: Annotated[dict[EntryKey, Purchase], Field(max_length=MAX_PURCHASES)] = {}
    """Those that wait for approval, by the number of their log entry."""
    counters: Annotated[dict[Key, Counter], Field(max_length=MAX_COUNTERS)] = {}

    group: Annotated[int, Field(ge=1, le=2**31 - 1)] | None = None
    """Shared by the NPCs of one group: the number of the entry that formed it. Only actions set it."""

    @classmethod
    def parse_cached(cls, sheet_json: str) -> Self:
        """Parse `sheet_json`. The result is cached and shared between callers, so it must not be mutated."""
        sheet: Self | None = _parsed_sheets.get((cls, sheet_json))
        if sheet is None:
            sheet = cls.model_validate_json(sheet_json)
            # The text is held twice, as key and as values. Each object and each field adds Python's overhead.
            byte_count = 2 * getsizeof(sheet_json) + 500 * sheet_json.count("{") + 60 * sheet_json.count('":')
            _parsed_sheets.set((cls, sheet_json), sheet, byte_count)
        return sheet

    @classmethod
    def is_action_only(cls, field: str) -> bool:
        """Return whether the path `field` is `group` or one of `action_only_fields`, or is nested in one."""
        return field == "group" or any(
            fnmatchcase(field, pattern) or fnmatchcase(field, f"{pattern}.*") for pattern in cls.action_only_fields
        )

    def iter_private_fields(self) -> Iterator[tuple[str, Any]]:
        """Yield the path and value of each field that matches `private_fields` and is set."""
        for pattern in self.private_fields:
            name, _, wildcard = pattern.partition(".")
            value = getattr(self, name)
            if wildcard:
                yield from ((f"{name}.{key}", item) for key, item in value.items())
            elif value is not None:
                yield name, value

    def apply_patch(self, patch: Json) -> Self:
        return validate_input(type(self), apply_merge_patch(self.as_json(), patch))


class Options(Schema):
    """A campaign's settings for its game's rules."""

    locked_by_first_roll: ClassVar[tuple[str, ...]] = ()
    locked_during_conflict: ClassVar[tuple[str, ...]] = ()

    def has_rule(self, rule: str) -> bool:
        return False

    def check_rule(self, rule: str) -> None:
        if not self.has_rule(rule):
            raise ConflictError(f"This campaign does not use the {humanize_key(rule)} rule.", code="rule_off")


class IdentityFields(Schema):
    """A character's fields outside its sheet. The log uses one namespace for both, so no sheet reuses these names."""

    name: Name
    npc: bool = False
    hidden: bool = False
    status: Status = "active"
    player: int | None = None
    """The number of the member who plays it."""


@dataclass(eq=False)
class Character[S: Sheet]:
    id: str
    number: int
    """Identifies it in the log and in other sheets. Unlike `id`, it is preserved by export and import."""
    sheet: S
    name: str
    npc: bool = False
    hidden: bool = False
    status: Status = "active"
    player: int | None = None

    @property
    def active(self) -> bool:
        return self.status == "active"

    def as_json(self) -> Json:
        identity = {
            field: value for field in IdentityFields.model_fields if (value := getattr(self, field)) is not None
        }
        return identity | self.sheet.as_json()


def get_character_number(character: Character[Any] | None) -> int | None:
    return character.number if character else None


def split_fields(fields: Json) -> tuple[dict[str, Any], Json]:
    """Split the result of `Character.as_json` into identity fields and sheet fields."""
    sheet = dict(fields)
    return {field: sheet.pop(field) for field in IdentityFields.model_fields if field in sheet}, sheet


class TurnSlot(Schema):
    character: int
    score: int | None = None
    tick: int | None = None
    """When the character next acts, in a fight that is timed in ticks."""


class CampaignState(Schema):
    """The game state that belongs to no character. Scene numbers do not restart with each story."""

    story: int = 1
    scene: int = 1
    day: Day = 0
    hour: Annotated[int, Field(ge=0, le=23)] = 0
    """Hours since the day's morning."""
    reminders: Annotated[dict[EntryKey, Reminder], Field(max_length=MAX_REMINDERS)] = {}
    """By the number of the log entry that set them."""
    round: int = 0
    """0 while no turns are being taken."""
    order: list[TurnSlot] = []
    turn: int | None = None
    """The number of the character whose turn it is."""
    waiting: list[int] | None = None
    """The numbers of those yet to act in this round. None when they are exactly those after `turn` in `order`."""
    tick: int | None = None
    """The present tick. None unless a fight is timed in ticks instead of rounds."""
    opening_score: int | None = None
    """The best score of those who began a fight in ticks. A latecomer's wait is measured from it."""
    planned_scene: int | None = None
    """The number of the planned scene that is being played."""
    session: int | None = None
    """The number of the latest game session. None before the first."""
    session_start: int | None = None
    """The number of the entry that started the game session that is under way."""

    public_fields: ClassVar[frozenset[str]] = frozenset({"story", "scene", "day", "hour", "round", "tick", "session"})
    """The fields that players may see. The others can refer to hidden NPCs."""

    @property
    def ended_session_count(self) -> int:
        return (self.session or 0) - bool(self.session_start)

    @property
    def sorted_reminders(self) -> dict[str, Reminder]:
        return dict(sorted(self.reminders.items(), key=lambda item: (item[1].day, int(item[0]))))

    @property
    def due_reminders(self) -> dict[str, Reminder]:
        return {key: reminder for key, reminder in self.sorted_reminders.items() if reminder.day <= self.day}

    @property
    def ticks(self) -> dict[int, int | None]:
        """When each fighter next acts, by character number."""
        return {slot.character: slot.tick for slot in self.order}
