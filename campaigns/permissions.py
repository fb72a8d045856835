"""Resolves a request to its campaign member. Every view gets its campaign through this module."""

from django.http import HttpRequest

from campaigns.models import Member
from campaigns.selectors import get_memberships
from core.exceptions import ForbiddenError, NotFoundError


def get_member_or_404(request: HttpRequest, campaign_id: str) -> Member:
    return _resolve_member(request, "campaign", campaign_id, lookup="campaign")


def get_game_master_or_403(request: HttpRequest, campaign_id: str) -> Member:
    member = get_member_or_404(request, campaign_id)
    member.check_game_master()
    return member


def get_member_by_character_or_404(request: HttpRequest, character_id: str) -> Member:
    """Return the user's membership of the character's campaign. The caller must check the character's visibility."""
    return _resolve_member(request, "character", character_id, lookup="campaign__characters")


def _resolve_member(request: HttpRequest, resource_name: str, resource_id: str, *, lookup: str) -> Member:
    token = getattr(request, "auth", None)
    try:
        member = get_memberships(request.user.pk, token).get(**{lookup: resource_id})
    except Member.DoesNotExist:
        raise NotFoundError(f"There is no such {resource_name}.") from None
    member.token = token
    return _get_view_as_member(member, request) if request.GET.get("as") and member.is_game_master else member


def _get_view_as_member(game_master: Member, request: HttpRequest) -> Member:
    """Return the member whose number is in the `as` query parameter, for read-only requests."""
    members = game_master.campaign.members.filter(removed=False)
    member = next((member for member in members if str(member.number) == request.GET["as"]), None)
    if member is None:
        raise NotFoundError("There is no such member to view as.")
    if request.method not in {"GET", "HEAD"}:
        raise ForbiddenError(f"You are only viewing as {member}. Go back to your own view to change anything.")
    member.viewed_by = game_master
    return member
