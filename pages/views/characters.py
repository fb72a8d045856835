"""Views that list, show, create and edit characters."""

from itertools import groupby

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from characters.models import Character
from characters.schemas import CharacterSearchQuery
from characters.visibility import get_viewer_and_character_or_404, get_viewer_or_404
from pages.alerts import count_alerts
from pages.previously import build_previously_card
from pages.shortcuts import render_campaign_page
from play.permissions import can_act_for, check_can_act_for
from play.selectors.pending_items import get_pending_items
from rules.engine.sheets import TERMINAL_STATUSES

CHARACTERS_PER_PAGE = 40
GROUP_HEADINGS = ("Player characters", "NPCs", "Retired and dead")


@require_safe
def character_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    search_term = CharacterSearchQuery.from_query(request.GET).q
    page = Paginator(sorted(viewer.search_characters(search_term), key=_get_group_index), CHARACTERS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    player_names = dict(viewer.campaign.members.values_list("number", "name"))
    groups = {
        GROUP_HEADINGS[group_index]: [(character, player_names.get(character.player or 0)) for character in characters]
        for group_index, characters in groupby(page, _get_group_index)
    }
    return render_campaign_page(
        request, viewer, "characters/list.html", groups=groups, page=page, search_term=search_term
    )


def _get_group_index(character: Character) -> int:
    return 2 if character.status in TERMINAL_STATUSES else int(character.npc)


CHARACTER_PAGE_ENTRY_COUNT = 20


@require_safe
def own_character_redirect(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Redirect to the viewer's only character, or to the dashboard if they have none or several."""
    viewer = get_viewer_or_404(request, campaign_id)
    destination = viewer.own_characters[0] if len(viewer.own_characters) == 1 else viewer.campaign
    # Preserve the query string, which may have the `as` parameter.
    return redirect(f"{destination.get_absolute_url()}?{request.GET.urlencode()}" if request.GET else destination)


@require_safe
def character_detail(request: HttpRequest, character_id: str) -> HttpResponse:
    viewer, character = get_viewer_and_character_or_404(request, character_id)
    pending_items = get_pending_items(viewer)
    return render_campaign_page(
        request,
        viewer,
        "characters/detail.html",
        character=character,
        sheet=character.sheet if viewer.can_read_sheet(character.number) else None,
        can_act=can_act_for(viewer.member, character),
        pending_items=[row for row in pending_items if row.character is character],
        alert_count=count_alerts(viewer, pending_items),
        previously=viewer.owns_character(character) and build_previously_card(request, viewer, pending_items),
        entries=viewer.get_latest_entries(CHARACTER_PAGE_ENTRY_COUNT),
    )


@require_safe
def character_edit(request: HttpRequest, character_id: str) -> HttpResponse:
    viewer, character = get_viewer_and_character_or_404(request, character_id)
    check_can_act_for(viewer.member, character)
    return render_campaign_page(request, viewer, "characters/edit.html", character=character, sheet=character.sheet)


@require_safe
def character_create(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    viewer.member.check_can_play()
    npc = "npc" in request.GET
    if npc:
        viewer.member.check_game_master()
    return render_campaign_page(request, viewer, "characters/create.html", npc=npc, sheet=viewer.campaign.game.sheet())
