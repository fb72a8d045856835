"""Whether a member may run an action. The runner enforces it, and pages ask it before they show a form or a control."""

from typing import Any

from campaigns.models import Member
from characters.models import Character
from core.exceptions import ApplicationError, ConflictError, ForbiddenError
from rules.engine import sheets
from rules.engine.actions import Action, ActionInput
from rules.engine.sheets import TERMINAL_STATUSES

type AnyCharacter = Character | sheets.Character[Any]


def check_can_run_action(member: Member, action: Action, character: AnyCharacter | None) -> None:
    """`character` is None for an action on the campaign."""
    if action.role == "game_master":
        member.check_game_master()
    if character:
        check_can_act_for(member, character)
    else:
        member.check_can_play()


def check_can_act_for(member: Member, character: AnyCharacter) -> None:
    member.check_can_play()
    if member.is_game_master:
        return
    game = member.campaign.game
    if character.player != member.number:
        raise ForbiddenError(f"{character.name} is not your character.")
    if character.status in TERMINAL_STATUSES:
        raise ConflictError(f"{character.name} is {character.status}. The {game.game_master} can change that.")
    if reason := game.get_control_reason(character.name, character.sheet, member.campaign.options):
        raise ConflictError(reason, code="controlled")


def can_act_for(member: Member, character: AnyCharacter) -> bool:
    try:
        check_can_act_for(member, character)
    except ApplicationError:
        return False
    return True


def check_can_type_faces(member: Member, params: ActionInput) -> None:
    campaign = member.campaign
    if params.faces and not (member.is_game_master or campaign.players_type_dice):
        raise ForbiddenError(f"Players can't type dice in this campaign. The {campaign.game.game_master} can allow it.")
