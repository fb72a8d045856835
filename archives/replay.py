"""Replays a log from its first entry, to check that it produces the stored sheets and campaign state."""

import re
from collections.abc import Collection, Iterable, Iterator
from copy import deepcopy
from typing import Any

from archives.schemas import MAX_INTEGER, ArchivedCharacter
from audit.payload import EntryPayload, HashedEntry
from core.exceptions import InvalidInputError
from core.json_paths import diff_fields, get_field_label, set_path
from core.schemas import Json, validate_input
from play.actions.say import SAID
from rules.engine.event_types import EVENT_TYPES, render_event
from rules.engine.game import Game
from rules.engine.records import Change, Roll
from rules.engine.sheets import CampaignState, IdentityFields, split_fields

MAX_DIE_SIDES = 10_000
MAX_FIELD_PATH_LENGTH = 600

_NUL_ESCAPE = re.compile(r"(?<!\\)(\\\\)*\\u0000")
_ACTION_NAME = re.compile(r"[a-z-]{1,40}")
# Raised when a fact or a change has a type or value that no rule would write.
_MALFORMED_ENTRY_ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class LogReplayer:
    def __init__(
        self, game: Game[Any, Any], characters: Iterable[ArchivedCharacter], member_numbers: Collection[int]
    ) -> None:
        self.versions: dict[int, int] = {}
        """By character number, the number of the last entry that changed the character."""
        self.has_rolled = False
        self._game = game
        self._characters = {character.number: character for character in characters}
        self._valid_character_numbers = {None, *self._characters}
        self._member_numbers = member_numbers
        self._state = CampaignState().as_json()
        self._fields: dict[int, Json] = {number: {} for number in self._characters}

    def replay_entries(self, chain: Iterator[HashedEntry], state: CampaignState) -> Iterator[HashedEntry]:
        """Validate, apply and yield each entry. A forged chain can have valid hashes, so each must also render."""
        for entry in chain:
            payload = entry.body
            if any(event.key not in EVENT_TYPES for event in payload.events):
                _exhaust_chain(chain)
                raise InvalidInputError(
                    f"Entry {payload.number} tells of something that this Brink does not know. Upgrade it."
                )
            try:
                is_valid = self._is_renderable(payload) and not (
                    "\\u0000" in entry.text and _NUL_ESCAPE.search(entry.text)
                )
                self._apply_changes(payload)
            except _MALFORMED_ENTRY_ERRORS:
                is_valid = False
            if not is_valid:
                _exhaust_chain(chain)
                raise InvalidInputError(f"Entry {payload.number} is not one that Brink could have written.")
            yield entry
        self._check_final_state(state)

    def _is_renderable(self, payload: EntryPayload) -> bool:
        character_numbers = {payload.character, *payload.involved}
        for event in payload.events:
            render_event(event, str)
            character_numbers.update(event.cast.values())
        for roll in payload.rolls:
            character_numbers.update((roll.character, roll.against))
        return (
            character_numbers <= self._valid_character_numbers
            and all(number in self._member_numbers for number in (payload.member, *payload.readers))
            and (not payload.is_message or self._is_valid_message(payload))
            and 0 < payload.story < MAX_INTEGER
            and 0 < payload.scene < MAX_INTEGER
            and payload.at.tzinfo is not None
            and 1 < payload.at.year < 9999
            and _ACTION_NAME.fullmatch(payload.action) is not None
            and all(map(_is_valid_roll, payload.rolls))
            and all(0 < number < payload.number for number in payload.undoes + payload.reveals)
        )

    def _is_valid_message(self, payload: EntryPayload) -> bool:
        (event,) = payload.events
        return (
            event.key == SAID.key
            and not event.secret
            and isinstance(event.facts["narrator"], bool)
            and isinstance(event.facts["to"], list)
            and all(number in self._member_numbers for number in event.facts["to"])
        )

    def _apply_changes(self, payload: EntryPayload) -> None:
        self.has_rolled = self.has_rolled or bool(payload.rolls)
        for change in payload.changes:
            if change.character is None:
                self._check_state_change(change)
                _apply_change(self._state, change)
            else:
                _apply_change(self._fields[change.character], change)
                self.versions[change.character] = payload.number

    def _check_state_change(self, change: Change) -> None:
        for value in (change.before, change.after):
            fields = set_path({}, change.field, value) if "." in change.field else {change.field: value}
            state = CampaignState.model_validate(fields)
            numbers = {state.turn, *(state.waiting or ()), *(slot.character for slot in state.order)}
            if not numbers <= self._valid_character_numbers:
                raise ValueError(f"The change to {change.field} refers to a character that does not exist.")

    def _check_final_state(self, state: CampaignState) -> None:
        if validate_input(CampaignState, self._state) != state:
            raise InvalidInputError("The campaign's story, scene, day or turn order is not what its log adds up to.")
        for number, character in self._characters.items():
            replayed = self._normalize_fields(character.name, self._fields[number])
            stored = self._normalize_fields(
                character.name, character.model_dump(exclude={"number", "sheet"}) | character.sheet
            )
            if difference := next(iter(diff_fields(replayed, stored)), None):
                field, _, _ = difference
                raise InvalidInputError(
                    f"{character.name}'s sheet is not what the log adds up to: {get_field_label(field)} differs."
                )

    def _normalize_fields(self, name: str, fields: Json) -> Json:
        """Validate `fields`, and add the defaults of fields that later versions added to the sheet."""
        identity, sheet = split_fields(fields)
        try:
            normalized: Json = (
                validate_input(IdentityFields, identity).as_json() | validate_input(self._game.sheet, sheet).as_json()
            )
        except InvalidInputError as error:
            raise InvalidInputError(
                f"{name}'s sheet, or what the log makes of it, is not valid. {error.detail}"
            ) from None
        return normalized


def _is_valid_roll(roll: Roll) -> bool:
    return (
        0 < roll.sides <= MAX_DIE_SIDES
        and (not roll.faces or 1 <= min(roll.faces) <= max(roll.faces) <= roll.sides)
        and len(roll.worth) in {0, len(roll.faces)}
        and {*roll.worth} <= {0, 1, 2}
    )


def _apply_change(fields: Json, change: Change) -> None:
    *parents, leaf = change.field.split(".")
    if len(change.field) > MAX_FIELD_PATH_LENGTH or (type(change.after) is int and abs(change.after) > MAX_INTEGER):
        raise ValueError(f"The path or value of the change to {change.field[:60]} exceeds the maximum size.")
    for key in parents:
        fields = fields.setdefault(key, {})
    if change.after is None:
        fields.pop(leaf, None)
    else:
        # Copy dicts: later changes mutate them, possibly before this entry is stored.
        fields[leaf] = deepcopy(change.after) if isinstance(change.after, dict) else change.after


def _exhaust_chain(chain: Iterator[HashedEntry]) -> None:
    """Verify the rest of `chain`. If an entry was altered, its `HashChainError` is the more precise error."""
    for _ in chain:
        pass
