"""Views for a character's notes and portrait, which are stored outside the log."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods, require_safe

from characters.models import Character, Note
from characters.permissions import check_can_edit_character
from characters.selectors import get_note_or_404, get_notes, get_portrait_file
from characters.services.notes import write_note
from characters.services.portraits import remove_portrait, set_portrait
from characters.visibility import Viewer, get_viewer_and_character_or_404
from core.exceptions import ConflictError, InvalidInputError
from core.http import build_cacheable_response
from core.request_policy import accepts_upload
from pages.shortcuts import render_campaign_page


@require_safe
def note_list(request: HttpRequest, character_id: str) -> HttpResponse:
    return _render_note_list(request, *get_viewer_and_character_or_404(request, character_id))


@require_http_methods(["GET", "POST"])
def note_detail(request: HttpRequest, character_id: str, kind: str) -> HttpResponse:
    viewer, character = get_viewer_and_character_or_404(request, character_id)
    editor_context: dict[str, Any] = {}
    if request.method == "POST":
        # Browsers submit a line break as CRLF, but count it as one character.
        text = request.POST.get("text", "").replace("\r\n", "\n")
        try:
            write_note(viewer, character, kind, {"text": text, "version": request.POST.get("version")})
        except ConflictError as error:
            if error.code != "edit_conflict":
                raise
            editor_context = {"editing": True, "draft_text": text, "conflict": error}
    current_note = get_note_or_404(viewer, character, kind)
    if "edit" in request.GET:
        check_can_edit_character(viewer, character)
        editor_context = {"editing": True, "draft_text": current_note.text}
    return _render_for_character(
        request, viewer, character, "characters/note_list.html#note", note=current_note, **editor_context
    )


@require_http_methods(["GET", "HEAD", "POST", "DELETE"])
@accepts_upload()
def portrait_detail(request: HttpRequest, character_id: str) -> HttpResponse:
    viewer, character = get_viewer_and_character_or_404(request, character_id)
    if request.method == "DELETE":
        remove_portrait(viewer, character)
    elif request.method != "POST":
        return build_cacheable_response(request, get_portrait_file(character))
    elif "file" in request.FILES:
        set_portrait(viewer, character, request.FILES.getlist("file")[0])
    else:
        raise InvalidInputError.for_field("file", "Choose a picture.")
    return _render_note_list(request, viewer, character)


def _render_note_list(request: HttpRequest, viewer: Viewer, character: Character) -> HttpResponse:
    # Only the game master sees an NPC's notes, so one kind is enough.
    default_kinds = [Note.Kind.GAME_MASTER] if character.npc else Note.Kind.values
    visible_notes = [note for note in get_notes(viewer, character) if note.text or note.kind in default_kinds]
    return _render_for_character(request, viewer, character, "characters/note_list.html", notes=visible_notes)


def _render_for_character(
    request: HttpRequest, viewer: Viewer, character: Character, template: str, **context: Any
) -> HttpResponse:
    can_act = viewer.member.can_play_now and viewer.can_edit_character(character)
    return render_campaign_page(request, viewer, template, character=character, can_act=can_act, **context)
