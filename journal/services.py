"""Saving journal notes."""

from typing import Annotated

from pydantic import Field

from campaigns.locks import lock_campaign
from campaigns.models import Member
from core.exceptions import ConflictError
from core.schemas import Label, LongText, Schema, validate_input
from journal.models import JournalNote, Kind
from journal.permissions import check_can_edit_note
from journal.selectors import get_journal_note_or_404


class JournalNoteUpdate(Schema):
    text: LongText
    """Markdown, or one plain line for a title. Empty text erases it."""
    version: Annotated[int, Field(ge=0)]
    """Its `version` when it was read. The edit is refused if someone has saved it since."""


class _TitleUpdate(JournalNoteUpdate):
    text: Label


def update_journal_note(member: Member, part: str, number: int, kind: str, data: object) -> JournalNote:
    with lock_campaign(member.campaign):
        note = get_journal_note_or_404(member, part, number, kind)
        check_can_edit_note(member, kind)
        update = validate_input(_TitleUpdate if kind == Kind.TITLE else JournalNoteUpdate, data)
        text = update.text.replace("\r\n", "\n").rstrip()
        if text != note.text:
            if update.version != note.version:
                raise ConflictError("Someone else saved this since you opened it.", code="edit_conflict")
            note.text = text
            note.version += 1
            note.save()
    return note
