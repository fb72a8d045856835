from functools import partial, reduce
from operator import or_
from typing import Any

from drf_spectacular.utils import extend_schema
from pydantic import SkipValidation
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component, to_pascal_case
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import PageQuery, paginate_rows
from campaigns.permissions import get_member_or_404
from characters import models
from characters.schemas import CharacterSearchQuery
from characters.visibility import Viewer, get_viewer_and_character_or_404, get_viewer_or_404
from core.exceptions import ConflictError
from play.services.actions import get_action_entry, run_action
from rules.common.characters import EditCharacterInput
from rules.engine.sheets import Status
from rules.registry import GAMES

AnySheet: Any = reduce(or_, (game.sheet for game in GAMES.values()))

register_component("CharacterStatus", Status)
register_component("CharacterUpdate", EditCharacterInput)
for game in GAMES.values():
    register_component(f"{to_pascal_case(game.key)}Sheet", game.sheet)


@component("Character")
class CharacterSchema(ResponseSchema):
    id: str
    campaign: str
    name: str
    npc: bool
    hidden: bool
    status: Status
    player: int | None
    """The number of the member who plays it."""
    version: int | None
    """The number of the last entry that changed it. Null when `sheet` is null."""
    sheet: SkipValidation[AnySheet | None]
    """Null for an NPC, unless you are a game master."""


def serialize_character(viewer: Viewer, character: models.Character) -> CharacterSchema:
    sheet_fields = {"version": character.version, "sheet": character.sheet}
    visible_fields = sheet_fields if viewer.can_read_sheet(character.number) else dict.fromkeys(sheet_fields)
    return CharacterSchema.model_validate(vars(character) | visible_fields | {"campaign": character.campaign_id})


class CharacterListQuery(PageQuery, CharacterSearchQuery):
    pass


@extend_schema(tags=["Characters"])
class CharacterListView(BaseAPIView):
    action_name = "create-character"

    @extend_schema(
        operation_id="list_characters",
        summary="List characters",
        parameters=to_query_parameters(CharacterListQuery),
        responses=Page[CharacterSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        viewer = get_viewer_or_404(request, campaign_id)
        query = self.validate_query(CharacterListQuery)
        return paginate_rows(
            self, viewer.search_characters(query.q), partial(serialize_character, viewer), page_query=query
        )

    @extend_schema(operation_id="create_character", summary="Create a character", responses={201: CharacterSchema})
    def post(self, request: Request, campaign_id: str) -> Response:
        """You play it, unless it is an NPC. `sheet` may be partial. With several `copies`, the first is returned."""
        member = get_member_or_404(request, campaign_id)
        entry = get_action_entry(
            member, run_action(member, self.action_name, self.body, idempotency_key=self.idempotency_key)
        )
        viewer = Viewer(member)
        return Response(serialize_character(viewer, viewer.identities[entry.body.involved[0]]), 201)


@extend_schema(tags=["Characters"])
class CharacterDetailView(BaseAPIView):
    @extend_schema(operation_id="get_character", summary="Read a character", responses=CharacterSchema)
    def get(self, request: Request, character_id: str) -> Response:
        return Response(serialize_character(*get_viewer_and_character_or_404(request, character_id)))

    @extend_schema(
        operation_id="update_character",
        summary="Edit a character",
        request=EditCharacterInput,
        responses=CharacterSchema,
    )
    def patch(self, request: Request, character_id: str) -> Response:
        """Responds with 400 for a field that only actions change, and 409 for one that has changed since `version`."""
        viewer, character = get_viewer_and_character_or_404(request, character_id)
        changes = self.get_patch_data(serialize_character(viewer, character), EditCharacterInput)
        try:
            run_action(viewer.member, "edit-character", changes, character_id=character_id)
        except ConflictError as error:
            if error.code != "unchanged":
                raise
        return self.get(request, character_id)
