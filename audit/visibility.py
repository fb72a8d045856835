"""Log visibility. `Entry.objects.filter_visible` selects entries, and `LogViewer.read_entries` redacts them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from django.db.models import QuerySet
from django.db.models.functions import Length

from audit.bodies import BODY_PREFIX, load_body
from audit.models import Entry, EntryFlag, LogQuerySet, Message
from audit.payload import MESSAGE_ACTION, EntryPayload, decode_payload, hash_text
from audit.private_fields import PrivateFields
from audit.selectors import iter_nested_fields
from campaigns.models import Member, Role
from core.batching import take_batch
from core.exceptions import NotFoundError
from rules.engine.event_types import EVENT_TYPES, render_event
from rules.engine.records import Change, Event, Roll
from rules.engine.sheets import CampaignState

HIDDEN_CHARACTER_NAME = "Someone"
ERASED_MESSAGE_TEXT = "(erased)"
_COLUMNS = ("number", "hash", "action", BODY_PREFIX, Length("body"))


class CharacterIdentity(Protocol):
    """The attributes of a character that visibility checks need."""

    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def npc(self) -> bool: ...
    @property
    def hidden(self) -> bool: ...
    @property
    def player(self) -> int | None: ...


@dataclass
class VisibleEntry:
    """A log entry as `viewer` may see it."""

    viewer: LogViewer
    number: int
    hash: str
    action: str
    _body_prefix: str
    body_length: int
    """Includes the length of a message's text."""
    stored_message: Message | None = None
    undone_by: int | None = None
    revealed_by: int | None = None
    withheld: bool = False
    """True if the viewer made this entry, such as a blind roll, and may not see its content."""

    @property
    def message(self) -> Message | None:
        return None if self.withheld else self.stored_message

    @cached_property
    def _body_text(self) -> str:
        return load_body(self.viewer.campaign.pk, self.number, self._body_prefix)

    @cached_property
    def body(self) -> EntryPayload:
        return self.viewer.redact_payload(decode_payload(self._body_text))

    @cached_property
    def sentences(self) -> list[str]:
        sentences = [render_event(event, self.viewer.get_character_name) for event in self.body.events]
        return [f"{sentences[0]} {self.message.text or ERASED_MESSAGE_TEXT}"] if self.message else sentences

    @property
    def has_summary(self) -> bool:
        return any(EVENT_TYPES[event.key].is_summary for event in self.body.events)

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def cache_key(self) -> tuple[object, ...]:
        """Equal for two viewers only if they see identical content."""
        viewer = self.viewer
        return (
            viewer.campaign.pk,
            self.hash,
            viewer.is_game_master,
            self.undone_by,
            self.revealed_by,
            self.message and (self.message.text, self.message.version),
            viewer.visible_names_hash,
            self._get_private_field_key(),
        )

    def _get_private_field_key(self) -> str:
        """Return the visible changes to private fields, which depend on ownership and on reveals of other entries."""
        root_names = self.viewer.private_fields.root_names
        # Search the text first, so that most cached entries are never decoded.
        if self.viewer.is_game_master or not any(name in self._body_text for name in root_names):
            return ""
        return repr([change for change in self.body.changes if change.field.partition(".")[0] in root_names])


def take_entry_batch(entries: Iterable[VisibleEntry]) -> list[VisibleEntry]:
    """Return as many of the first `entries` as one response should hold, and at least one."""
    return take_batch(entries, lambda entry: entry.body_length)


