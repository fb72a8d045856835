from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.authentication import require_unrestricted_token
from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import PageQuery, paginate_rows
from campaigns import models
from campaigns.permissions import get_game_master_or_403, get_member_or_404
from campaigns.selectors import get_member_by_number_or_404
from play.services.members import RoleUpdate, change_role, leave_campaign, readmit_member, remove_member

register_component("MemberUpdate", RoleUpdate)


@component("Member")
class MemberSchema(ResponseSchema):
    number: int
    name: str
    role: models.Role
    removed: bool
    """Whether the member left or was removed. Such members are listed only for a game master."""
    has_account: bool
    """False for an imported member whose invite has not been accepted yet."""


def _serialize_member(member: models.Member) -> MemberSchema:
    return MemberSchema.model_validate(vars(member) | {"has_account": member.user_id is not None})


@extend_schema(tags=["Members"])
class MemberListView(BaseAPIView):
    @extend_schema(
        operation_id="list_members",
        summary="List members",
        parameters=to_query_parameters(PageQuery),
        responses=Page[MemberSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        requester = get_member_or_404(request, campaign_id)
        members = requester.campaign.members.order_by("number")
        return paginate_rows(
            self,
            members if requester.is_game_master else members.filter(removed=False),
            _serialize_member,
            key="number",
        )


@extend_schema(tags=["Members"])
class MemberDetailView(BaseAPIView):
    @extend_schema(
        operation_id="update_member", summary="Change a member's role", request=RoleUpdate, responses=MemberSchema
    )
    def patch(self, request: Request, campaign_id: str, number: int) -> Response:
        return Response(_serialize_member(change_role(get_game_master_or_403(request, campaign_id), number, self.body)))

    @extend_schema(operation_id="remove_member", summary="Remove a member, or leave", responses={204: None})
    def delete(self, request: Request, campaign_id: str, number: int) -> Response:
        """Their streams close and their tokens lose access immediately. Their characters and entries are kept."""
        requester = get_member_or_404(request, campaign_id)
        if number == requester.number:
            require_unrestricted_token(request, "leave a campaign")
            leave_campaign(requester)
        else:
            remove_member(requester, number)
        return Response(status=204)


@extend_schema(tags=["Members"])
class MemberReadmitView(BaseAPIView):
    @extend_schema(
        operation_id="readmit_member", summary="Re-admit a removed member", request=None, responses=MemberSchema
    )
    def post(self, request: Request, campaign_id: str, number: int) -> Response:
        requester = get_game_master_or_403(request, campaign_id)
        self.create_idempotently(lambda: str(readmit_member(requester, number).number))
        return Response(_serialize_member(get_member_by_number_or_404(requester.campaign, number)))
