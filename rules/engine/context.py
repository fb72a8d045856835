"""The context in which a rule runs: a working copy of the campaign, discarded if the rule raises an error."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from core.exceptions import ConflictError, InvalidInputError, NotFoundError
from core.json_paths import diff_fields
from core.schemas import Json, validate_input
from rules.engine.dice import Dice
from rules.engine.event_types import EventType
from rules.engine.game import Game
from rules.engine.records import Audience, Change, Event, Roll, Term
from rules.engine.sheets import CampaignState, Character, Options, Sheet, Status, get_character_number, split_fields


@dataclass(frozen=True)
class Actor:
    member: int
    is_game_master: bool
    may_type_dice: bool


class CharacterRecord(NamedTuple):
    """A character as stored: the fields of a `Character`, with its sheet as JSON text."""

    id: str
    number: int
    stored_sheet: str
    name: str
    npc: bool
    hidden: bool
    status: Status
    player: int | None = None

    def with_sheet[S: Sheet](self, sheet: S) -> Character[S]:
        return Character(self.id, self.number, sheet, self.name, self.npc, self.hidden, self.status, self.player)


class CharacterRepository(Protocol):
    """Access to a campaign's stored characters, which are loaded on demand."""

    def get_by_ids(self, ids: Collection[str]) -> Iterable[CharacterRecord]: ...
    def get_by_numbers(self, numbers: Collection[int]) -> Iterable[CharacterRecord]: ...
    def get_all(self) -> Iterable[CharacterRecord]: ...
    def allocate_identifiers(self) -> tuple[str, int]:
        """Return the id and the number for a new character."""


