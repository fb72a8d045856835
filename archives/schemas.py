"""The files and records of a campaign archive. Old archives must always import, so a change needs a new `VERSION`."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from campaigns.models import Role
from characters.models import Note
from core.schemas import Json, LongText, Name, Schema
from journal.models import JournalNote
from rules.engine.sheets import CampaignState, IdentityFields

FORMAT = "brink-campaign"
VERSION = 2

MANIFEST_FILE = "manifest.json"
MEMBERS_FILE = "members.jsonl"
CHARACTERS_FILE = "characters.jsonl"
NOTES_FILE = "notes.jsonl"
JOURNAL_FILE = "journal.jsonl"
LOG_FILE = "log.jsonl"

MAX_INTEGER = 2**31 - 1
Number = Annotated[int, Field(ge=1, lt=MAX_INTEGER)]
Count = Annotated[int, Field(ge=0, lt=MAX_INTEGER)]


def get_portrait_path(character_number: int) -> str:
    return f"portraits/{character_number}.webp"


class Manifest(Schema):
    format: Literal["brink-campaign"] = "brink-campaign"
    version: Literal[1, 2] = 2
    name: Name
    system: Name
    options: Json
    players_type_dice: bool
    archived: bool
    stage: CampaignState
    head: Count
    head_hash: str
    exported_by: Number
    """The number of the member that the importing user becomes."""
    sha256: dict[str, str]
    """The digest of each other file by name, except the log, which its hash chain protects."""


class ArchivedMember(Schema):
    number: Number
    name: Annotated[Name, StringConstraints(max_length=60)]
    role: Role
    removed: bool


class ArchivedCharacter(IdentityFields):
    number: Number
    sheet: Json


class ArchivedNote(Schema):
    character: Number
    kind: Note.Kind
    text: LongText


class ArchivedJournalNote(Schema):
    part: JournalNote.Part
    number: Number
    kind: JournalNote.Kind
    text: LongText
