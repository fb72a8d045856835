"""Password reset links that a game master creates for a member.

A reset link gives control of the account, so a game master gets one only if the account has no access beyond theirs.
"""

from accounts.models import User
from accounts.one_time_links import create_reset_link
from campaigns.models import Member, Role
from campaigns.selectors import get_member_by_number_or_404
from core.exceptions import ForbiddenError


def create_member_reset_link(game_master: Member, number: int) -> str:
    """Return the link's path. Not allowed with an API token, which could use it to exceed its own scope."""
    game_master.check_game_master()
    member = get_member_by_number_or_404(game_master.campaign, number)
    if game_master.token or not game_master.user:
        raise ForbiddenError("A reset link needs a browser's login, not a token.")
    if member.removed or not member.user:
        raise ForbiddenError(f"{member} has no account at this table.")
    if member.is_deactivated:
        raise ForbiddenError(f"{member}'s account is deactivated. This server's first account can reactivate it.")
    if not can_reset_password(game_master.user, member.user):
        raise ForbiddenError(
            f"You can't reset {member}'s password: that takes an account which an invite made, which can't create "
            "campaigns, and which sits only in campaigns that you run. Whoever runs the server can, with resetlink."
        )
    return create_reset_link(member.user, issued_by=game_master.user)


def can_reset_password(issuer: User, user: User) -> bool:
    """Checked when the link is created and again when it is used, since memberships can change in between."""
    if issuer == user or not user.made_by_invite or user.may_create_campaigns:
        return False
    issuer_campaigns = issuer.memberships.filter(role=Role.GAME_MASTER, removed=False).values("campaign")
    memberships = user.memberships.filter(removed=False)
    return issuer.is_active and memberships.exists() and not memberships.exclude(campaign__in=issuer_campaigns).exists()
