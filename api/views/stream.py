"""The log as server-sent events."""

from collections.abc import Collection
from typing import Literal

from django.db.models import Exists, QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import ConfigDict
from rest_framework.request import Request

from accounts.models import Token, UserSession
from api.serializers.base import ResponseSchema
from api.serializers.components import component
from api.serializers.entries import serialize_entry
from api.views.base import BaseAPIView, to_query_parameters
from audit.search import NonNegativeInt32
from audit.visibility import take_entry_batch
from campaigns.models import Member
from campaigns.permissions import get_member_or_404
from campaigns.selectors import get_memberships
from characters.visibility import Viewer
from core.exceptions import InvalidInputError
from core.schemas import Schema, validate_input
from play.realtime.sse import Feed, create_stream_response, format_event

ENTRY_BATCH_SIZE = 200


class EntryFeed(Feed):
    def __init__(self, member: Member, session_key: str | None, cursor: int) -> None:
        self.campaigns: Collection[str] = [member.campaign_id]
        self.has_more = False
        self._user_id = member.user_id
        self._token = member.token
        self._session_key = session_key
        self._cursor = cursor

    def read(self) -> str | None:
        """Return the events after the cursor, or None if the membership, token or session has ended."""
        memberships = get_memberships(self._user_id).filter(
            Exists(self._get_credential_queryset()), campaign__in=self.campaigns
        )
        if not (member := memberships.first()):
            return None
        member.token = self._token
        head = member.campaign.head
        if self._cursor >= head:
            is_past_head = self._cursor > head
            self._cursor = head
            self.has_more = False
            return format_event(f'{{"head": {head}}}', id=head, name="reset") if is_past_head else ""
        viewer = Viewer(member)
        candidates = viewer.read_entries(
            viewer.get_entries().filter(number__gt=self._cursor).order_by("number")[:ENTRY_BATCH_SIZE]
        )
        entries = take_entry_batch(candidates)
        self.has_more = len(candidates) == ENTRY_BATCH_SIZE or len(entries) < len(candidates)
        self._cursor = entries[-1].number if self.has_more else head
        return "".join(format_event(serialize_entry(entry).model_dump_json(), id=entry.number) for entry in entries)

    def _get_credential_queryset(self) -> QuerySet[Token] | QuerySet[UserSession]:
        if self._token:
            return Token.objects.filter_usable().filter(pk=self._token.pk)
        return UserSession.objects.filter(pk=self._session_key, expire_date__gt=timezone.now())


@component("ServerSentEvent")
class ServerSentEventSchema(ResponseSchema):
    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    id: str
    event: Literal["message", "reset"] = "message"
    data: str
    """An `Entry` as JSON, or for a reset, `{"head": NUMBER}`."""


class StreamQuery(Schema):
    after: NonNegativeInt32 | None = None
    """Start after this entry, unless the Last-Event-ID header names another."""


@extend_schema(tags=["Log"])
class EntryStreamView(BaseAPIView):
    http_method_names = ["get"]

    @extend_schema(
        operation_id="stream_entries",
        summary="Follow the log",
        parameters=[
            *to_query_parameters(StreamQuery),
            OpenApiParameter("Last-Event-ID", int, "header", description="Resume after this entry number."),
        ],
        responses={(200, "text/event-stream"): ServerSentEventSchema},
    )
    def get(self, request: Request, campaign_id: str) -> StreamingHttpResponse:
        """Server-sent events, one for each entry that you may see, with its number as `id`. By default, from now.

        An event named `reset` means that the log ends before your last id, as after a restore: read the campaign again.
        The stream closes when your token, session or membership ends.
        """
        member = get_member_or_404(request, campaign_id)
        if member.viewed_by:
            raise InvalidInputError.for_field(
                "as", "The stream does not support the `as` parameter. Use it on the log endpoint instead."
            )
        last_event_id = request.headers.get("Last-Event-ID")
        after = (
            validate_input(StreamQuery, {"after": last_event_id}) if last_event_id else self.validate_query(StreamQuery)
        ).after
        cursor = member.campaign.head if after is None else after
        return create_stream_response(request, EntryFeed(member, request.session.session_key, cursor))
