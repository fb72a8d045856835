"""Queries for planned scenes, which only a game master may read."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Prefetch, QuerySet

from audit.models import NO_CHARACTER, FieldIndex, LogQuerySet
from campaigns.models import Campaign, Member
from characters.models import Character
from characters.visibility import Viewer
from core.exceptions import NotFoundError
from journal.cache import cache_per_unlogged_revision
from journal.models import PlannedScene, WikiPage


class SceneOutline(NamedTuple):
    """A planned scene without its notes and pages."""

    id: str
    number: int
    position: int
    title: str
    cast: list[int]


@dataclass(frozen=True)
class ScenePlan:
    current: SceneOutline | None
    upcoming: list[SceneOutline]
    played: list[SceneOutline]

    @property
    def waiting_numbers(self) -> set[int]:
        """The characters who are cast in an upcoming scene and not in the current one."""
        numbers = {number for scene in self.upcoming for number in scene.cast}
        return numbers.difference(self.current.cast if self.current else ())


def get_planned_scenes(member: Member) -> QuerySet[PlannedScene]:
    member.check_game_master()
    pages = Prefetch("pages", WikiPage.objects.only("campaign", "title").order_by("name"))
    return PlannedScene.objects.filter(campaign=member.campaign_id).order_by("position").prefetch_related(pages)


def get_planned_scene_or_404(member: Member, scene_id: str) -> PlannedScene:
    try:
        return get_planned_scenes(member).get(pk=scene_id)
    except PlannedScene.DoesNotExist:
        raise NotFoundError("There is no such planned scene.") from None


def get_scene_plan(member: Member) -> ScenePlan:
    """Return the planned scenes by status, in order. It is empty unless `member` is a game master."""
    campaign = member.campaign
    if not member.is_game_master or not (outlines := _get_outlines(campaign)):
        return ScenePlan(None, [], [])
    current = next((scene for scene in outlines if scene.number == campaign.state.planned_scene), None)
    others = [scene for scene in outlines if scene is not current]
    started_numbers = get_started_numbers(campaign)
    return ScenePlan(
        current,
        upcoming=[scene for scene in others if scene.number not in started_numbers],
        played=[scene for scene in others if scene.number in started_numbers],
    )


def get_current_scene(member: Member, plan: ScenePlan) -> PlannedScene | None:
    return get_planned_scenes(member).filter(pk=plan.current.id).first() if plan.current else None


def get_started_numbers(campaign: Campaign) -> set[int | None]:
    return set(find_scene_starts(campaign).exclude_undone(campaign.pk).values_list("value", flat=True))


def find_scene_starts(campaign: Campaign) -> LogQuerySet[FieldIndex]:
    """Return an index row for each start of a planned scene, undone or not. Its `value` is the scene's number."""
    return FieldIndex.objects.filter(
        campaign=campaign.pk, character=NO_CHARACTER, field="planned_scene", value__isnull=False
    )


def get_cast(viewer: Viewer, numbers: list[int]) -> list[Character]:
    return [viewer.identities[number] for number in numbers if viewer.can_see_character(number)]


def get_npcs_to_send_away(viewer: Viewer) -> list[Character]:
    """Return the active NPCs in the cast of the current scene."""
    current_number = viewer.campaign.state.planned_scene
    if not (viewer.is_game_master and current_number):
        return []
    numbers = next((scene.cast for scene in _get_outlines(viewer.campaign) if scene.number == current_number), [])
    return [character for character in get_cast(viewer, numbers) if character.npc and character.active]


@cache_per_unlogged_revision
def _get_outlines(campaign: Campaign) -> list[SceneOutline]:
    rows = campaign.planned_scenes.order_by("position").values_list(*SceneOutline._fields)
    return [SceneOutline(*row) for row in rows]
