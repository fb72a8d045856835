"""Queries for memberships, members and invites."""

from django.db.models import Count, Exists, OuterRef, QuerySet

from accounts.models import Token
from campaigns.models import Campaign, Invite, Member, Role
from core.exceptions import NotFoundError


def get_memberships(user_id: int | None, token: Token | None = None) -> QuerySet[Member]:
    memberships = Member.objects.filter(user__pk=user_id, removed=False) if user_id else Member.objects.none()
    if token and token.campaign_id:
        memberships = memberships.filter(campaign=token.campaign_id)
    return memberships.select_related("campaign")


def get_active_game_masters() -> QuerySet[Member]:
    """Return the game masters, of all campaigns, who can log in."""
    return Member.objects.filter(role=Role.GAME_MASTER, removed=False, user__is_active=True)


def get_sole_game_masters() -> QuerySet[Member]:
    """Return the active game masters whose campaign has no other."""
    others = get_active_game_masters().filter(campaign=OuterRef("campaign")).exclude(pk=OuterRef("pk"))
    return get_active_game_masters().exclude(Exists(others))


def get_open_invites(game_master: Member) -> QuerySet[Invite]:
    """Return unexpired invites, newest first, each annotated with its number of `uses`."""
    game_master.check_game_master()
    invites = game_master.campaign.invites.filter_open().select_related("seat")
    return invites.annotate(uses=Count("admitted")).order_by("-pk")


def get_open_invite_or_404(game_master: Member, invite_id: int) -> Invite:
    if invite := get_open_invites(game_master).filter(pk=invite_id).first():
        return invite
    raise NotFoundError("There is no such invite. It may have expired or been revoked.")


def get_invite_by_code_or_404(code: str) -> Invite:
    # PostgreSQL rejects a NUL character in a query parameter.
    if code.isprintable() and (
        invite := Invite.objects.filter_open().select_related("campaign", "seat").filter(code=code).first()
    ):
        return invite
    raise NotFoundError(
        "This invite has been used, has expired or was revoked. Ask whoever runs the game for a new one."
    )


def get_member_by_number_or_404(campaign: Campaign, number: int) -> Member:
    try:
        return campaign.members.get(number=number)
    except Member.DoesNotExist:
        raise NotFoundError("There is no such member.") from None
