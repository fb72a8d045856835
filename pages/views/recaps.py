"""Views that edit a recap, star an entry, and dismiss the *Previously* card."""

from typing import Annotated

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from pydantic import Field

from campaigns.permissions import get_game_master_or_403, get_member_or_404
from characters.visibility import Viewer, get_viewer_or_404
from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Schema, validate_input
from journal.recaps.previously import dismiss_card
from journal.recaps.selectors import get_recap_or_404
from journal.recaps.services import update_recap
from journal.stars import set_star
from pages.entry_rendering import get_star_context
from pages.form_data import parse_form_data
from pages.shortcuts import render_campaign_page


@require_http_methods(["GET", "POST"])
def recap_edit(request: HttpRequest, campaign_id: str, subject: str, number: int) -> HttpResponse:
    member = get_game_master_or_403(request, campaign_id)
    member.check_can_play()
    recap = get_recap_or_404(member, subject, number)
    error = None
    if request.method == "POST":
        text = "" if "discard" in request.POST else request.POST.get("text", "")
        values = {"text": text, "version": request.POST.get("version", "")}
        try:
            return redirect(update_recap(member, subject, number, values).edited)
        except (InvalidInputError, ConflictError) as exception:
            error = exception
            if error.code == "edit_conflict":
                # The response shows the conflicting text, so a second save may overwrite that version.
                values["version"] = str(recap.edited.version)
    else:
        values = {"text": recap.edited.text or recap.generated_text, "version": str(recap.edited.version)}
    response = render_campaign_page(
        request, Viewer(member), "recaps/form.html", recap=recap, values=values, error=error
    )
    response.status_code = error.status if error else 200
    return response


class _StarInput(Schema):
    starred: bool


@require_POST
def entry_star(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    """Return the updated button, because the log's page does not refresh its entries."""
    viewer = get_viewer_or_404(request, campaign_id)
    params = validate_input(_StarInput, parse_form_data(request.POST))
    starred_by = set_star(viewer, number, is_starred=params.starred)
    return render(request, "recaps/star.html", get_star_context(viewer.member, number, starred_by))


class _DismissalInput(Schema):
    session: Annotated[int, Field(ge=0)] = 0


@require_POST
def previously_dismiss(request: HttpRequest, campaign_id: str) -> HttpResponse:
    member = get_member_or_404(request, campaign_id)
    dismiss_card(member, validate_input(_DismissalInput, parse_form_data(request.POST)).session)
    return HttpResponse()
