"""Who may change a wiki page. `selectors.get_visible_pages` decides who may read one."""

from campaigns.models import Member
from core.exceptions import ForbiddenError
from journal.models import WikiPage


def is_manager(member: Member, page: WikiPage) -> bool:
    """Return whether `member` is a game master or the player who created `page`."""
    return member.is_game_master or page.owner == member.number


def is_editor(member: Member, page: WikiPage) -> bool:
    """Return whether `member`, who can read `page`, may edit it and read its history."""
    return member.can_play and (is_manager(member, page) or page.players_can_edit)


def check_can_edit_page(member: Member, page: WikiPage) -> None:
    member.check_can_play()
    if not is_editor(member, page):
        raise ForbiddenError(f"Players may read {page.title}, but not edit it.")


def check_can_manage_page(member: Member, page: WikiPage) -> None:
    member.check_can_play()
    if not is_manager(member, page):
        game_master = member.campaign.game.game_master
        raise ForbiddenError(f"Only its author or the {game_master} can share or delete {page.title}.")
