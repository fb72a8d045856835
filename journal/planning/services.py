"""Creating, editing, reordering and deleting planned scenes."""

from django.db.models import F, Max

from campaigns.locks import lock_campaign_as_game_master
from campaigns.models import Campaign, Member
from core.exceptions import ConflictError, InvalidInputError
from core.schemas import validate_input
from journal.models import PlannedScene, WikiPage
from journal.planning.schemas import MAX_PLANNED_SCENES, PlannedSceneCreate, PlannedSceneUpdate
from journal.planning.selectors import find_scene_starts, get_planned_scene_or_404


def create_planned_scene(member: Member, data: object) -> PlannedScene:
    with lock_campaign_as_game_master(member) as campaign:
        member.check_can_play()
        params = validate_input(PlannedSceneCreate, data)
        scene = campaign.planned_scenes.create(
            number=_allocate_number(campaign),
            position=allocate_position(campaign),
            title=params.title,
            notes=params.notes,
            cast=_get_character_numbers(campaign, params.characters),
        )
        scene.pages.set(_get_pages(campaign, params.pages))
    return scene


def update_planned_scene(member: Member, scene_id: str, data: object) -> None:
    with lock_campaign_as_game_master(member) as campaign:
        member.check_can_play()
        scene = get_planned_scene_or_404(member, scene_id)
        params = validate_input(PlannedSceneUpdate, data)
        if params.position:
            _move_scene(scene, min(params.position, campaign.planned_scenes.count()))
        fields = params.model_dump(include={"title", "notes"}, exclude_none=True)
        if params.characters is not None:
            fields["cast"] = _get_character_numbers(campaign, params.characters)
        stored_pages = set(scene.pages.all())
        pages = stored_pages if params.pages is None else _get_pages(campaign, params.pages)
        if pages == stored_pages and all(getattr(scene, name) == value for name, value in fields.items()):
            return
        if params.version not in {None, scene.version}:
            raise ConflictError("Someone else saved this scene since you opened it.", code="edit_conflict")
        vars(scene).update(fields, version=scene.version + 1)
        scene.save()
        scene.pages.set(pages)


def delete_planned_scene(member: Member, scene_id: str) -> None:
    with lock_campaign_as_game_master(member) as campaign:
        member.check_can_play()
        scene = get_planned_scene_or_404(member, scene_id)
        campaign.planned_scenes.filter(position__gt=scene.position).update(position=F("position") - 1)
        scene.delete()


def allocate_position(campaign: Campaign) -> int:
    """Return the position after the last scene's. Raise `ConflictError` if it exceeds MAX_PLANNED_SCENES."""
    if (scene_count := campaign.planned_scenes.count()) >= MAX_PLANNED_SCENES:
        detail = f"A campaign can have at most {MAX_PLANNED_SCENES:,} planned scenes. Delete some that were played."
        raise ConflictError(detail, code="too_many")
    return scene_count + 1


def _allocate_number(campaign: Campaign) -> int:
    """Skip the numbers in the log too, or a new scene would count as played in place of a deleted one."""
    stored = campaign.planned_scenes.aggregate(number=Max("number", default=0))
    logged = find_scene_starts(campaign).aggregate(number=Max("value", default=0))
    return int(max(stored["number"], logged["number"])) + 1


def _move_scene(scene: PlannedScene, position: int) -> None:
    scenes = PlannedScene.objects.filter(campaign=scene.campaign_id)
    displaced = scenes.filter(position__range=sorted([scene.position, position]))
    displaced.update(position=F("position") + (1 if position < scene.position else -1))
    scenes.filter(pk=scene.pk).update(position=position)
    scene.position = position


def _get_character_numbers(campaign: Campaign, character_ids: list[str]) -> list[int]:
    numbers = sorted(campaign.characters.filter(pk__in=character_ids).values_list("number", flat=True))
    if len(numbers) < len(set(character_ids)):
        raise InvalidInputError.for_field("characters", "There is no such character in this campaign.")
    return numbers


def _get_pages(campaign: Campaign, page_ids: list[str]) -> set[WikiPage]:
    pages = set(campaign.wiki_pages.filter(pk__in=page_ids).only("campaign"))
    if len(pages) < len(set(page_ids)):
        raise InvalidInputError.for_field("pages", "There is no such wiki page in this campaign.")
    return pages