class LogViewer:
    def __init__(self, member: Member, identities: Mapping[int, CharacterIdentity]) -> None:
        self.member = member
        self.campaign = member.campaign
        self.is_game_master = member.is_game_master
        self.identities = identities

    @cached_property
    def owned_character_numbers(self) -> tuple[int, ...] | None:
        """The characters whose private entries the viewer sees. None means all."""
        if self.is_game_master:
            return None
        return tuple(number for number, identity in self.identities.items() if self.owns_character(identity))

    def owns_character(self, character: CharacterIdentity) -> bool:
        """Whether the member plays `character`. A spectator stays its `player`, but has none of a player's access."""
        return character.player == self.member.number and self.member.role != Role.SPECTATOR

    @cached_property
    def foreign_character_numbers(self) -> frozenset[int]:
        """The player characters whose sheets the viewer reads without their private fields."""
        if (owned_numbers := self.owned_character_numbers) is None:
            return frozenset()
        return frozenset(number for number, identity in self.identities.items() if not identity.npc) - {*owned_numbers}

    @cached_property
    def private_fields(self) -> PrivateFields:
        return PrivateFields(self.campaign, self.foreign_character_numbers)

    @cached_property
    def visible_identities(self) -> Mapping[int, CharacterIdentity]:
        """The characters whose names the viewer may see."""
        if self.is_game_master:
            return self.identities
        return {number: identity for number, identity in self.identities.items() if not identity.hidden}

    @cached_property
    def visible_names_hash(self) -> str:
        """A hash of the visible characters' ids and names, for the cache key of anything that can name a character."""
        return hash_text("\0".join([identity.id + identity.name for identity in self.visible_identities.values()]))

    # A character created after `identities` was loaded is missing from it, and is treated as hidden.

    def can_see_character(self, number: int) -> bool:
        return number in self.visible_identities

    def can_read_sheet(self, number: int) -> bool:
        return number in self.identities and (self.is_game_master or not self.identities[number].npc)

    def get_character_name(self, number: int) -> str:
        return self.identities[number].name if self.can_see_character(number) else HIDDEN_CHARACTER_NAME

    def get_character_id(self, number: int | None) -> str | None:
        return self.identities[number].id if number and self.can_see_character(number) else None

    def get_entries(self) -> LogQuerySet[Entry]:
        return Entry.objects.filter_visible(self)

    def read_entries(self, entries: QuerySet[Entry]) -> list[VisibleEntry]:
        """Load `entries`, which must be filtered by audience already, with their flags and messages."""
        entries_by_number = {row[0]: VisibleEntry(self, *row) for row in entries.values_list(*_COLUMNS)}
        # Only a later entry can flag an entry, so the head needs no query.
        if numbers := [number for number in entries_by_number if number < self.campaign.head]:
            flags = EntryFlag.objects.filter(campaign=self.campaign.pk, number__in=numbers)
            for number, kind, flagged_by in flags.values_list("number", "kind", "by"):
                setattr(entries_by_number[number], f"{kind}_by", flagged_by)
        if numbers := [number for number, entry in entries_by_number.items() if entry.action == MESSAGE_ACTION]:
            for message in Message.objects.filter(campaign=self.campaign.pk, number__in=numbers):
                entry = entries_by_number[message.number]
                entry.stored_message = message
                entry.body_length += len(message.text)
        return list(entries_by_number.values())

    def get_latest_entries(self, count: int) -> list[VisibleEntry]:
        """Return up to `count` entries, newest first, and fewer if they are large."""
        return take_entry_batch(self.read_entries(self.get_entries().order_by("-number")[:count]))

    def get_entry_or_404(self, number: int) -> VisibleEntry:
        if number <= self.campaign.head:
            entries = self.read_entries(Entry.objects.filter_by_audience(self).filter(number=number))
            if entries:
                return entries[0]
        raise NotFoundError(f"There is no entry {number} for you to see.")

    def redact_payload(self, body: EntryPayload) -> EntryPayload:
        if self.is_game_master:
            return body

        def is_shown(number: int | None) -> bool:
            # A hidden NPC that acts publicly is shown as "Someone". Any other hidden NPC is omitted.
            return number is None or number == body.character or self.can_see_character(number)

        return replace(
            body,
            salt="",
            involved=[number for number in body.involved if self.can_see_character(number)],
            events=[
                self._redact_event(event, body)
                for event in body.events
                if not event.secret and is_shown(event.cast.get("who"))
            ],
            rolls=[self._redact_roll(roll) for roll in body.rolls if is_shown(body.get_bystander(roll))],
            changes=list(self._iter_readable_changes(body)),
        )

    def _redact_event(self, event: Event, body: EntryPayload) -> Event:
        if not (fact_names := EVENT_TYPES[event.key].private_facts) or not (subject := event.cast.get("who")):
            return event
        hidden_values = [
            value
            for change in body.changes
            if change.character == subject and self.private_fields.redact_change(change, body) != change
            for _, value in iter_nested_fields(change.field, change.before)
        ]
        blanks = {
            name: ""
            for name in fact_names
            if name in event.facts and (not self.can_see_character(subject) or event.facts[name] in hidden_values)
        }
        return replace(event, facts=event.facts | blanks)

    def _redact_roll(self, roll: Roll) -> Roll:
        if roll.character and not self.can_read_sheet(roll.character):
            # Together with the faces, a modified result would reveal the modifier.
            is_modified = any(term.to == "result" for term in roll.terms)
            return replace(roll, terms=[], difficulty=None, result=None if is_modified else roll.result)
        if roll.against and not self.can_read_sheet(roll.against):
            return replace(roll, difficulty=None)
        return roll

    def _iter_readable_changes(self, body: EntryPayload) -> Iterable[Change]:
        for change in body.changes:
            is_readable = (
                self.can_read_sheet(change.character)
                if change.character
                else change.field in CampaignState.public_fields
            )
            if is_readable and (redacted_change := self.private_fields.redact_change(change, body)):
                yield redacted_change
