"""Evaluates a game's read-only questions, without locking the campaign or appending an entry."""

from campaigns.models import Member
from characters.visibility import Viewer
from core.exceptions import NotFoundError
from core.schemas import Schema, validate_input
from play.context import DatabaseActionContext


def ask_question(member: Member, name: str, data: object, *, character_id: str | None = None) -> Schema:
    game = member.campaign.game
    scope = "character" if character_id else "campaign"
    question = game.questions.get(name)
    if question is None or question.scope != scope:
        raise NotFoundError(f"{game.title} has no such question about a {scope}.")
    params = validate_input(question.input, data)
    context = DatabaseActionContext(member.campaign, member)
    if character_id:
        character = context.get_character(character_id)
        if not (member.can_play_now and context.can_edit_character(character)):
            # An answer must not depend on private fields that the member cannot read.
            character.sheet = Viewer(member).get_character_or_404(character_id).sheet.model_copy(deep=True)
    return question.evaluate(context, character_id, params)
