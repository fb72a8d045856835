"""Builds the database rows for log entries: the `Entry` row and its index rows.

Rows are named tuples whose field names are column names. Model instances would more than double the time of an import.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.db import models

from audit.models import (
    FACE_CODE_POINT_OFFSET,
    INVOLVED_FIELD,
    NO_CHARACTER,
    PRIVATE_SUBJECT_TOPIC,
    RECAP_TOPIC,
    ROLL_TOPIC,
    DiceIndex,
    Entry,
    EntryFlag,
    FieldIndex,
    Message,
    SearchIndex,
    make_reader_topic,
    make_topic_field,
)
from audit.payload import EntryPayload, HashedEntry
from audit.search_text import build_search_text, mark_word_starts, normalize_text
from audit.selectors import iter_nested_fields
from rules.engine.event_types import EVENT_TYPES, render_event
from rules.engine.records import Roll

LOG_MODELS: tuple[Any, ...] = (Entry, FieldIndex, SearchIndex, DiceIndex, EntryFlag, Message)
# The maximum of an integer column. An imported log can contain larger numbers.
_MAX_INTEGER = 2**31 - 1


class EntryRow(NamedTuple):
    campaign_id: str
    number: int
    audience: str
    member: int
    action: str
    story: int
    scene: int
    hash: str
    body: str


class FieldIndexRow(NamedTuple):
    campaign_id: str
    number: int
    audience: str
    character: int
    field: str
    value: int | None


class SearchIndexRow(NamedTuple):
    campaign_id: str
    number: int
    audience: str
    words: str
    secret_words: str


class DiceIndexRow(NamedTuple):
    campaign_id: str
    number: int
    audience: str
    character: int
    sides: int
    bystander: int
    faces: str


class EntryFlagRow(NamedTuple):
    campaign_id: str
    number: int
    kind: str
    by: int


class MessageRow(NamedTuple):
    campaign_id: str
    number: int
    audience: str
    member: int
    text: str
    version: int
    amended_head: int | None


type Row = EntryRow | FieldIndexRow | SearchIndexRow | DiceIndexRow | EntryFlagRow | MessageRow
type RowsByModel = dict[type[models.Model], list[Row]]
# Maps (character number, field path) to `FieldIndex.value`.
type _FieldValues = dict[tuple[int, str], int | None]


def build_rows(campaign_id: str, entries: Iterable[HashedEntry], message_text: str = "") -> RowsByModel:
    """`message_text` is for a single new entry. An import stores each message as erased, and then sets its text."""
    rows: RowsByModel = {model: [] for model in LOG_MODELS}
    for entry in entries:
        rows[Entry].append(_build_entry_row(campaign_id, entry))
        rows[FieldIndex] += _iter_field_rows(campaign_id, entry.body)
        rows[SearchIndex].append(build_search_row(campaign_id, entry.body, message_text))
        rows[DiceIndex] += _iter_dice_rows(campaign_id, entry.body)
        rows[EntryFlag] += _iter_flag_rows(campaign_id, entry.body)
        if entry.body.is_message:
            rows[Message].append(build_message_row(campaign_id, entry.body, message_text))
    return rows


def build_message_row(
    campaign_id: str, body: EntryPayload, text: str, version: int = 1, amended_head: int | None = None
) -> MessageRow:
    return MessageRow(campaign_id, body.number, body.audience, body.member, text, version, amended_head)


def get_roll_rank(roll: Roll) -> int:
    """Return a sort key from the worst roll (a botch on many dice) to the best (a success with a high result)."""
    if roll.outcome == "success":
        return min(max(roll.result or 0, 0), _MAX_INTEGER)
    return -1 - len(roll.faces) - (1_000 if roll.outcome == "botch" else 0)


def _build_entry_row(campaign_id: str, entry: HashedEntry) -> EntryRow:
    body = entry.body
    return EntryRow(
        campaign_id=campaign_id,
        number=body.number,
        audience=body.audience,
        member=body.member,
        action=body.action,
        story=body.story,
        scene=body.scene,
        hash=entry.hash,
        body=entry.text,
    )


def _iter_field_rows(campaign_id: str, body: EntryPayload) -> Iterator[FieldIndexRow]:
    for (character, field), value in (_collect_field_values(body) | _collect_topics(body)).items():
        yield FieldIndexRow(campaign_id, body.number, body.audience, character, field, value)


def _is_storable_integer(value: Any) -> bool:
    return type(value) is int and abs(value) <= _MAX_INTEGER


def _collect_field_values(body: EntryPayload) -> _FieldValues:
    """An integer that is added or removed with its parent gets a row too, so that one path has its full history."""
    values: _FieldValues = {(number, INVOLVED_FIELD): None for number in body.involved}
    for change in body.changes:
        new_values = {
            path: None for path, value in iter_nested_fields(change.field, change.before) if _is_storable_integer(value)
        }
        new_values |= {
            path: value for path, value in iter_nested_fields(change.field, change.after) if _is_storable_integer(value)
        }
        new_values[change.field] = change.after if _is_storable_integer(change.after) else None
        for path, value in new_values.items():
            # Charts skip undone entries, so they must also skip the entry that undoes them.
            values[change.character or NO_CHARACTER, path] = None if body.undoes else value
    return values


def _collect_topics(body: EntryPayload) -> _FieldValues:
    topics: _FieldValues = {}
    if body.audience == "private":
        topics |= dict.fromkeys((number, PRIVATE_SUBJECT_TOPIC) for number in _get_subjects(body))
        topics |= dict.fromkeys((NO_CHARACTER, make_reader_topic(number)) for number in body.readers)
    for roll in body.rolls:
        if roll.outcome:
            topics[NO_CHARACTER, make_topic_field(roll.outcome)] = None
            topics.setdefault((roll.character or NO_CHARACTER, ROLL_TOPIC), get_roll_rank(roll))
    for event in body.events:
        event_type = EVENT_TYPES[event.key]
        if event_type.is_major:
            topics[event.cast.get("who", NO_CHARACTER), make_topic_field(event.key)] = None
        if event_type.recap_heading:
            topics[NO_CHARACTER, RECAP_TOPIC] = None
    return topics


def _get_subjects(body: EntryPayload) -> list[int]:
    """Return the characters that act, roll or change, but not one that is only named, such as a request's target."""
    subjects = body.affected_characters | {body.character, *(event.cast.get("who") for event in body.events)}
    return [number for number in body.involved if number in subjects]


