from drf_spectacular.utils import extend_schema
from pydantic import ConfigDict
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Token
from api.authentication import require_unrestricted_token
from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import PageQuery, paginate_rows
from campaigns.models import Member, Role
from campaigns.permissions import get_game_master_or_403, get_member_or_404
from campaigns.selectors import get_memberships
from campaigns.services.campaigns import (
    CampaignCreate,
    check_can_delete_campaign,
    create_campaign_from_input,
)
from core.schemas import Name, Schema
from play.services.campaigns import delete_campaign
from play.services.settings import CampaignUpdate, update_campaign

register_component("Role", Role)
register_component("CampaignCreate", CampaignCreate)
register_component("CampaignUpdate", CampaignUpdate)


@component("Campaign")
class CampaignSchema(ResponseSchema):
    """Any other field is one of the game's options."""

    model_config = ConfigDict(extra="allow")

    id: str
    name: str
    system: str
    realistic_rules: list[str] = []
    players_type_dice: bool
    archived: bool
    story: int
    scene: int
    day: int
    head: int
    """The number of the last log entry."""
    head_hash: str
    member: int
    """Your member number in this campaign."""
    role: Role
    """Your role in this campaign."""


def serialize_campaign(member: Member) -> CampaignSchema:
    campaign = member.campaign
    return CampaignSchema(
        id=campaign.pk,
        name=campaign.name,
        system=campaign.system,
        players_type_dice=campaign.players_type_dice,
        archived=campaign.archived,
        story=campaign.state.story,
        scene=campaign.state.scene,
        day=campaign.state.day,
        head=campaign.head,
        head_hash=campaign.head_hash,
        member=member.number,
        role=Role(member.role),
        **campaign.options.model_dump(mode="json"),
    )


@extend_schema(tags=["Campaigns"])
class CampaignListView(BaseAPIView):
    @extend_schema(
        operation_id="list_campaigns",
        summary="List your campaigns",
        parameters=to_query_parameters(PageQuery),
        responses=Page[CampaignSchema],
    )
    def get(self, request: Request) -> Response:
        token = request.auth if isinstance(request.auth, Token) else None
        return paginate_rows(
            self, get_memberships(self.user.pk, token).order_by("pk"), serialize_campaign, key="campaign_id"
        )

    @extend_schema(
        operation_id="create_campaign",
        summary="Create a campaign",
        request=CampaignCreate,
        responses={201: CampaignSchema},
    )
    def post(self, request: Request) -> Response:
        """You become its game master."""
        require_unrestricted_token(request, "create a campaign")
        body = self.body
        campaign_id = self.create_idempotently(lambda: create_campaign_from_input(self.user, body).campaign_id)
        return Response(serialize_campaign(get_member_or_404(request, campaign_id)), 201)


class CampaignDeleteQuery(Schema):
    name: Name
    """The campaign's name, as confirmation."""


@extend_schema(tags=["Campaigns"])
class CampaignDetailView(BaseAPIView):
    @extend_schema(operation_id="get_campaign", summary="Read a campaign", responses=CampaignSchema)
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(serialize_campaign(get_member_or_404(request, campaign_id)))

    @extend_schema(
        operation_id="update_campaign",
        summary="Change or archive a campaign",
        request=CampaignUpdate,
        responses=CampaignSchema,
    )
    def patch(self, request: Request, campaign_id: str) -> Response:
        """Only actions change `story`, `scene` and `day`. Changing `realistic_rules` after the first roll is a 409."""
        member = get_game_master_or_403(request, campaign_id)
        changes = self.get_patch_data(serialize_campaign(member), CampaignUpdate)
        member.campaign = update_campaign(member, changes)
        return Response(serialize_campaign(member))

    @extend_schema(
        operation_id="delete_campaign",
        summary="Delete a campaign",
        parameters=to_query_parameters(CampaignDeleteQuery),
        responses={204: None},
    )
    def delete(self, request: Request, campaign_id: str) -> Response:
        """Permanently deletes its characters and its log too."""
        member = get_game_master_or_403(request, campaign_id)
        check_can_delete_campaign(member, self.validate_query(CampaignDeleteQuery).name)
        delete_campaign(member.campaign)
        return Response(status=204)
