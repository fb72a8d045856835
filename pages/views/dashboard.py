"""Views for a campaign's dashboard and alert count."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.groups import CharacterGroup, group_characters
from characters.visibility import Viewer, get_viewer_or_404
from journal.planning.selectors import ScenePlan, get_current_scene, get_scene_plan
from pages.alerts import count_alerts
from pages.previously import build_previously_card
from pages.shortcuts import render_campaign_page
from play.selectors.campaign_items import get_campaign_pending_items
from play.selectors.pending_items import get_pending_items


@require_safe
@never_cache
def alert_count_view(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Return the alert count as JSON, for pages that do not refresh themselves."""
    viewer = get_viewer_or_404(request, campaign_id)
    return JsonResponse({"alerts": count_alerts(viewer)}, headers={"Brink-Role": viewer.member.role})


DASHBOARD_ENTRY_COUNT = 50
MAX_DASHBOARD_NPCS = 12
MAX_DASHBOARD_PENDING_ITEMS = 30


@require_safe
def campaign_dashboard(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Render the game master's dashboard. Other members get the same view of the party, without its controls."""
    viewer = get_viewer_or_404(request, campaign_id)
    pending_items = get_pending_items(viewer)
    scene_plan = get_scene_plan(viewer.member)
    listed_items = [row for row in pending_items if row.item.listed]
    npc_groups = _select_dashboard_npcs(viewer, scene_plan)
    return render_campaign_page(
        request,
        viewer,
        "campaigns/dashboard.html",
        pending_items=listed_items[:MAX_DASHBOARD_PENDING_ITEMS],
        campaign_pending_items=get_campaign_pending_items(viewer),
        omitted_pending_count=len(listed_items[MAX_DASHBOARD_PENDING_ITEMS:]),
        pending_characters={row.character for row in pending_items},
        alert_count=count_alerts(viewer, pending_items),
        card_cache_key=_build_card_cache_key(viewer),
        npc_groups=npc_groups,
        scene_plan=scene_plan,
        current_scene=get_current_scene(viewer.member, scene_plan),
        previously=build_previously_card(request, viewer, pending_items),
        has_omitted_npcs=sum(len(group.members) for group in npc_groups) < len(viewer.npcs),
        entries=viewer.get_latest_entries(DASHBOARD_ENTRY_COUNT),
    )


def _build_card_cache_key(viewer: Viewer) -> str:
    """Return the part of the cache key that all character cards share."""
    campaign = viewer.campaign
    role = (viewer.is_game_master, viewer.member.can_play)
    return repr((campaign.stored_options, campaign.state.day, campaign.unlogged_revision_count, role))


def _select_dashboard_npcs(viewer: Viewer, scene_plan: ScenePlan) -> list[CharacterGroup]:
    """Select the NPCs in the turn order, then the scene's cast, then the most recent. A group counts as one."""
    turn_order_numbers = {character.number for character, _ in viewer.turn_order}
    # Players sort by `number`, because `version` would reveal changes to an NPC's sheet.
    recency_field = "version" if viewer.is_game_master else "number"
    cast_numbers = set(scene_plan.current.cast if scene_plan.current else ())
    waiting_numbers = scene_plan.waiting_numbers - turn_order_numbers
    ranked = sorted(
        group_characters([npc for npc in viewer.npcs if not (npc.hidden and npc.number in waiting_numbers)]),
        key=lambda group: max(
            (npc.number in turn_order_numbers, npc.number in cast_numbers, getattr(npc, recency_field))
            for npc in group.members
        ),
        reverse=True,
    )
    return sorted(ranked[:MAX_DASHBOARD_NPCS], key=lambda group: group.members[0].number)
