"""Planned scenes, which only a game master reads and writes."""

from functools import partial
from typing import Literal

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import PageQuery, paginate_rows
from campaigns.permissions import get_game_master_or_403
from characters.visibility import Viewer
from journal.models import PlannedScene
from journal.planning import selectors, services
from journal.planning.schemas import PlannedSceneCreate, PlannedSceneUpdate

register_component("PlannedSceneCreate", PlannedSceneCreate)
register_component("PlannedSceneUpdate", PlannedSceneUpdate)


@component("PlannedScene")
class PlannedSceneSchema(ResponseSchema):
    id: str
    version: int
    position: int
    status: Literal["planned", "current", "played"]
    title: str
    notes: str
    characters: list[str]
    pages: list[str]


def _serialize_scene(viewer: Viewer, started_numbers: set[int | None], scene: PlannedScene) -> PlannedSceneSchema:
    is_current = scene.number == viewer.campaign.state.planned_scene
    fields = {
        "status": "current" if is_current else "played" if scene.number in started_numbers else "planned",
        "characters": [character.pk for character in selectors.get_cast(viewer, scene.cast)],
        "pages": [page.pk for page in scene.pages.all()],
    }
    return PlannedSceneSchema.model_validate(vars(scene) | fields)


def _read_scene(viewer: Viewer, scene_id: str) -> PlannedSceneSchema:
    scene = selectors.get_planned_scene_or_404(viewer.member, scene_id)
    return _serialize_scene(viewer, selectors.get_started_numbers(viewer.campaign), scene)


@extend_schema(tags=["Journal"])
class PlannedSceneListView(BaseAPIView):
    @extend_schema(
        operation_id="list_planned_scenes",
        summary="List planned scenes",
        parameters=to_query_parameters(PageQuery),
        responses=Page[PlannedSceneSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """For a game master. In order, including those that were played."""
        viewer = Viewer(get_game_master_or_403(request, campaign_id))
        serialize = partial(_serialize_scene, viewer, selectors.get_started_numbers(viewer.campaign))
        return paginate_rows(self, selectors.get_planned_scenes(viewer.member), serialize)

    @extend_schema(
        operation_id="create_planned_scene",
        summary="Plan a scene",
        request=PlannedSceneCreate,
        responses={201: PlannedSceneSchema},
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        """It goes at the end of the list. The action `start-scene` starts it."""
        viewer = Viewer(get_game_master_or_403(request, campaign_id))
        scene_id = self.create_idempotently(lambda: services.create_planned_scene(viewer.member, self.body).pk)
        return Response(_read_scene(viewer, scene_id), 201)


@extend_schema(tags=["Journal"])
class PlannedSceneDetailView(BaseAPIView):
    @extend_schema(operation_id="get_planned_scene", summary="Read a planned scene", responses=PlannedSceneSchema)
    def get(self, request: Request, campaign_id: str, scene_id: str) -> Response:
        return Response(_read_scene(Viewer(get_game_master_or_403(request, campaign_id)), scene_id))

    @extend_schema(
        operation_id="update_planned_scene",
        summary="Edit or move a planned scene",
        request=PlannedSceneUpdate,
        responses=PlannedSceneSchema,
    )
    def patch(self, request: Request, campaign_id: str, scene_id: str) -> Response:
        viewer = Viewer(get_game_master_or_403(request, campaign_id))
        changes = self.get_patch_data(_read_scene(viewer, scene_id), PlannedSceneUpdate)
        services.update_planned_scene(viewer.member, scene_id, changes)
        return Response(_read_scene(viewer, scene_id))

    @extend_schema(operation_id="delete_planned_scene", summary="Delete a planned scene", responses={204: None})
    def delete(self, request: Request, campaign_id: str, scene_id: str) -> Response:
        services.delete_planned_scene(get_game_master_or_403(request, campaign_id), scene_id)
        return Response(status=204)
