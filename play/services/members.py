"""Removing and re-admitting members, and changing their roles. Each change appends a log entry."""

from django.utils import timezone

from campaigns.locks import lock_campaign, lock_campaign_as_game_master
from campaigns.models import Member, Role
from campaigns.selectors import get_member_by_number_or_404
from campaigns.services.members import check_member_limit
from core.exceptions import ConflictError
from core.schemas import Schema, validate_input
from play.administration import (
    MEMBER_LEFT,
    MEMBER_READMITTED,
    MEMBER_REMOVED,
    ROLE_CHANGED,
    AdministrativeAction,
    append_administrative_entry,
    build_member_event,
)


class RoleUpdate(Schema):
    role: Role


def change_role(game_master: Member, number: int, data: object) -> Member:
    with lock_campaign_as_game_master(game_master) as campaign:
        member = get_member_by_number_or_404(campaign, number)
        role = validate_input(RoleUpdate, data).role
        if role == member.role:
            return member
        if role != Role.GAME_MASTER:
            _prepare_demotion(member)
        event = build_member_event(ROLE_CHANGED, member, before=member.role_title, after=campaign.role_titles[role])
        member.role = role
        member.save(update_fields=["role"])
        append_administrative_entry(campaign, game_master, AdministrativeAction.CHANGE_ROLE, event)
        return member


def remove_member(game_master: Member, number: int) -> Member:
    """Keep the member's characters and entries. Revoke the invite that they used, so that they cannot sign up again."""
    with lock_campaign_as_game_master(game_master) as campaign:
        member = get_member_by_number_or_404(campaign, number)
        if not member.removed:
            event = build_member_event(MEMBER_REMOVED, member)
            append_administrative_entry(campaign, game_master, AdministrativeAction.REMOVE_MEMBER, event)
        member.barred_at = timezone.now()
        _deactivate_member(member)
        member.admitted_by.all().delete()
        campaign.invites.filter(seat=member).delete()
        return member


def readmit_member(game_master: Member, number: int) -> Member:
    with lock_campaign_as_game_master(game_master) as campaign:
        member = get_member_by_number_or_404(campaign, number)
        if member.removed:
            if member.user_id and not member.barred_at:
                raise ConflictError(f"{member} left by choice. Send them an invite to come back.")
            check_member_limit(campaign)
            member.removed = False
            member.barred_at = None
            member.save(update_fields=["removed", "barred_at"])
            event = build_member_event(MEMBER_READMITTED, member, role=member.role_title)
            append_administrative_entry(campaign, game_master, AdministrativeAction.READMIT_MEMBER, event)
        return member


def leave_campaign(member: Member) -> None:
    with lock_campaign(member.campaign) as campaign:
        current_member = get_member_by_number_or_404(campaign, member.number)
        if not current_member.removed:
            _deactivate_member(current_member)
            event = build_member_event(MEMBER_LEFT, member)
            append_administrative_entry(campaign, member, AdministrativeAction.LEAVE, event)


def _deactivate_member(member: Member) -> None:
    _prepare_demotion(member)
    member.removed = True
    member.save(update_fields=["removed", "barred_at"])


def _prepare_demotion(member: Member) -> None:
    """If `member` is a game master, check that another remains, and revoke all invites."""
    campaign = member.campaign
    game_masters = campaign.members.filter(role=Role.GAME_MASTER, removed=False, user__isnull=False)
    if not game_masters.contains(member):
        return
    if not game_masters.filter(user__is_active=True).exclude(pk=member.pk).exists():
        title = campaign.game.game_master
        raise ConflictError(f"A campaign needs a {title}. Make someone else a {title} first.", code="last_game_master")
    # A game master has seen the code of every open invite.
    campaign.invites.all().delete()
