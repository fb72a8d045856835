"""The action that starts a planned scene."""

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Name
from play.context import DatabaseActionContext
from rules.common.characters import SHOWN
from rules.common.scenes import SCENE_ENDED, EndSceneInput, close_scene
from rules.engine.actions import action
from rules.engine.event_types import EventType

SCENE_STARTED = EventType("scene_started", "Scene {scene} begins: “{title}”.", recap_heading="Scenes", starts_line=True)


class StartSceneInput(EndSceneInput):
    planned_scene: Name
    """Its id."""


@action("start-scene", "Start the scene", scope="campaign", input=StartSceneInput, role="game_master")
def start_scene(context: DatabaseActionContext, params: StartSceneInput) -> None:
    """End the present scene and start a planned one. The table sees its title, and its cast comes into view."""
    scene = context.campaign.planned_scenes.defer("notes").filter(pk=params.planned_scene).first()
    if scene is None:
        raise InvalidInputError.for_field("planned_scene", "There is no such planned scene in this campaign.")
    state = context.state
    if scene.number == state.planned_scene:
        raise ConflictError(f"{scene.title} is already the present scene.")
    cast = context.get_characters_by_number(*scene.cast)
    cast_ids = {character.id for character in cast}
    context.record_event(SCENE_ENDED, scene=state.scene)
    close_scene(context, [character_id for character_id in params.send_away if character_id not in cast_ids])
    state.planned_scene = scene.number
    context.record_event(SCENE_STARTED, scene=state.scene, title=scene.title)
    for character in cast:
        if character.status == "away" or (character.active and character.hidden):
            character.status = "active"
            character.hidden = False
            context.record_event(SHOWN, character)
