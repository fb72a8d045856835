from datetime import datetime
from functools import partial

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.authentication import require_unrestricted_token
from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component
from api.views.base import BaseAPIView, to_query_parameters
from api.views.campaigns import CampaignSchema, serialize_campaign
from api.views.pagination import PageQuery, paginate_rows
from campaigns import models
from campaigns.permissions import get_game_master_or_403, get_member_or_404
from campaigns.selectors import get_open_invite_or_404, get_open_invites
from campaigns.services.invites import InviteCreate, create_invite, revoke_invite
from core.urlutils import build_absolute_url
from play.services.invites import accept_invite

register_component("InviteCreate", InviteCreate)


@component("Invite")
class InviteSchema(ResponseSchema):
    id: int
    code: str
    url: str
    """The URL of the page on which a person joins, with or without an account."""
    role: models.Role
    seat: int | None
    expires_at: datetime
    uses: int


def _serialize_invite(request: Request, invite: models.Invite) -> InviteSchema:
    url = build_absolute_url(invite.get_absolute_url(), request)
    return InviteSchema.model_validate(vars(invite) | {"url": url, "seat": invite.seat and invite.seat.number})


@extend_schema(tags=["Invites"])
class InviteListView(BaseAPIView):
    @extend_schema(
        operation_id="list_invites",
        summary="List open invites",
        parameters=to_query_parameters(PageQuery),
        responses=Page[InviteSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        return paginate_rows(
            self, get_open_invites(get_member_or_404(request, campaign_id)), partial(_serialize_invite, request)
        )

    @extend_schema(
        operation_id="create_invite", summary="Create an invite", request=InviteCreate, responses={201: InviteSchema}
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        member = get_game_master_or_403(request, campaign_id)
        body = self.body
        invite_id = self.create_idempotently(lambda: str(create_invite(member, body).pk))
        return Response(_serialize_invite(request, get_open_invite_or_404(member, int(invite_id))), 201)


@extend_schema(tags=["Invites"])
class InviteDetailView(BaseAPIView):
    @extend_schema(operation_id="revoke_invite", summary="Revoke an invite", responses={204: None})
    def delete(self, request: Request, campaign_id: str, invite_id: int) -> Response:
        revoke_invite(get_member_or_404(request, campaign_id), invite_id)
        return Response(status=204)


@extend_schema(tags=["Invites"])
class InviteAcceptView(BaseAPIView):
    @extend_schema(operation_id="accept_invite", summary="Accept an invite", request=None, responses=CampaignSchema)
    def post(self, request: Request, code: str) -> Response:
        """An existing member keeps their role."""
        require_unrestricted_token(request, "join a campaign")
        campaign_id = self.create_idempotently(lambda: accept_invite(self.user, code).campaign_id)
        return Response(serialize_campaign(get_member_or_404(request, campaign_id)))
