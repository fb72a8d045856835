"""Game sessions."""

import datetime

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import PageQuery, paginate_rows
from campaigns.models import Member
from campaigns.permissions import get_game_master_or_403, get_member_or_404
from journal.sessions.schemas import SessionUpdate
from journal.sessions.selectors import Session, get_attendee_numbers, get_session_or_404, get_sessions
from journal.sessions.services import update_session

register_component("GameSessionUpdate", SessionUpdate)


@component("GameSession")
class SessionSchema(ResponseSchema):
    number: int
    version: int
    title: str
    date: datetime.date
    attendees: list[int]
    """Member numbers."""
    ended: bool
    first_entry: int
    last_entry: int


def serialize_session(session: Session) -> SessionSchema:
    fields = {"attendees": get_attendee_numbers(session), "ended": session.ended, "last_entry": session.entries[-1]}
    return SessionSchema.model_validate(vars(session.details) | fields)


def _read_session(member: Member, number: int) -> SessionSchema:
    return serialize_session(get_session_or_404(get_sessions(member.campaign), number))


@extend_schema(tags=["Journal"])
class SessionListView(BaseAPIView):
    @extend_schema(
        operation_id="list_sessions",
        summary="List game sessions",
        parameters=to_query_parameters(PageQuery),
        responses=Page[SessionSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """Oldest first. The actions `start-session` and `end-session` create them."""
        sessions = get_sessions(get_member_or_404(request, campaign_id).campaign)
        return paginate_rows(self, sessions, serialize_session, key="number")


@extend_schema(tags=["Journal"])
class SessionDetailView(BaseAPIView):
    @extend_schema(operation_id="get_session", summary="Read a game session", responses=SessionSchema)
    def get(self, request: Request, campaign_id: str, number: int) -> Response:
        return Response(_read_session(get_member_or_404(request, campaign_id), number))

    @extend_schema(
        operation_id="update_session", summary="Edit a game session", request=SessionUpdate, responses=SessionSchema
    )
    def patch(self, request: Request, campaign_id: str, number: int) -> Response:
        """For a game master."""
        member = get_game_master_or_403(request, campaign_id)
        update_session(member, number, self.get_patch_data(_read_session(member, number), SessionUpdate))
        return Response(_read_session(member, number))
