"""The interface that each game implements."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

from core.exceptions import ConflictError
from core.schemas import humanize_key
from rules.engine.actions import Action, ActorRole
from rules.engine.advancement import Advancement
from rules.engine.common_fields import MAX_COUNTER_VALUE, MAX_EXPERIENCE
from rules.engine.sheets import CampaignState, Character, Options, Sheet

if TYPE_CHECKING:
    from rules.engine.context import ActionContext
    from rules.engine.questions import Question


@dataclass(frozen=True)
class AdjustableField:
    """The label, bounds and permissions of a numeric sheet field that the `adjust` action can change."""

    label: str
    max_value: int
    min_value: int = 0
    player_direction: Literal["raise", "lower", "either", "neither"] = "either"


@dataclass(frozen=True)
class PendingItem:
    """Something that requires a member's response: a row of *Needs you*, or a prompt on a player's page."""

    kind: str
    text: str
    waits_on: ActorRole = "game_master"
    key: str = ""
    """Distinguishes a character's items of the same `kind`."""
    listed: bool = True
    """False omits it from *Needs you*, because the game's dashboard displays it elsewhere."""
    pressing: bool = False
    """It blocks play until it is resolved, so it is listed first."""


@dataclass(frozen=True)
class Ruling:
    """One numbered rule on the game's rules page."""

    number: str
    text: str
    source: str
    """The source text, the base game, an inference or a ruling by this project."""


class Game[S: Sheet, O: Options](ABC):
    key: ClassVar[str]
    title: ClassVar[str]
    game_master: ClassVar[str]
    """The game's term for the game master role."""
    turn_order_label: ClassVar[str]
    """The game's term for the roll that decides the turn order."""
    chart_fields: ClassVar[Mapping[str, str]]
    """Labels by path, for the fields that can be charted over the campaign."""
    rulebook: ClassVar[Mapping[str, Iterable[Ruling]]]
    """The rules page, by heading."""
    actions: ClassVar[Mapping[str, Action]]
    questions: ClassVar[Mapping[str, Question]] = {}
    sheet: type[S]
    options: type[O]
    advancement: Advancement[S]

    def get_adjustable_field(self, character: Character[S], field: str, options: O) -> AdjustableField | None:
        """Describe a field that `adjust` can change. A game extends this with the fields of its own sheet."""
        experience = character.sheet.experience
        unit = humanize_key(self.advancement.unit)
        match field.split("."):
            case ["experience", "awarded"]:
                return AdjustableField(f"{unit} awarded", MAX_EXPERIENCE, experience.spent, player_direction="neither")
            case ["experience", "spent"]:
                return AdjustableField(f"{unit} spent", experience.awarded, player_direction="raise")
            case ["counters", key, "value"] if counter := character.sheet.counters.get(key):
                return AdjustableField(counter.name, MAX_COUNTER_VALUE if counter.maximum is None else counter.maximum)
        return None

    @abstractmethod
    def get_pending_items(self, character: Character[S], options: O, stage: CampaignState) -> Iterable[PendingItem]: ...

    @abstractmethod
    def roll_for_turn(self, context: ActionContext[S, O], character: Character[S]) -> int:
        """Roll and return the character's turn order score."""

    @abstractmethod
    def reset_sheet(self, sheet: S) -> None:
        """Clear the sheet's wounds and restore its spent resources, in place."""

    def get_turn_rank(self, character: Character[S], score: int) -> tuple[int, ...]:
        """Return the sort key for the turn order. The highest goes first."""
        return (score,)

    def is_down(self, sheet: S) -> bool:
        """Return whether the character's turn is skipped. It keeps its slot until it recovers."""
        return False

    def get_control_reason(self, name: str, sheet: S, options: O) -> str:
        """Return a message if the game master currently controls the character, so that its player can't act."""
        return ""

    def check_control(self, context: ActionContext[S, O], character: Character[S]) -> None:
        if reason := self.get_control_reason(character.name, character.sheet, context.options):
            raise ConflictError(reason, code="controlled")

    def remove_disabled_fields(self, sheet: S, options: O) -> Iterable[str]:
        """Remove from an imported `sheet` the fields of rules that `options` disables. Return a warning for each."""
        return ()

    # Optional hooks.

    def on_create(self, context: ActionContext[S, O], character: Character[S]) -> None: ...

    def on_copy(self, context: ActionContext[S, O], copy: Character[S]) -> None:
        """Clear the fields of `copy` that apply only to the original, such as a pending claim."""

    def on_edit(self, context: ActionContext[S, O], character: Character[S], before: S) -> None:
        """Reject an edit that bypasses a rule, and clamp action-only fields to their new bounds."""

    def on_adjust(self, context: ActionContext[S, O], character: Character[S], before: S) -> None:
        """Update the fields that are derived from the adjusted one."""

    def on_undo(self, context: ActionContext[S, O], character: Character[S], before: S) -> None:
        """Reject the undo, or correct fields that depend on it. Called for every character if the day decreases."""

    def on_conflict_start(self, context: ActionContext[S, O], character: Character[S]) -> None: ...

    def on_turn_start(self, context: ActionContext[S, O], character: Character[S]) -> None: ...

    def on_turn_end(self, context: ActionContext[S, O], character: Character[S]) -> None: ...

    def on_round_start(self, context: ActionContext[S, O]) -> None: ...

    def on_conflict_end(self, context: ActionContext[S, O]) -> None: ...

    def on_scene_end(self, context: ActionContext[S, O]) -> None: ...

    def on_story_end(self, context: ActionContext[S, O]) -> None: ...

    def on_time_passed(self, context: ActionContext[S, O], day_count: int) -> None:
        """End what does not outlast the time. `day_count` is 0 if no new day began."""
