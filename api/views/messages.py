from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import ResponseSchema
from api.serializers.components import component, register_component
from api.serializers.entries import EntrySchema, serialize_entry
from api.views.base import BaseAPIView
from campaigns.models import Member
from campaigns.permissions import get_member_or_404
from characters.visibility import get_viewer_or_404
from play.selectors.messages import count_unread_messages, get_message_or_404
from play.services.messages import MessageUpdate, ReadMarkerUpdate, erase_message, update_message, update_read_marker

register_component("MessageUpdate", MessageUpdate)
register_component("ReadMarkerUpdate", ReadMarkerUpdate)


@extend_schema(tags=["Log"])
class MessageDetailView(BaseAPIView):
    @extend_schema(operation_id="get_message", summary="Read a message", responses=EntrySchema)
    def get(self, request: Request, campaign_id: str, number: int) -> Response:
        entry, _ = get_message_or_404(get_viewer_or_404(request, campaign_id), number)
        return Response(serialize_entry(entry))

    @extend_schema(
        operation_id="update_message", summary="Correct a message", request=MessageUpdate, responses=EntrySchema
    )
    def patch(self, request: Request, campaign_id: str, number: int) -> Response:
        """Only its author can. The former text is not kept."""
        return Response(serialize_entry(update_message(get_member_or_404(request, campaign_id), number, self.body)))

    @extend_schema(operation_id="erase_message", summary="Erase a message", responses={204: None})
    def delete(self, request: Request, campaign_id: str, number: int) -> Response:
        """Its author or a game master can. The entry stays in the log without its text."""
        erase_message(get_member_or_404(request, campaign_id), number)
        return Response(status=204)


@component("ReadMarker")
class ReadMarkerSchema(ResponseSchema):
    last_read_entry: int
    unread: int
    """The number of later messages by other members that you may see."""


def _serialize_read_marker(member: Member) -> ReadMarkerSchema:
    return ReadMarkerSchema(last_read_entry=member.last_read_entry, unread=count_unread_messages(member))


@extend_schema(tags=["Log"])
class ReadMarkerView(BaseAPIView):
    @extend_schema(operation_id="get_read_marker", summary="Count your unread messages", responses=ReadMarkerSchema)
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(_serialize_read_marker(get_member_or_404(request, campaign_id)))

    @extend_schema(
        operation_id="update_read_marker",
        summary="Mark messages as read",
        request=ReadMarkerUpdate,
        responses=ReadMarkerSchema,
    )
    def patch(self, request: Request, campaign_id: str) -> Response:
        member = get_member_or_404(request, campaign_id)
        update_read_marker(member, self.body)
        return Response(_serialize_read_marker(member))
