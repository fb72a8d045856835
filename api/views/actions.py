"""The views that run any action, evaluate any question, and list a campaign's actions."""

from typing import Literal

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component
from api.serializers.entries import serialize_entry
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import PageQuery, paginate_rows
from campaigns.models import Member
from campaigns.permissions import get_member_or_404
from characters.visibility import get_viewer_and_character_or_404
from play.actions import get_actions
from play.services.actions import get_action_entry, run_action
from play.services.questions import ask_question
from rules.engine.actions import ActorRole

register_component("ActorRole", ActorRole)


class ActionView(BaseAPIView):
    def post(self, request: Request, action: str, campaign_id: str = "", character_id: str | None = None) -> Response:
        member = _get_member_or_404(request, campaign_id, character_id)
        number = run_action(member, action, self.body, character_id=character_id, idempotency_key=self.idempotency_key)
        return Response(serialize_entry(get_action_entry(member, number)), 201)


class QuestionView(BaseAPIView):
    def get(self, request: Request, question: str, campaign_id: str = "", character_id: str | None = None) -> Response:
        member = _get_member_or_404(request, campaign_id, character_id)
        return Response(ask_question(member, question, self.query_params, character_id=character_id))


def _get_member_or_404(request: Request, campaign_id: str, character_id: str | None) -> Member:
    # Use the viewer, so that a hidden character gives 404 before any validation or permission error.
    return (
        get_viewer_and_character_or_404(request, character_id)[0].member
        if character_id
        else get_member_or_404(request, campaign_id)
    )


@component("Action")
class ActionSchema(ResponseSchema):
    name: str
    label: str
    description: str
    on: Literal["character", "campaign"] = Field(validation_alias="scope")
    who: ActorRole = Field(validation_alias="role")
    plain: bool = Field(validation_alias="allows_blind")
    """Whether it is a plain roll, which may be made blind."""


@extend_schema(tags=["Actions"])
class ActionListView(BaseAPIView):
    @extend_schema(
        operation_id="list_actions",
        summary="List a campaign's actions",
        parameters=to_query_parameters(PageQuery),
        responses=Page[ActionSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """The actions of the campaign's game, except those whose optional rule is disabled."""
        campaign = get_member_or_404(request, campaign_id).campaign
        actions = [action for action in get_actions(campaign.game).values() if action.is_enabled(campaign.options)]
        return paginate_rows(self, actions, ActionSchema.from_object, key="name")
