"""The payload of a log entry. Stored entries are immutable, so a change here needs a new `FORMAT_VERSION`."""

import hashlib
import secrets
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from pydantic import TypeAdapter

from rules.engine.records import Audience, Change, Event, Roll

FORMAT_VERSION = 1
MESSAGE_ACTION = "say"


@dataclass(slots=True, kw_only=True)
class EntryPayload:
    """Characters and members are referenced by per-campaign numbers, so hashes stay valid in any installation."""

    format: int = FORMAT_VERSION
    number: int
    previous: str
    """The hash of the previous entry; empty in the first."""
    salt: str = field(default_factory=lambda: secrets.token_hex(16))
    """Prevents brute-forcing a secret roll from the entry's hash."""
    at: datetime
    action: str
    member: int
    actor: str
    token: str | None = None
    audience: Audience
    story: int
    scene: int
    day: int
    character: int | None = None
    involved: list[int]
    note: str = ""
    events: list[Event]
    rolls: list[Roll]
    changes: list[Change]
    undoes: list[int] = field(default_factory=list)
    reveals: list[int] = field(default_factory=list)

    @property
    def affected_characters(self) -> set[int | None]:
        """The numbers of the characters that rolled or changed."""
        return {fact.character for fact in self.rolls} | {fact.character for fact in self.changes}

    @property
    def is_message(self) -> bool:
        return self.action == MESSAGE_ACTION

    @property
    def readers(self) -> set[int]:
        """The numbers of the members who see a private entry without owning a character in it."""
        return {number for event in self.events for number in event.facts.get("readers", ())}

    def get_bystander(self, roll: Roll) -> int | None:
        """Return `roll.character`, or else `roll.against`; None if that is the acting character."""
        subject = roll.character or roll.against
        return None if subject == self.character else subject


_adapter = TypeAdapter(EntryPayload)


def encode_payload(body: EntryPayload) -> str:
    return _adapter.dump_json(body).decode()


def decode_payload(text: str | bytes) -> EntryPayload:
    return _adapter.validate_json(text)


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class HashedEntry(NamedTuple):
    """A payload with its stored JSON text and the hash of that text."""

    body: EntryPayload
    text: str
    hash: str


def hash_entry(body: EntryPayload) -> HashedEntry:
    text = encode_payload(body)
    return HashedEntry(body, text, hash_text(text))
