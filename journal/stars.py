"""Stars on log entries."""

from collections.abc import Mapping

from accounts.models import TokenScope
from audit.visibility import LogViewer
from campaigns.locks import lock_campaign
from campaigns.models import Campaign, Member
from core.exceptions import ConflictError, ForbiddenError
from journal.cache import cache_per_unlogged_revision

MAX_STARS_PER_MEMBER = 2_000


@cache_per_unlogged_revision
def get_stars(campaign: Campaign) -> Mapping[int, int]:
    """Return the starring member's number by entry number, not filtered by audience."""
    return dict(campaign.stars.values_list("entry", "member"))


def get_visible_stars(viewer: LogViewer) -> dict[int, int]:
    """As `get_stars`, for the entries that `viewer` may see, oldest first."""
    stars = get_stars(viewer.campaign)
    entries = viewer.get_entries().filter(number__in=viewer.campaign.stars.values("entry")).order_by("number")
    return {number: stars[number] for number in entries.values_list("number", flat=True) if number in stars}


def can_toggle_star(member: Member, starred_by: int | None) -> bool:
    """Every member, a spectator included, may add a star. Its author or a game master may remove it."""
    return not member.campaign.archived and (starred_by in {None, member.number} or member.is_game_master)


def set_star(viewer: LogViewer, entry_number: int, *, is_starred: bool) -> int | None:
    """Add or remove the star idempotently. Return the number of the member whose star the entry now has."""
    member = viewer.member
    viewer.get_entry_or_404(entry_number)
    if member.token and member.token.scope == TokenScope.READ:
        raise ForbiddenError("This token only reads.")
    with lock_campaign(member.campaign) as campaign:
        if campaign.archived:
            raise ConflictError("This campaign is archived. Reopen it in its settings to star.", code="archived")
        star = campaign.stars.filter(entry=entry_number).first()
        if is_starred:
            if not star and campaign.stars.filter(member=member.number).count() >= MAX_STARS_PER_MEMBER:
                raise ConflictError(f"A member can star at most {MAX_STARS_PER_MEMBER:,} entries.", code="too_many")
            return (star or campaign.stars.create(entry=entry_number, member=member.number)).member
        if star:
            if not can_toggle_star(member, star.member):
                raise ForbiddenError(f"Only its author or the {campaign.game.game_master} can remove that star.")
            star.delete()
        return None
