"""Views for actions and questions. For an action, GET returns its form and POST runs it."""

import re

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from audit.visibility import VisibleEntry
from characters.models import Character
from characters.visibility import Viewer, get_viewer_and_character_or_404, get_viewer_or_404
from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Json
from pages.entry_rendering import render_entry
from pages.form_data import parse_form_data
from pages.shortcuts import render_campaign_page
from play.actions import get_action_or_404
from play.idempotency import IdempotencyKey
from play.permissions import check_can_run_action
from play.services.actions import get_action_entry, run_action
from play.services.questions import ask_question
from rules.engine.dice import FacesRequiredError

MAX_KEYPAD_SIDES = 20


def _get_viewer_and_character(
    request: HttpRequest, campaign_id: str, character_id: str
) -> tuple[Viewer, Character | None]:
    return (
        get_viewer_and_character_or_404(request, character_id)
        if character_id
        else (get_viewer_or_404(request, campaign_id), None)
    )


@require_http_methods(["GET", "POST"])
def action_view(request: HttpRequest, name: str, campaign_id: str = "", character_id: str = "") -> HttpResponse:
    viewer, character = _get_viewer_and_character(request, campaign_id, character_id)
    if request.method == "GET":
        return _render_action_form(request, viewer, character, name)

    # In an edit, a blank field clears the value.
    data = parse_form_data(request.POST, keep_blanks=name == "edit-character")
    idempotency_key = IdempotencyKey.from_request(request, data)
    try:
        return run_posted_action(request, viewer, name, data, character_id or None, idempotency_key)
    except ConflictError as error:
        if error.code == "unchanged" and character:
            return _redirect_client(request, character.get_absolute_url())
        raise


def run_posted_action(
    request: HttpRequest,
    viewer: Viewer,
    name: str,
    data: Json,
    character_id: str | None,
    idempotency_key: IdempotencyKey | None,
) -> HttpResponse:
    """Run the action `name` with a form's `data`. Respond with its entry, a prompt for real dice, or a redirect."""
    real_dice = data.pop("real_dice", None) == "true"
    next_page = data.pop("then", None)
    _parse_faces(data)
    try:
        number = run_action(
            viewer.member,
            name,
            data,
            character_id=character_id,
            idempotency_key=idempotency_key,
            real_dice=real_dice,
        )
    except FacesRequiredError as needed:
        return _render_faces_prompt(request, needed)
    entry = get_action_entry(viewer.member, number)
    if next_page or "HX-Request" not in request.headers:
        return _redirect_client(request, _get_success_url(entry, next_page))
    return build_entry_response(entry)


def build_entry_response(entry: VisibleEntry) -> HttpResponse:
    headers = {"Brink-Revision": entry.viewer.campaign.revision, "Brink-Entry": entry.number}
    return HttpResponse(render_entry(entry), headers=headers)


def _render_action_form(request: HttpRequest, viewer: Viewer, character: Character | None, name: str) -> HttpResponse:
    campaign = viewer.campaign
    definition = get_action_or_404(campaign.game, name, "character" if character else "campaign")
    check_can_run_action(viewer.member, definition, character)
    response = render_campaign_page(
        request,
        viewer,
        [f"{campaign.system}/forms/{name}.html", f"actions/forms/{name}.html", "actions/form.html"],
        action=definition,
        character=character,
        sheet=character.sheet if character else None,
        params=request.GET,
    )
    # The form sends this back as `last_seen_entry`.
    response["Brink-Head"] = campaign.head
    return response


def _parse_faces(data: Json) -> None:
    """Split each string in `data["faces"]` in place, at any separator that a phone's keyboard may offer."""
    raw_faces = data.get("faces")
    if not isinstance(raw_faces, dict):
        return
    data["faces"] = {name: re.findall(r"[^\s,;.]+", str(text)) for name, text in raw_faces.items() if text}
    if not all(face.isdecimal() for faces in data["faces"].values() for face in faces):
        raise InvalidInputError.for_field("faces", "Type each die's face as a number, with spaces between them.")


def _render_faces_prompt(request: HttpRequest, needed: FacesRequiredError) -> HttpResponse:
    form_data: QueryDict = request.POST.copy()
    field = f"faces.{needed.name}"
    context = {
        "needed": needed,
        "hidden_fields": [(name, value) for name, values in form_data.lists() if name != field for value in values],
        "field": field,
        # Repeated rolls of one name take their faces from one list.
        "previous_faces": form_data.get(field, ""),
        "faces": range(1, needed.sides + 1) if needed.sides <= MAX_KEYPAD_SIDES else (),
    }
    response = render(request, "actions/real_dice.html", context)
    response["HX-Retarget"] = "#dialog"
    return response


def _get_success_url(entry: VisibleEntry, next_page: str | None) -> str:
    character_number = entry.body.character or next(iter(entry.body.involved), None)
    if next_page != "campaign" and character_number:
        return reverse("character", args=[entry.viewer.get_character_id(character_number)])
    return entry.viewer.campaign.get_absolute_url()


def _redirect_client(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponse(headers={"HX-Redirect": url}) if "HX-Request" in request.headers else redirect(url)


@require_safe
def question_view(request: HttpRequest, name: str, campaign_id: str = "", character_id: str = "") -> HttpResponse:
    """Answer the question `name`. Parameters that it does not declare are ignored, so a form can send all fields."""
    viewer, character = _get_viewer_and_character(request, campaign_id, character_id)
    data = parse_form_data(request.GET)
    if definition := viewer.campaign.game.questions.get(name):
        data = {field: value for field, value in data.items() if field in definition.input.model_fields}
    answer = ask_question(viewer.member, name, data, character_id=character_id or None)
    template = f"{viewer.campaign.system}/answers/{name}.html"
    return render_campaign_page(request, viewer, template, answer=answer, character=character)
