"""Views that create, show, revoke and accept invites."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.forms import LoginForm, SignupForm
from accounts.services import get_request_user, log_in
from campaigns.permissions import get_game_master_or_403
from campaigns.selectors import get_invite_by_code_or_404, get_open_invite_or_404
from campaigns.services.invites import InviteCreate, create_invite, revoke_invite
from characters.visibility import Viewer
from core.exceptions import NotFoundError
from core.urlutils import build_absolute_url
from pages.decorators import protect_secret_url
from pages.shortcuts import flash_errors, render_campaign_page, render_form_page
from play.services.invites import accept_invite, get_role_on_joining


@login_not_required
@protect_secret_url
def invite_accept(request: HttpRequest, code: str) -> HttpResponse:
    """Show an invite. Only a POST accepts it, so a link preview is harmless."""
    invite = get_invite_by_code_or_404(code)
    is_post = request.method == "POST"
    campaign_url = invite.campaign.get_absolute_url()
    if request.user.is_authenticated:
        if is_post:
            accept_invite(get_request_user(request), code)
            return redirect(campaign_url)
        member = invite.campaign.members.filter(user=get_request_user(request)).first()
        context = {
            "invite": invite,
            "is_member": member and not member.removed,
            "role_title": invite.campaign.role_titles[get_role_on_joining(invite, member)],
        }
        return render(request, "invites/accept.html", context)
    # Logging in happens here, because the login page's `next` would carry the code into access logs.
    if "returning" in request.GET:
        login_form = LoginForm(request, bound=is_post)
        if login_form.is_valid():
            accept_invite(login_form.user, code)
            return log_in(request, login_form.user, campaign_url)
        return render_form_page(request, "invites/accept.html", login_form, invite=invite, returning=True)
    form = SignupForm(request.POST if is_post else None)
    if user := form.save(on_create=lambda user: accept_invite(user, code), made_by_invite=True):
        return log_in(request, user, campaign_url)
    return render_form_page(request, "invites/accept.html", form, invite=invite)


@require_POST
def invite_create(request: HttpRequest, campaign_id: str) -> HttpResponse:
    member = get_game_master_or_403(request, campaign_id)
    with flash_errors(request):
        form_data = {name: request.POST[name] for name in InviteCreate.model_fields if name in request.POST}
        return redirect("invite", campaign_id, create_invite(member, form_data).pk)
    return redirect("members", campaign_id)


def invite_detail(request: HttpRequest, campaign_id: str, invite_id: int) -> HttpResponse:
    member = get_game_master_or_403(request, campaign_id)
    try:
        invite = get_open_invite_or_404(member, invite_id)
    except NotFoundError:
        # This page refreshes itself, and an invite for a specific member closes as soon as it is accepted.
        return redirect("members", campaign_id)
    url = build_absolute_url(invite.get_absolute_url(), request)
    return render_campaign_page(request, Viewer(member), "invites/detail.html", invite=invite, url=url)


@require_POST
def invite_revoke(request: HttpRequest, campaign_id: str, invite_id: int) -> HttpResponse:
    revoke_invite(get_game_master_or_403(request, campaign_id), invite_id)
    messages.success(request, "The invite is revoked. Those who joined by it stay.")
    return redirect("members", campaign_id)
