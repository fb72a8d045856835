"""The recaps of stories and game sessions, and the stars that add entries to them."""

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component
from api.views.base import BaseAPIView, to_query_parameters
from api.views.journal import StorySchema, serialize_story
from api.views.pagination import PageQuery, paginate_rows
from api.views.sessions import SessionSchema, serialize_session
from campaigns.permissions import get_game_master_or_403, get_member_or_404
from characters.visibility import get_viewer_or_404
from journal.models import EditedRecap
from journal.recaps.selectors import Recap, get_recap_or_404
from journal.recaps.services import RecapUpdate, update_recap
from journal.stars import get_visible_stars, set_star
from journal.stories import Story

register_component("RecapUpdate", RecapUpdate)


@component("RecapItem")
class RecapItemSchema(ResponseSchema):
    entry: int
    text: str


class _RecapFields(BaseModel):
    model_config = ResponseSchema.model_config

    sections: dict[str, list[RecapItemSchema]]
    """Generated from the log, and keyed by heading, such as Scenes, Breaks or Best roll."""
    abridged: bool
    """Whether the earliest events were omitted, because there are so many."""
    markdown: str
    """The recap to share: `text` if a game master has edited it, and otherwise `sections`."""
    text: str
    """A game master's edit. Empty if there is none."""
    version: int


@component("Recap")
class StoryRecapSchema(_RecapFields, ResponseSchema):
    story: StorySchema


@component("SessionRecap")
class SessionRecapSchema(_RecapFields, ResponseSchema):
    session: SessionSchema


def _serialize_recap(recap: Recap) -> ResponseSchema:
    fields = {
        "sections": recap.sections,
        "abridged": recap.sources.is_truncated,
        "markdown": recap.markdown,
        "text": recap.edited.text,
        "version": recap.edited.version,
    }
    if isinstance(recap.period, Story):
        return StoryRecapSchema.model_validate(fields | {"story": serialize_story(recap.period)}, from_attributes=True)
    return SessionRecapSchema.model_validate(
        fields | {"session": serialize_session(recap.period)}, from_attributes=True
    )


class _RecapView(BaseAPIView):
    subject: EditedRecap.Subject

    def read_recap(self, campaign_id: str, number: int) -> Response:
        member = get_member_or_404(self.request, campaign_id)
        return Response(_serialize_recap(get_recap_or_404(member, self.subject, number)))

    def write_recap(self, campaign_id: str, number: int) -> Response:
        member = get_game_master_or_403(self.request, campaign_id)
        changes = self.get_patch_data(_serialize_recap(get_recap_or_404(member, self.subject, number)), RecapUpdate)
        return Response(_serialize_recap(update_recap(member, self.subject, number, changes)))


@extend_schema(tags=["Journal"], responses=StoryRecapSchema)
class StoryRecapView(_RecapView):
    subject = EditedRecap.Subject.STORY

    @extend_schema(operation_id="get_recap", summary="Read a story's recap")
    def get(self, request: Request, campaign_id: str, number: int) -> Response:
        """Contains only entries that every member can see, whoever requests it. Undone entries are excluded."""
        return self.read_recap(campaign_id, number)

    @extend_schema(operation_id="update_recap", summary="Edit a story's recap", request=RecapUpdate)
    def patch(self, request: Request, campaign_id: str, number: int) -> Response:
        """For a game master."""
        return self.write_recap(campaign_id, number)


@extend_schema(tags=["Journal"], responses=SessionRecapSchema)
class SessionRecapView(_RecapView):
    subject = EditedRecap.Subject.SESSION

    @extend_schema(operation_id="get_session_recap", summary="Read a game session's recap")
    def get(self, request: Request, campaign_id: str, number: int) -> Response:
        """Contains only entries that every member can see, whoever requests it. Undone entries are excluded."""
        return self.read_recap(campaign_id, number)

    @extend_schema(operation_id="update_session_recap", summary="Edit a game session's recap", request=RecapUpdate)
    def patch(self, request: Request, campaign_id: str, number: int) -> Response:
        """For a game master."""
        return self.write_recap(campaign_id, number)


@component("Star")
class StarSchema(ResponseSchema):
    entry: int
    member: int
    """The number of the member who starred it."""


@extend_schema(tags=["Journal"])
class StarListView(BaseAPIView):
    @extend_schema(
        operation_id="list_stars",
        summary="List starred entries",
        parameters=to_query_parameters(PageQuery),
        responses=Page[StarSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """The stars on entries that you can see, oldest entry first."""
        stars = get_visible_stars(get_viewer_or_404(request, campaign_id))
        rows = [StarSchema(entry=entry, member=member) for entry, member in stars.items()]
        return paginate_rows(self, rows, lambda star: star, key="entry")


@extend_schema(tags=["Journal"])
class StarDetailView(BaseAPIView):
    @extend_schema(operation_id="star_entry", summary="Star an entry", request=None, responses={204: None})
    def put(self, request: Request, campaign_id: str, number: int) -> Response:
        """Any member may. An entry that the whole table sees then goes into its recaps."""
        set_star(get_viewer_or_404(request, campaign_id), number, is_starred=True)
        return Response(status=204)

    @extend_schema(operation_id="unstar_entry", summary="Remove an entry's star", responses={204: None})
    def delete(self, request: Request, campaign_id: str, number: int) -> Response:
        """For the member who starred it, or a game master."""
        set_star(get_viewer_or_404(request, campaign_id), number, is_starred=False)
        return Response(status=204)
