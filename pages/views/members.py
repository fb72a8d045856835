"""Views that list and manage a campaign's members."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import resolve, reverse
from django.views.decorators.http import require_http_methods, require_POST

from accounts.one_time_links import LINK_LIFETIME, find_link
from campaigns.models import Member
from campaigns.permissions import get_game_master_or_403, get_member_or_404
from campaigns.selectors import get_member_by_number_or_404, get_open_invites
from campaigns.services.password_reset import create_member_reset_link
from characters.visibility import Viewer, get_viewer_or_404
from core.urlutils import build_absolute_url
from pages.shortcuts import flash_errors, render_campaign_page
from play.services import members

RESET_LINK_COOKIE = "brink_reset_link"


def member_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    member = viewer.member
    characters_by_player = defaultdict(list)
    for character in viewer.characters:
        if not character.npc:
            characters_by_player[character.player].append(character)
    rows = [
        (listed_member, characters_by_player[listed_member.number])
        for listed_member in member.campaign.members.select_related("user").order_by("role", "number")
    ]
    context: dict[str, Any] = {"active_rows": [row for row in rows if not row[0].removed]}
    if member.is_game_master:
        context |= {"removed_rows": [row for row in rows if row[0].removed], "invites": get_open_invites(member)}
        open_invites = member.campaign.invites.filter_open()
        context["invited_member_ids"] = {pk for pair in open_invites.values_list("admitted", "seat") for pk in pair}
        context["unclaimed_members"] = [
            listed_member for listed_member, _ in context["active_rows"] if not listed_member.user_id
        ]
    return render_campaign_page(request, viewer, "members/list.html", **context)


@require_POST
def member_role_update(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    member = get_game_master_or_403(request, campaign_id)
    with flash_errors(request), _report_revoked_invites(request, member):
        target_member = members.change_role(member, number, {"role": request.POST.get("role")})
        messages.success(request, f"{target_member} is now a {target_member.role_title}.")
    return redirect("members", campaign_id)


@require_POST
def member_remove(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    member = get_game_master_or_403(request, campaign_id)
    with flash_errors(request), _report_revoked_invites(request, member):
        messages.success(request, f"{members.remove_member(member, number)} is removed.")
    return redirect("members", campaign_id)


@require_POST
def member_readmit(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    member = get_game_master_or_403(request, campaign_id)
    with flash_errors(request):
        messages.success(request, f"{members.readmit_member(member, number)} is back at the table.")
    return redirect("members", campaign_id)


@require_POST
def campaign_leave(request: HttpRequest, campaign_id: str) -> HttpResponse:
    member = get_member_or_404(request, campaign_id)
    with flash_errors(request):
        members.leave_campaign(member)
        messages.success(request, f"You have left {member.campaign}.")
        return redirect("home")
    return redirect("members", campaign_id)


@require_http_methods(["GET", "POST"])
def member_password_reset(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    """POST creates a link and redirects to GET, which shows it, so that a reload does not replace the link."""
    member = get_game_master_or_403(request, campaign_id)
    if request.method == "POST":
        response = redirect(request.path)
        # The database stores only the secret's hash, so the game master's browser keeps the secret.
        response.set_cookie(
            RESET_LINK_COOKIE,
            resolve(create_member_reset_link(member, number)).kwargs["secret"],
            max_age=LINK_LIFETIME,
            path=request.path,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
        return response
    target_member = get_member_by_number_or_404(member.campaign, number)
    secret = request.COOKIES.get(RESET_LINK_COOKIE, "")
    link = find_link(secret)
    is_valid = link and (link.user_id, link.issued_by_id) == (target_member.user_id, request.user.pk)
    url = build_absolute_url(reverse("one-time-link", args=[secret]), request) if is_valid else None
    return render_campaign_page(
        request, Viewer(member), "members/password_reset_link.html", target_member=target_member, url=url
    )


@contextmanager
def _report_revoked_invites(request: HttpRequest, member: Member) -> Iterator[None]:
    """Add a flash message if the block reduces the campaign's number of open invites."""
    invites = member.campaign.invites.filter_open()
    initial_count = invites.count()
    yield
    if (count := initial_count - invites.count()) > 0:
        messages.info(request, f"{count} open {pluralize(count, 'invite was,invites were')} revoked.")
