"""Views that import characters from files and export a character to a file."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.text import get_text_list
from django.views.decorators.http import require_http_methods, require_safe

from characters.export import build_character_file
from characters.importers.base import CharacterData
from characters.importers.preview import get_duplicate_warnings, summarize_character
from characters.importers.registry import describe_supported_formats
from characters.visibility import get_viewer_and_character_or_404, get_viewer_or_404
from core.exceptions import InvalidInputError
from core.http import build_attachment_response
from core.request_policy import accepts_upload, runs_in_bulk_pool
from pages.shortcuts import render_campaign_page
from play.idempotency import IdempotencyKey
from play.services.character_import import import_characters, read_characters

# The `npc` and `hidden` flags for each value of the preview's `as-<index>` select.
_IMPORT_FLAGS = {"character": (False, False), "npc": (True, False), "hidden": (True, True)}


@require_http_methods(["GET", "POST"])
@accepts_upload()
def character_import(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """The browser uploads the files twice, to preview and then to save, so the server keeps no state in between."""
    viewer = get_viewer_or_404(request, campaign_id)
    viewer.member.check_can_play()
    if request.method == "GET":
        return render_campaign_page(
            request, viewer, "characters/import.html", formats=describe_supported_formats(viewer.campaign.game)
        )
    upload = read_characters(viewer.member, request.FILES.getlist("file"))
    if "save" not in request.POST:
        duplicate_warnings = get_duplicate_warnings(upload.characters, viewer.characters)
        previews = zip(upload.characters, map(summarize_character, upload.characters), duplicate_warnings, strict=True)
        template = "characters/import.html#preview"
        return render_campaign_page(request, viewer, template, previews=previews, file_errors=upload.errors)

    selected = _select_characters(request, upload.characters)
    created = import_characters(
        viewer.member,
        selected,
        IdempotencyKey.from_request(request, [character_data.name for character_data in selected]),
    )
    messages.success(request, f"Imported {_format_names([character.name for character in created])}.")
    destination = created[0] if len(created) == 1 else viewer.campaign
    return HttpResponse(headers={"HX-Redirect": destination.get_absolute_url()})


@require_safe
@runs_in_bulk_pool
def character_export(request: HttpRequest, character_id: str) -> HttpResponse:
    return build_attachment_response(build_character_file(*get_viewer_and_character_or_404(request, character_id)))


def _select_characters(request: HttpRequest, candidates: list[CharacterData]) -> list[CharacterData]:
    flags = [_IMPORT_FLAGS.get(request.POST.get(f"as-{index}", "")) for index in range(len(candidates))]
    selected = [
        replace(character_data, npc=flag[0], hidden=flag[1])
        for character_data, flag in zip(candidates, flags, strict=True)
        if flag
    ]
    if not selected:
        raise InvalidInputError("Choose at least one character to import.")
    return selected


def _format_names(names: list[str]) -> str:
    return get_text_list(list(names), "and") if len(names) <= 4 else f"{len(names)} characters"
