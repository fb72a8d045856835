"""The action that reassigns a player character to another member."""

from typing import Annotated, Any

from pydantic import Field

from campaigns.models import Role
from core.exceptions import ConflictError, InvalidInputError
from play.context import DatabaseActionContext
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.engine.sheets import Character

HANDED_OVER = EventType("handed_over", "{who} is now played by {player}.")


class ReassignCharacterInput(ActionInput):
    player: Annotated[int, Field(ge=1, le=1_000_000)]
    """The member's number."""


@action("hand-over", "Hand over", scope="character", input=ReassignCharacterInput, role="game_master")
def reassign_character(
    context: DatabaseActionContext, character: Character[Any], params: ReassignCharacterInput
) -> None:
    """Give a player character to another member."""
    if character.npc:
        raise ConflictError(f"{character.name} is an NPC, and those stay with the {context.game.game_master}.")
    member = context.campaign.members.filter(number=params.player, removed=False).first()
    if member is None:
        raise InvalidInputError.for_field("player", "There is no such member in this campaign.")
    if member.role == Role.SPECTATOR:
        raise ConflictError(f"{member.name} is a spectator. Make them a player first.")
    if member.number == character.player:
        raise ConflictError(f"{member.name} already plays {character.name}.")
    character.player = member.number
    context.record_event(HANDED_OVER, character, player=member.name)