def build_search_row(campaign_id: str, body: EntryPayload, message_text: str) -> SearchIndexRow:
    public_sentences: list[str] = []
    secret_sentences: list[str] = []
    for event in body.events:
        (secret_sentences if event.secret else public_sentences).append(render_event(event, lambda _: "\n"))
    words = build_search_text(body, [*public_sentences, message_text] if message_text else public_sentences)
    secret_words = normalize_text("\n".join(secret_sentences))
    return SearchIndexRow(
        campaign_id, body.number, body.audience, mark_word_starts(words), mark_word_starts(secret_words)
    )


def _iter_dice_rows(campaign_id: str, body: EntryPayload) -> Iterator[DiceIndexRow]:
    grouped_faces = defaultdict[tuple[int, int, int], list[int]](list)
    for roll in body.rolls:
        if roll.faces and not roll.typed:
            grouped_faces[roll.character or NO_CHARACTER, roll.sides, body.get_bystander(roll) or NO_CHARACTER] += (
                roll.faces
            )
    for (character, sides, bystander), faces in grouped_faces.items():
        encoded_faces = "".join([chr(FACE_CODE_POINT_OFFSET + face) for face in faces])
        yield DiceIndexRow(campaign_id, body.number, body.audience, character, sides, bystander, encoded_faces)


def _iter_flag_rows(campaign_id: str, body: EntryPayload) -> Iterator[EntryFlagRow]:
    for number in body.undoes:
        yield EntryFlagRow(campaign_id, number, kind=EntryFlag.Kind.UNDONE.value, by=body.number)
    for number in body.reveals:
        yield EntryFlagRow(campaign_id, number, kind=EntryFlag.Kind.REVEALED.value, by=body.number)
