"""Views that list, show and edit game sessions."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.permissions import get_game_master_or_403
from characters.visibility import Viewer, get_viewer_or_404
from core.exceptions import ConflictError, InvalidInputError
from journal.recaps.selectors import Recap
from journal.sessions.selectors import get_attendee_numbers, get_session_or_404, get_sessions
from journal.sessions.services import update_session
from pages.shortcuts import render_campaign_page


@require_safe
def session_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    return render_campaign_page(request, viewer, "sessions/list.html", sessions=get_sessions(viewer.campaign)[::-1])


@require_safe
def session_detail(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    campaign = viewer.campaign
    session = get_session_or_404(get_sessions(campaign), number)
    attendees = campaign.members.filter(number__in=get_attendee_numbers(session)).order_by("number")
    context = {"session": session, "attendees": attendees, "recap": Recap(campaign, session)}
    return render_campaign_page(request, viewer, "sessions/detail.html", **context)


@require_http_methods(["GET", "POST"])
def session_edit(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    member = get_game_master_or_403(request, campaign_id)
    member.check_can_play()
    session = get_session_or_404(get_sessions(member.campaign), number)
    details = session.details
    attendees = list(map(str, get_attendee_numbers(session)))
    values: dict[str, Any] = {"title": details.title, "date": str(details.date), "version": details.version}
    error = None
    if request.method == "POST":
        values = {name: request.POST.get(name, "") for name in values}
        # An unchanged list is omitted, so that a derived one keeps following the log.
        changed = (
            {} if request.POST.getlist("attendees") == attendees else {"attendees": request.POST.getlist("attendees")}
        )
        attendees = request.POST.getlist("attendees")
        try:
            update_session(member, number, values | changed)
            return redirect(details)
        except (InvalidInputError, ConflictError) as exception:
            error = exception
            if error.code == "edit_conflict":
                details.refresh_from_db()
                values["version"] = details.version
    context = {"session": session, "values": values, "attendees": attendees, "error": error}
    response = render_campaign_page(request, Viewer(member), "sessions/form.html", **context)
    response.status_code = error.status if error else 200
    return response
