"""Actions that end scenes and stories."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from core.exceptions import InvalidInputError
from core.schemas import CharacterId
from rules.common.turns import close_conflict
from rules.engine.actions import ActionInput, action
from rules.engine.context import ActionContext
from rules.engine.event_types import EventType

SCENE_ENDED = EventType("scene_ended", "Scene {scene} ends.")
STORY_ENDED = EventType("story_ended", "Story {story} ends.", is_major=True)
SENT_AWAY = EventType("sent_away", "{who} leaves the scene.", public=True)

MAX_CAST_SIZE = 200


class EndSceneInput(ActionInput):
    send_away: Annotated[list[CharacterId], Field(max_length=MAX_CAST_SIZE)] = []
    """NPCs whose status becomes `away` as the scene ends."""


@action("end-scene", "End the scene", scope="campaign", input=EndSceneInput, role="game_master")
def end_scene(context: ActionContext[Any, Any], params: EndSceneInput) -> None:
    """End this scene and open the next."""
    context.record_event(SCENE_ENDED, scene=context.state.scene)
    close_scene(context, params.send_away)


@action("end-story", "End the story", scope="campaign", input=EndSceneInput, role="game_master")
def end_story(context: ActionContext[Any, Any], params: EndSceneInput) -> None:
    """End this story and its scene, and open the next."""
    close_story(context, params.send_away)


def close_story(context: ActionContext[Any, Any], departing_ids: Sequence[str] = ()) -> None:
    context.record_event(STORY_ENDED, story=context.state.story)
    context.game.on_story_end(context)
    close_scene(context, departing_ids)
    context.state.story += 1


def close_scene(context: ActionContext[Any, Any], departing_ids: Sequence[str]) -> None:
    close_conflict(context)
    context.game.on_scene_end(context)
    for character in context.get_characters(departing_ids, "send_away") if departing_ids else ():
        if not character.npc:
            raise InvalidInputError.for_field(
                "send_away", f"Only an NPC can be sent away, and {character.name} is not one."
            )
        if character.active:
            character.status = "away"
            context.record_event(SENT_AWAY, character)
    context.state.planned_scene = None
    context.state.scene += 1
