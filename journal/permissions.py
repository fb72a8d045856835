"""Who may read and write journal notes."""

from campaigns.models import Member
from core.exceptions import ApplicationError
from journal.models import Kind


def get_readable_kinds(member: Member) -> list[Kind]:
    return [kind for kind in Kind if member.is_game_master or kind != Kind.GAME_MASTER]


def check_can_edit_note(member: Member, kind: str) -> None:
    """Any member who can play may edit shared notes. Other kinds require a game master."""
    if kind != Kind.SHARED:
        member.check_game_master()
    member.check_can_play()


def can_edit_note(member: Member, kind: str) -> bool:
    try:
        check_can_edit_note(member, kind)
    except ApplicationError:
        return False
    return True
