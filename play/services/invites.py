"""Accepting an invite, which appends a log entry."""

from accounts.models import User
from campaigns.locks import lock_campaign
from campaigns.models import Campaign, Invite, Member, Role
from campaigns.selectors import get_invite_by_code_or_404
from campaigns.services.members import add_member, check_member_limit
from core.exceptions import ConflictError, ForbiddenError
from play.administration import (
    MEMBER_JOINED,
    SEAT_CLAIMED,
    AdministrativeAction,
    append_administrative_entry,
    build_member_event,
)

MAX_INVITE_USES = 500


def accept_invite(user: User, code: str) -> Member:
    """Add `user` to the invite's campaign. An active member keeps their number and role."""
    with lock_campaign(get_invite_by_code_or_404(code).campaign) as campaign:
        # Reload under the lock, since the invite may have been revoked or used meanwhile.
        invite = get_invite_by_code_or_404(code)
        member = campaign.members.filter(user=user).first()
        if invite.seat:
            if member:
                raise ConflictError(
                    f"This invite is for {invite.seat}'s seat, and you already have one in this campaign."
                )
            return _claim_member(campaign, invite.seat, user)
        if member and not member.removed:
            return member
        if member and member.barred_at and member.barred_at > invite.created_at:
            raise ForbiddenError(
                f"You were removed from this campaign. Its {campaign.game.game_master} can re-admit you."
            )
        check_member_limit(campaign)
        if invite.admitted.count() >= MAX_INVITE_USES:
            raise ConflictError(f"An invite admits at most {MAX_INVITE_USES} people. Ask for a new one.")
        role = get_role_on_joining(invite, member)
        member = _reactivate_member(member, role) if member else add_member(campaign, user, role)
        invite.admitted.add(member)
        event = build_member_event(MEMBER_JOINED, member, role=campaign.role_titles[role])
        append_administrative_entry(campaign, member, AdministrativeAction.JOIN, event)
        return member


def get_role_on_joining(invite: Invite, former_member: Member | None) -> str:
    """A returning member keeps their role, except that a players' invite must not restore a game master."""
    return former_member.role if former_member and former_member.role != Role.GAME_MASTER else invite.role


def _claim_member(campaign: Campaign, unclaimed_member: Member, user: User) -> Member:
    if unclaimed_member.removed:
        check_member_limit(campaign)
    campaign.invites.filter(seat=unclaimed_member).delete()
    previous_name = unclaimed_member.name
    unclaimed_member.user = user
    unclaimed_member.name = user.username
    member = _reactivate_member(unclaimed_member, unclaimed_member.role)
    event = build_member_event(SEAT_CLAIMED, member, role=member.role_title, previous_name=previous_name)
    append_administrative_entry(campaign, member, AdministrativeAction.JOIN, event)
    return member


def _reactivate_member(member: Member, role: str) -> Member:
    member.role = role
    member.removed = False
    member.barred_at = None
    member.save()
    return member
