"""Queries for notes and portraits."""

from django.db.models import Q, QuerySet

from characters.models import Character, Note, Portrait
from characters.visibility import Viewer
from core.exceptions import NotFoundError
from core.files import FileData
from core.images import IMAGE_CONTENT_TYPE


def _get_readable_kinds(viewer: Viewer, character: Character) -> list[Note.Kind]:
    is_readable = {
        Note.Kind.SHARED: viewer.can_read_sheet(character.number),
        Note.Kind.PRIVATE: viewer.can_read_sheet(character.number) and viewer.can_edit_character(character),
        Note.Kind.GAME_MASTER: viewer.is_game_master,
    }
    return [kind for kind in Note.Kind if is_readable[kind]]


def get_visible_notes(viewer: Viewer) -> QuerySet[Note]:
    """Return the saved notes, on any character, that `viewer` may read."""
    notes = Note.objects.filter(character__campaign=viewer.campaign.pk)
    if viewer.is_game_master:
        return notes
    ids_by_kind: dict[str, list[str]] = {kind: [] for kind in Note.Kind}
    for character in viewer.characters:
        for kind in _get_readable_kinds(viewer, character):
            ids_by_kind[kind].append(character.pk)
    return notes.filter(Q(*(Q(kind=kind, character__in=ids) for kind, ids in ids_by_kind.items()), _connector=Q.OR))


def get_notes(viewer: Viewer, character: Character) -> list[Note]:
    """Return the notes that `viewer` may read. A note that was never saved has empty text and version 0."""
    kinds = _get_readable_kinds(viewer, character)
    saved_notes = {note.kind: note for note in Note.objects.filter(character=character.pk, kind__in=kinds)}
    return [saved_notes.get(kind) or Note(character_id=character.pk, kind=kind.value) for kind in kinds]


def get_note_or_404(viewer: Viewer, character: Character, kind: str) -> Note:
    for note in get_notes(viewer, character):
        if note.kind == kind:
            return note
    raise NotFoundError("There is no such note.")


def get_portrait_file(character: Character) -> FileData[bytes]:
    portrait = Portrait.objects.filter(character=character.pk).first()
    if portrait is None:
        raise NotFoundError(f"{character.name} has no portrait.")
    return FileData(content=bytes(portrait.image), content_type=IMAGE_CONTENT_TYPE, digest=portrait.digest)