class ActionContext[S: Sheet, O: Options]:
    """A rule mutates the characters that it gets from here; `compute_changes` then diffs them."""

    def __init__(
        self,
        game: Game[S, O],
        options: O,
        state: Json,
        repository: CharacterRepository,
        *,
        actor: Actor,
        dice: Dice,
        entry_number: int,
    ) -> None:
        self.game = game
        self.options = options
        self.state = CampaignState.model_validate(state)
        self.actor = actor
        self.entry_number = entry_number
        """The number that this action's log entry will have."""
        self.rolls: list[Roll] = []
        self.events: list[Event] = []
        self.characters: dict[int, Character[S]] = {}
        """Working copies of the characters loaded so far, by number."""
        self.audience: Audience | None = None
        """The entry's audience as set by the rule. `ActionInput.audience` takes precedence."""
        self._repository = repository
        self._dice = dice
        self._initial_state = self.state.as_json()
        self._initial_fields: dict[int, Json] = {}

    def get_character(self, character_id: str, field: str = "") -> Character[S]:
        return self.get_characters([character_id], field)[0]

    def get_characters(self, ids: Sequence[str], field: str = "") -> list[Character[S]]:
        """Return the characters with `ids`, without duplicates. For a player, a hidden character counts as missing.

        `field` names the input field that supplied `ids`, for the error.
        """
        characters = {record.id: self._get_working_copy(record) for record in self._repository.get_by_ids(ids)}
        if any(id not in characters or (characters[id].hidden and not self.actor.is_game_master) for id in ids):
            detail = "There is no such character in this campaign."
            raise InvalidInputError.for_field(field, detail) if field else NotFoundError(detail)
        return [characters[id] for id in dict.fromkeys(ids)]

    def get_characters_by_number(self, *numbers: int) -> list[Character[S]]:
        if missing := set(numbers) - self.characters.keys():
            for record in self._repository.get_by_numbers(missing):
                self._get_working_copy(record)
        return [self.characters[number] for number in numbers]

    def get_read_only_characters(self, *numbers: int) -> list[Character[S]]:
        """Return the characters with cached sheets, which must not be mutated. It is much faster than copying many."""
        records = {record.number: record for record in self._repository.get_by_numbers(numbers)}
        return [self._get_read_only_character(records[number]) for number in numbers]

    def filter_characters(self, predicate: Callable[[Character[S]], object]) -> list[Character[S]]:
        """Return working copies of the characters that satisfy `predicate`.

        `predicate` gets cached sheets and must not mutate them. This avoids copying hundreds of characters.
        """
        return [
            self._get_working_copy(record)
            for record in self._repository.get_all()
            if predicate(self._get_read_only_character(record))
        ]

    def get_party(self) -> list[Character[S]]:
        return self.filter_characters(lambda character: character.active and not character.npc)

    def get_character_names(self) -> set[str]:
        return {record.name for record in self._repository.get_all()}

    def add_character(self, name: str, sheet: S, *, npc: bool, hidden: bool) -> Character[S]:
        id, number = self._repository.allocate_identifiers()
        character = Character(id, number, sheet, name, npc, hidden, player=None if npc else self.actor.member)
        self.characters[number] = character
        self._initial_fields[number] = {}
        return character

    def inherit_audience(self, entry_number: int) -> None:
        """Make this entry private if the request in entry `entry_number` is. A no-op in a context with no log."""

    def is_field_private(self, character: Character[S], path: str) -> bool:
        """Return whether a private entry wrote `path`, one of `Sheet.private_fields`. False if there is no log."""
        return False

    def inherit_field_audience(self, character: Character[S], path: str) -> None:
        """Make this entry private if the request stored at `path` is. Call it before clearing the field."""
        if not character.npc and self.is_field_private(character, path):
            self.audience = "private"

    def can_edit_character(self, character: Character[S]) -> bool:
        return self.actor.is_game_master or character.player == self.actor.member

    def roll_dice(
        self,
        name: str,
        *,
        count: int,
        sides: int,
        by: Character[S] | None,
        label: str,
        terms: Iterable[Term] = (),
        against: Character[S] | None = None,
        rule: str = "",
    ) -> Roll:
        """Roll and record `count` dice, or none if `count` is below 1. Terms with an amount of 0 are omitted."""
        can_type = self.actor.may_type_dice and (by is None or self.can_edit_character(by))
        prompt = f"{by.name}: {label}" if by else f"{label} for {against.name}" if against else label
        faces, typed = self._dice.roll_faces(name, max(count, 0), sides, label=prompt, can_type=can_type)
        roll = Roll(
            name, sides, faces, typed, label, get_character_number(by), get_character_number(against), rule=rule
        )
        roll.terms = [term for term in terms if term.amount]
        self.rolls.append(roll)
        return roll

    def record_event(self, event_type: EventType, who: Character[S] | None = None, **facts: Any) -> None:
        """Record an event whose subject is `who`. A fact is a character, or any JSON value."""
        cast = {name: fact.number for name, fact in ({"who": who} | facts).items() if isinstance(fact, Character)}
        facts = {name: fact for name, fact in facts.items() if name not in cast}
        self.events.append(Event(event_type.key, cast, facts, secret=bool(who and who.npc and not event_type.public)))

    def compute_changes(self) -> list[Change]:
        """Return every field that differs from its stored value. Raise `ConflictError` if a result is invalid."""
        state = self.state.as_json()
        changes = [Change(None, *difference) for difference in diff_fields(self._initial_state, state)]
        if changes:
            _validate_fields(CampaignState, state)
        for number, character in self.characters.items():
            if (after := character.as_json()) != self._initial_fields[number]:
                _validate_fields(self.game.sheet, split_fields(after)[1])
                changes += [
                    Change(number, *difference) for difference in diff_fields(self._initial_fields[number], after)
                ]
        return changes

    def _get_read_only_character(self, record: CharacterRecord) -> Character[S]:
        return self.characters.get(record.number) or record.with_sheet(
            self.game.sheet.parse_cached(record.stored_sheet)
        )

    def _get_working_copy(self, record: CharacterRecord) -> Character[S]:
        if record.number not in self.characters:
            character = record.with_sheet(self.game.sheet.model_validate_json(record.stored_sheet))
            self.characters[record.number] = character
            self._initial_fields[record.number] = character.as_json()
        return self.characters[record.number]


def _validate_fields(schema: type[Sheet | CampaignState], fields: Json) -> None:
    try:
        validate_input(schema, fields)
    except InvalidInputError as error:
        raise ConflictError(f"That would break a rule of the sheet. {error.detail}") from None
