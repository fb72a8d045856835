"""Views that list and edit planned scenes. All of them are for a game master."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from campaigns.permissions import get_game_master_or_403
from characters.visibility import Viewer
from core.exceptions import ConflictError, InvalidInputError
from journal.models import PlannedScene
from journal.planning import selectors, services
from journal.wiki.selectors import get_visible_pages
from pages.shortcuts import render_campaign_page
from rules.engine.sheets import TERMINAL_STATUSES


@require_safe
def scene_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = Viewer(get_game_master_or_403(request, campaign_id))
    plan = selectors.get_scene_plan(viewer.member)
    # The positions of a scene's neighbours. Played scenes can lie between them.
    positions = [None, *(scene.position for scene in plan.upcoming), None]
    upcoming = list(zip(plan.upcoming, positions, positions[2:], strict=False))
    return render_campaign_page(request, viewer, "planning/scene_list.html", scene_plan=plan, upcoming=upcoming)


@require_safe
def scene_detail(request: HttpRequest, campaign_id: str, scene_id: str) -> HttpResponse:
    viewer = Viewer(get_game_master_or_403(request, campaign_id))
    scene = selectors.get_planned_scene_or_404(viewer.member, scene_id)
    return render_campaign_page(request, viewer, "planning/scene_detail.html", scene=scene)


@require_http_methods(["GET", "POST"])
def scene_edit(request: HttpRequest, campaign_id: str, scene_id: str = "") -> HttpResponse:
    """Without `scene_id`, create a scene."""
    viewer = Viewer(get_game_master_or_403(request, campaign_id))
    member = viewer.member
    member.check_can_play()
    scene = selectors.get_planned_scene_or_404(member, scene_id) if scene_id else None
    values = _get_stored_values(viewer, scene)
    error = None
    if request.method == "POST":
        values = {name: request.POST.get(name, "") for name in ("title", "notes")}
        values |= {name: request.POST.getlist(name) for name in ("characters", "pages")}
        try:
            if scene:
                values["version"] = request.POST.get("version", "")
                services.update_planned_scene(member, scene_id, values)
            else:
                scene_id = services.create_planned_scene(member, values).pk
            return redirect(reverse("planned-scenes", args=[campaign_id], fragment=f"scene-{scene_id}"))
        except (InvalidInputError, ConflictError) as exception:
            error = exception
            if error.code == "edit_conflict":
                # The response shows the conflicting version, so a second save may overwrite it.
                scene = selectors.get_planned_scene_or_404(member, scene_id)
                values["version"] = scene.version
    candidates = [
        character
        for character in viewer.characters
        if (character.npc and character.status not in TERMINAL_STATUSES) or character.pk in values["characters"]
    ]
    response = render_campaign_page(
        request,
        viewer,
        "planning/scene_form.html",
        scene=scene,
        values=values,
        error=error,
        candidates=sorted(candidates, key=lambda character: (not character.hidden, not character.active)),
        pages=get_visible_pages(member).order_by("name").values_list("pk", "title"),
    )
    response.status_code = error.status if error else 200
    return response


def _get_stored_values(viewer: Viewer, scene: PlannedScene | None) -> dict[str, Any]:
    if scene is None:
        return {"title": "", "notes": "", "characters": [], "pages": []}
    return {
        "version": scene.version,
        "title": scene.title,
        "notes": scene.notes,
        "characters": [character.pk for character in selectors.get_cast(viewer, scene.cast)],
        "pages": [page.pk for page in scene.pages.all()],
    }


@require_POST
def scene_move(request: HttpRequest, campaign_id: str, scene_id: str) -> HttpResponse:
    """The position is absolute, so that a repeated request moves the scene once."""
    member = get_game_master_or_403(request, campaign_id)
    services.update_planned_scene(member, scene_id, {"position": request.POST.get("position", "")})
    return HttpResponse(status=204)


@require_POST
def scene_delete(request: HttpRequest, campaign_id: str, scene_id: str) -> HttpResponse:
    services.delete_planned_scene(get_game_master_or_403(request, campaign_id), scene_id)
    return redirect("planned-scenes", campaign_id)
