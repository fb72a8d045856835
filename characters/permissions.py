"""Who may read and edit the notes and portrait of a character."""

from characters.models import Character
from characters.visibility import Viewer
from core.exceptions import ForbiddenError


def check_can_edit_character(viewer: Viewer, character: Character) -> None:
    viewer.member.check_can_play()
    if not viewer.can_edit_character(character):
        raise ForbiddenError(f"{character.name} is not your character.")
