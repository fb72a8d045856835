"""Creating and revoking invites, which are the only way to sign up or to join a campaign."""

from datetime import timedelta
from typing import Annotated

from django.utils import timezone
from pydantic import Field

from campaigns.locks import lock_campaign_as_game_master
from campaigns.models import Invite, Member, Role
from campaigns.selectors import (
    get_member_by_number_or_404,
    get_open_invite_or_404,
)
from core.exceptions import ConflictError
from core.schemas import Schema, validate_input

MAX_OPEN_INVITES = 200


class InviteCreate(Schema):
    role: Role = Role.PLAYER
    days: Annotated[int, Field(ge=1, le=90)] = 7
    """How long it lasts."""
    seat: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """The number of a member with no account, as after an import. The invite then works once, for that seat and its
    role and characters."""


def create_invite(game_master: Member, data: object) -> Invite:
    """Validate `data` as `InviteCreate` and create the invite."""
    with lock_campaign_as_game_master(game_master) as campaign:
        params = validate_input(InviteCreate, data)
        now = timezone.now()
        campaign.invites.filter(expires_at__lte=now).delete()
        if campaign.invites.count() >= MAX_OPEN_INVITES:
            raise ConflictError(f"A campaign can have at most {MAX_OPEN_INVITES} open invites. Revoke some first.")
        unclaimed_member = get_member_by_number_or_404(campaign, params.seat) if params.seat else None
        if unclaimed_member and unclaimed_member.user_id:
            raise ConflictError(f"{unclaimed_member} already has an account here.")
        role = unclaimed_member.role if unclaimed_member else params.role
        return campaign.invites.create(role=role, seat=unclaimed_member, expires_at=now + timedelta(days=params.days))


def revoke_invite(game_master: Member, invite_id: int) -> None:
    with lock_campaign_as_game_master(game_master):
        get_open_invite_or_404(game_master, invite_id).delete()
