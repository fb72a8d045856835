"""A log entry as JSON, for responses, streams and webhooks. Characters are identified by id, not by number."""

from datetime import datetime
from typing import Any

from api.serializers.base import ResponseSchema
from api.serializers.components import component, register_component
from audit.visibility import LogViewer, VisibleEntry
from rules.engine import records
from rules.engine.records import Audience, Outcome, Term

register_component("Audience", Audience)
register_component("Outcome", Outcome)
register_component("RollTerm", Term)


@component("Roll")
class RollSchema(ResponseSchema):
    name: str
    """The key in an action's `faces` that supplies real dice for this roll."""
    label: str
    character: str | None
    """The id of the character who rolled."""
    sides: int
    faces: list[int]
    """Every die as rolled, removed ones included."""
    typed: bool
    """Whether the faces were entered from real dice."""
    worth: list[int]
    """For each die: 0 if it did nothing, 1 if it counted, 2 if it counted double."""
    removed: list[int]
    """The indexes in `faces` of dice that a rule removed."""
    terms: list[Term]
    result: int | None
    difficulty: int | None
    outcome: Outcome | None
    """Null if the roll has no difficulty or opponent."""
    rule: str
    """The rule's number on the game's rules page."""


@component("FieldChange")
class FieldChangeSchema(ResponseSchema):
    character: str | None
    """Null for the campaign's own state."""
    field: str
    """A dotted path in the sheet."""
    before: Any
    after: Any


@component("Event")
class EventSchema(ResponseSchema):
    """One sentence of an entry's text."""

    kind: str
    """A stable key that does not depend on the wording of `text`."""
    character: str | None
    text: str


@component("Message")
class MessageSchema(ResponseSchema):
    """What a `say` entry says. It is stored outside the hash chain."""

    text: str
    """Markdown. Empty once it is erased."""
    author: int
    """The number of the member who wrote it."""
    character: str | None
    """The id of the character who speaks. Null for a member, the narrator or a hidden NPC."""
    narrator: bool
    to: list[int]
    """The numbers of the members to whom it is whispered."""
    version: int
    edited: bool
    erased: bool


@component("Entry")
class EntrySchema(ResponseSchema):
    """The record of one action, without the data that the viewer may not see."""

    number: int
    action: str
    actor: str
    """The name of the member who acted."""
    token: str | None
    """The name of the token that they used."""
    audience: Audience
    at: datetime
    story: int
    scene: int
    day: int
    character: str | None
    """The acting character's id. Null for an action on the campaign, or a character hidden from the viewer."""
    involved: list[str]
    text: str
    note: str
    message: MessageSchema | None
    events: list[EventSchema]
    rolls: list[RollSchema]
    changes: list[FieldChangeSchema]
    undoes: list[int]
    undone_by: int | None
    reveals: list[int]
    revealed_by: int | None
    hash: str
    """The entry's hash in the log's hash chain."""


def serialize_entry(entry: VisibleEntry) -> EntrySchema:
    payload = entry.body
    get_character_id = entry.viewer.get_character_id
    return EntrySchema(
        number=entry.number,
        action=payload.action,
        actor=payload.actor,
        token=payload.token,
        audience=payload.audience,
        at=payload.at.replace(microsecond=0),
        story=payload.story,
        scene=payload.scene,
        day=payload.day,
        character=get_character_id(payload.character),
        involved=[character_id for character_id in map(get_character_id, payload.involved) if character_id],
        text=entry.text,
        note=payload.note,
        message=_serialize_message(entry),
        events=[
            EventSchema(kind=event.key, character=get_character_id(event.cast.get("who")), text=text)
            for event, text in zip(payload.events, entry.sentences, strict=False)
        ],
        rolls=[_serialize_roll(roll, entry.viewer) for roll in payload.rolls],
        changes=[_serialize_change(change, entry.viewer) for change in payload.changes],
        undoes=payload.undoes,
        undone_by=entry.undone_by,
        reveals=payload.reveals,
        revealed_by=entry.revealed_by,
        hash=entry.hash,
    )


def _serialize_message(entry: VisibleEntry) -> MessageSchema | None:
    if not (message := entry.message):
        return None
    (event,) = entry.body.events
    return MessageSchema(
        text=message.text,
        author=message.member,
        character=entry.viewer.get_character_id(event.cast.get("speaker")),
        narrator=event.facts["narrator"],
        to=event.facts["to"],
        version=message.version,
        edited=message.is_edited,
        erased=message.is_erased,
    )


def _serialize_roll(roll: records.Roll, viewer: LogViewer) -> RollSchema:
    fields = {name: getattr(roll, name) for name in RollSchema.model_fields}
    return RollSchema.model_validate(fields | {"character": viewer.get_character_id(roll.character)})


def _serialize_change(change: records.Change, viewer: LogViewer) -> FieldChangeSchema:
    values = [change.before, change.after]
    match change.character, change.field:
        case None, "turn":
            values = [viewer.get_character_id(number) for number in values]
        case None, "waiting":
            values = [numbers and [viewer.get_character_id(number) for number in numbers] for numbers in values]
        case None, "order":
            values = [
                [slot | {"character": viewer.get_character_id(slot["character"])} for slot in order] for order in values
            ]
    return FieldChangeSchema(
        character=viewer.get_character_id(change.character), field=change.field, before=values[0], after=values[1]
    )
