"""Deactivating and reactivating an account, with the effects on its campaigns."""

from accounts.models import User
from campaigns.locks import lock_campaign
from campaigns.selectors import get_memberships


def set_account_active(user: User, *, is_active: bool) -> None:
    """Deactivation also deletes the user's sessions, and the open invites of each campaign that they run."""
    user.is_active = is_active
    user.save(update_fields=["is_active"])
    if not is_active:
        user.sessions.all().delete()
    for member in get_memberships(user.pk):
        # Locking also notifies the campaign's open pages and streams.
        with lock_campaign(member.campaign) as campaign:
            if member.is_game_master and not is_active:
                campaign.invites.all().delete()
