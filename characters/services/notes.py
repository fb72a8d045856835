"""Writes a character's shared, private and game master notes."""

from campaigns.locks import lock_campaign
from characters.models import Character, Note
from characters.permissions import check_can_edit_character
from characters.schemas import NoteEdit
from characters.selectors import get_note_or_404
from characters.visibility import Viewer
from core.exceptions import ConflictError
from core.schemas import validate_input


def write_note(viewer: Viewer, character: Character, kind: str, data: object) -> Note:
    check_can_edit_character(viewer, character)
    edit = validate_input(NoteEdit, data)
    text = edit.text.replace("\r\n", "\n").rstrip()
    with lock_campaign(viewer.campaign):
        note = get_note_or_404(viewer, character, kind)
        if text != note.text:
            if edit.version != note.version:
                raise ConflictError("Someone else saved this note since you opened it.", code="edit_conflict")
            # Saves the search index a query for the character's campaign.
            note.character = character
            note.text = text
            note.version += 1
            note.save()
    return note
