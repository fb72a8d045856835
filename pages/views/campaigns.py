"""Views that list, create, configure, archive and delete campaigns."""

from typing import Any

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.services import get_request_user
from campaigns.permissions import get_game_master_or_403
from campaigns.selectors import get_memberships
from campaigns.services.campaigns import (
    check_can_create_campaign,
    check_can_delete_campaign,
    create_campaign_from_input,
)
from characters.visibility import Viewer
from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Json
from pages.form_data import parse_form_data
from pages.shortcuts import flash_errors, get_campaign_context
from play.services.campaigns import delete_campaign
from play.services.settings import get_settings, update_campaign
from rules.engine.game import Game
from rules.registry import GAMES

INITIAL_SETTINGS_SALT = "initial-settings"


def campaign_list(request: HttpRequest) -> HttpResponse:
    memberships = get_memberships(request.user.pk).order_by("-campaign__created_at")
    return render(
        request,
        "campaigns/list.html",
        {
            "active_memberships": [member for member in memberships if not member.campaign.archived],
            "archived_memberships": [member for member in memberships if member.campaign.archived],
        },
    )


def campaign_create(request: HttpRequest) -> HttpResponse:
    check_can_create_campaign(get_request_user(request))
    system = request.POST.get("system", next(iter(GAMES)))
    form_data: Json = {}
    error = None
    if request.method == "POST":
        form_data = (
            _parse_settings_form(request, GAMES[system]) if system in GAMES else {"name": request.POST.get("name", "")}
        )
        try:
            game_master = create_campaign_from_input(get_request_user(request), form_data | {"system": system})
        except InvalidInputError as exception:
            error = exception
        else:
            return redirect(game_master.campaign)
    games = [
        (game, game.options().model_copy(update=form_data if key == system else {})) for key, game in GAMES.items()
    ]
    context = {"games": games, "system": system, "form_data": form_data, "error": error}
    return render(request, "campaigns/create.html", context, status=error.status if error else 200)


def campaign_settings(request: HttpRequest, campaign_id: str) -> HttpResponse:
    member = get_game_master_or_403(request, campaign_id)
    campaign = member.campaign
    current_settings = get_settings(campaign)
    initial = current_settings
    form_data = {"name": campaign.name, "players_type_dice": campaign.players_type_dice}
    error = None
    if request.method == "POST":
        initial = _load_initial_settings(request) or current_settings
        form_data = _parse_settings_form(request, campaign.game)
        try:
            update_campaign(member, form_data, initial)
        except (InvalidInputError, ConflictError) as exception:
            error = exception
        else:
            messages.success(request, "The settings are saved.")
            return redirect(request.path)
        if error.code == "edit_conflict":
            # The user has been told of these conflicts, so the next submission overwrites them.
            initial = initial | {name: current_settings.get(name) for name in error.fields}
    locked_options = campaign.locked_options
    options = campaign.options.model_copy(
        update={name: form_data[name] for name in form_data if name not in locked_options}
    )
    context = {
        "form_data": form_data,
        "options": options,
        "locked_options": locked_options,
        "initial_settings": signing.dumps(initial, salt=INITIAL_SETTINGS_SALT),
        "error": error,
    }
    status = error.status if error else 200
    return render(request, "campaigns/settings.html", get_campaign_context(Viewer(member)) | context, status=status)


@require_POST
def campaign_archive(request: HttpRequest, campaign_id: str) -> HttpResponse:
    campaign = update_campaign(get_game_master_or_403(request, campaign_id), {"archived": request.POST.get("archived")})
    messages.success(request, f"{campaign} is {'archived' if campaign.archived else 'open again'}.")
    return redirect("home" if campaign.archived else campaign)


@require_POST
def campaign_delete(request: HttpRequest, campaign_id: str) -> HttpResponse:
    member = get_game_master_or_403(request, campaign_id)
    with flash_errors(request):
        check_can_delete_campaign(member, request.POST.get("name", ""))
        delete_campaign(member.campaign)
        messages.success(request, f"{member.campaign} is deleted.")
        return redirect("home")
    return redirect("campaign-settings", campaign_id)


def _load_initial_settings(request: HttpRequest) -> Json | None:
    """Return the settings that the submitted form was rendered from, or None if it does not have them."""
    try:
        initial: Json = signing.loads(request.POST.get("initial_settings", ""), salt=INITIAL_SETTINGS_SALT)
    except signing.BadSignature:
        return None
    return initial


def _parse_settings_form(request: HttpRequest, game: Game[Any, Any]) -> Json:
    """Parse the form, with empty values for unchecked boxes. Browsers omit those, and the locked (disabled) fields."""
    form = parse_form_data(request.POST)
    defaults = game.options().as_json() | {"players_type_dice": False}
    locked_options = request.POST.getlist("shown_locked")
    # The box of an option that is on by default has a hidden field for its unchecked value.
    unchecked: Json = {
        name: [] if isinstance(default, list) else False
        for name, default in defaults.items()
        if (default is False or isinstance(default, list)) and name not in locked_options
    }
    return unchecked | {name: form[name] for name in defaults if name in form} | {"name": request.POST.get("name", "")}
