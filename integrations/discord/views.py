"""The account page's Discord tab, and unbinding a channel from a campaign's settings."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.services import get_request_user
from campaigns.permissions import get_game_master_or_403
from core.exceptions import InvalidInputError
from core.urlutils import build_absolute_url
from integrations.discord import services
from integrations.discord.models import AccountLink
from integrations.discord.selectors import get_bot_status


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def link_detail(request: HttpRequest) -> HttpResponse:
    """A POST creates a link code."""
    user = get_request_user(request)
    link = AccountLink.objects.filter(user=user).first()
    is_code_requested = request.method == "POST" and not link
    context = {
        "link": link,
        "status": get_bot_status(),
        "code": services.create_link_code(user, build_absolute_url("/", request)) if is_code_requested else "",
        "code_minutes": services.LINK_CODE_MINUTES,
    }
    return render(request, "discord/link_detail.html", context)


@require_POST
def link_update(request: HttpRequest) -> HttpResponse:
    services.set_mentions_enabled(get_request_user(request), is_enabled="mentions_enabled" in request.POST)
    messages.success(request, "Saved.")
    return redirect("discord-link")


@require_POST
def link_delete(request: HttpRequest) -> HttpResponse:
    services.unlink_account(get_request_user(request))
    return redirect("discord-link")


@require_POST
def binding_delete(request: HttpRequest, campaign_id: str) -> HttpResponse:
    game_master = get_game_master_or_403(request, campaign_id)
    if not (channel_id := request.POST.get("channel_id", "")).isdecimal():
        raise InvalidInputError.for_field("channel_id", "A Discord channel's ID is a number.")
    services.unbind_channel(game_master, channel_id)
    return redirect(reverse("campaign-settings", args=[campaign_id], fragment="discord"))
