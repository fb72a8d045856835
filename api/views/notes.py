from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component
from api.views.base import BaseAPIView
from characters import models
from characters.schemas import NoteEdit
from characters.selectors import get_note_or_404, get_notes
from characters.services.notes import write_note
from characters.visibility import get_viewer_and_character_or_404

register_component("NoteKind", models.Note.Kind)
register_component("NoteUpdate", NoteEdit)


@component("Note")
class NoteSchema(ResponseSchema):
    kind: models.Note.Kind
    """Every member can read `shared`, and the character's player `private` too. A game master can read all three."""
    text: str
    version: int


def serialize_note(note: models.Note) -> NoteSchema:
    return NoteSchema(kind=models.Note.Kind(note.kind), text=note.text, version=note.version)


@extend_schema(tags=["Notes"])
class NoteListView(BaseAPIView):
    @extend_schema(operation_id="list_notes", summary="List a character's notes", responses=Page[NoteSchema])
    def get(self, request: Request, character_id: str) -> Response:
        """The notes that you may read. A note that was never saved is empty, at version 0."""
        notes = get_notes(*get_viewer_and_character_or_404(request, character_id))
        return Response(Page(next=None, results=[serialize_note(note) for note in notes]))


@extend_schema(tags=["Notes"])
class NoteDetailView(BaseAPIView):
    @extend_schema(operation_id="get_note", summary="Read a note", responses=NoteSchema)
    def get(self, request: Request, character_id: str, kind: str) -> Response:
        return Response(serialize_note(get_note_or_404(*get_viewer_and_character_or_404(request, character_id), kind)))

    @extend_schema(operation_id="update_note", summary="Write a note", request=NoteEdit, responses=NoteSchema)
    def patch(self, request: Request, character_id: str, kind: str) -> Response:
        """Responds with 409 if the note has been saved since `version`."""
        viewer, character = get_viewer_and_character_or_404(request, character_id)
        changes = self.get_patch_data(serialize_note(get_note_or_404(viewer, character, kind)), NoteEdit)
        return Response(serialize_note(write_note(viewer, character, kind, changes)))
