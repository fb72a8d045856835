"""Stories and journal notes."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import PageQuery, paginate_rows
from campaigns.permissions import get_member_or_404
from journal.models import Kind, Part
from journal.selectors import get_journal_note_or_404, get_nonempty_notes
from journal.services import JournalNoteUpdate, update_journal_note
from journal.stories import Story, get_stories

register_component("JournalNotePart", Part)
register_component("JournalNoteKind", Kind)
register_component("JournalNoteUpdate", JournalNoteUpdate)


@component("Story")
class StorySchema(ResponseSchema):
    number: int
    title: str
    ended: bool
    first_scene: int
    last_scene: int


def serialize_story(story: Story) -> StorySchema:
    return StorySchema.model_validate(vars(story) | {"first_scene": story.scenes[0], "last_scene": story.scenes[-1]})


@extend_schema(tags=["Journal"])
class StoryListView(BaseAPIView):
    @extend_schema(
        operation_id="list_stories",
        summary="List stories",
        parameters=to_query_parameters(PageQuery),
        responses=Page[StorySchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        return paginate_rows(self, get_stories(get_member_or_404(request, campaign_id)), serialize_story, key="number")


@component("JournalNote")
class JournalNoteSchema(ResponseSchema):
    part: Part
    number: int
    """The number of the story or scene."""
    kind: Kind
    """A title, the shared notes, or the game master's notes."""
    text: str
    version: int


def _serialize_note(note: Any) -> JournalNoteSchema:
    return JournalNoteSchema.model_validate(note, from_attributes=True)


@extend_schema(tags=["Journal"])
class JournalNoteListView(BaseAPIView):
    @extend_schema(
        operation_id="list_journal_notes",
        summary="Read the journal",
        parameters=to_query_parameters(PageQuery),
        responses=Page[JournalNoteSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """Every saved title and note that you may read."""
        return paginate_rows(
            self, get_nonempty_notes(get_member_or_404(request, campaign_id)), _serialize_note, key="key"
        )


@extend_schema(
    parameters=[
        OpenApiParameter("part", str, "path", enum=Part.values),
        OpenApiParameter("kind", str, "path", enum=Kind.values),
    ],
    tags=["Journal"],
)
class JournalNoteDetailView(BaseAPIView):
    @extend_schema(operation_id="get_journal_note", summary="Read a title or note", responses=JournalNoteSchema)
    def get(self, request: Request, campaign_id: str, part: str, number: int, kind: str) -> Response:
        """A title or note that was never saved is empty, at version 0."""
        return Response(
            _serialize_note(get_journal_note_or_404(get_member_or_404(request, campaign_id), part, number, kind))
        )

    @extend_schema(
        operation_id="update_journal_note",
        summary="Write a title or note",
        request=JournalNoteUpdate,
        responses=JournalNoteSchema,
    )
    def patch(self, request: Request, campaign_id: str, part: str, number: int, kind: str) -> Response:
        """Players may write the shared notes. Only a game master may write the other kinds."""
        member = get_member_or_404(request, campaign_id)
        changes = self.get_patch_data(
            _serialize_note(get_journal_note_or_404(member, part, number, kind)), JournalNoteUpdate
        )
        return Response(_serialize_note(update_journal_note(member, part, number, kind, changes)))
