"""Views that create and edit a wiki page, and show and restore its earlier versions."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from campaigns.models import Member
from characters.visibility import Viewer, get_viewer_or_404
from core.exceptions import ApplicationError, ConflictError, InvalidInputError
from core.schemas import Json
from journal.models import Audience, WikiPage
from journal.models.wiki import CONTENT_FIELDS, AbstractWikiContent
from journal.wiki import selectors, services
from journal.wiki.permissions import check_can_edit_page
from pages.shortcuts import flash_errors, render_campaign_page

_LIST_FIELDS = ("tags", "aliases")
_LIST_SEPARATOR = ", "
_FIELD_LABELS = {"directory": "folder", "secret_text": "secret part", "aliases": "other names"}


@require_http_methods(["GET", "POST"])
def page_create(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """The query parameters `title`, `directory`, `character` and `audience` prefill the form."""
    viewer = get_viewer_or_404(request, campaign_id)
    member = viewer.member
    member.check_can_play()
    character = viewer.get_character_or_404(request.GET["character"]) if request.GET.get("character") else None
    values = dict.fromkeys(CONTENT_FIELDS, "") | {
        "title": request.GET.get("title", f"Notes on {character.name}"[:100] if character else ""),
        "directory": request.GET.get("directory", ""),
        "audience": Audience.GAME_MASTER
        if member.is_game_master and request.GET.get("audience") != Audience.TABLE
        else Audience.TABLE,
    }
    error = None
    if request.method == "POST":
        values |= request.POST.dict()
        data = _parse_content(request.POST) | {"audience": values["audience"], "character": character and character.pk}
        try:
            return _redirect_after_save(services.create_page(member, data))
        except (InvalidInputError, ConflictError) as exception:
            error = exception
    return _render_editor(request, viewer, error, page=None, values=values, conflicts=[])


@require_http_methods(["GET", "POST"])
def page_edit(request: HttpRequest, campaign_id: str, page_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    member = viewer.member
    page = selectors.get_page_or_404(member, page_id)
    values = _format_content(page) | {"version": page.version}
    error = None
    conflicts: list[tuple[str, str]] = []
    if request.method == "GET":
        check_can_edit_page(member, page)
    else:
        values |= request.POST.dict()
        data = _parse_content(request.POST, page) | {"version": request.POST.get("version", "")}
        try:
            return _redirect_after_save(services.update_page(member, page_id, data))
        except (InvalidInputError, ConflictError) as exception:
            error = exception
            if error.code == "edit_conflict":
                # The response shows the conflicting version, so a second save may replace it.
                page = selectors.get_page_or_404(member, page_id)
                values, conflicts = _rebase_values(member, page, values)
    return _render_editor(request, viewer, error, page=page, values=values, conflicts=conflicts)


def _rebase_values(member: Member, page: WikiPage, values: Json) -> tuple[Json, list[tuple[str, str]]]:
    """Return the form's `values` on top of the current version, and the label and current value of each conflict."""
    base = selectors.get_visible_revisions(member, page).filter(version=values["version"]).first()
    base_values = _format_content(selectors.redact_content(member, base)) if base else {}
    rebased_values = values | {"version": page.version}
    conflicts = []
    for field, current_value in _format_content(page).items():
        if values[field].replace("\r\n", "\n") in {base_values.get(field), current_value}:
            rebased_values[field] = current_value
        elif current_value != base_values.get(field):
            conflicts.append((_FIELD_LABELS.get(field, field), current_value))
    return rebased_values, conflicts


def _format_content(page: AbstractWikiContent) -> Json:
    content = {field: getattr(page, field) for field in CONTENT_FIELDS}
    return content | {field: _LIST_SEPARATOR.join(content[field]) for field in _LIST_FIELDS}


def _parse_content(form: QueryDict, page: WikiPage | None = None) -> Json:
    """Omit a list that is unchanged from `page`, so that an imported alias with a comma in it is not split."""
    content: Json = {field: form[field] for field in CONTENT_FIELDS if field in form}
    for field in content.keys() & _LIST_FIELDS:
        text = content.pop(field)
        if page is None or text != _format_content(page)[field]:
            content[field] = [name for name in text.split(",") if name.strip()]
    return content


def _redirect_after_save(page: WikiPage) -> HttpResponse:
    # The fragment tells `drafts.js` that the submitted draft is stored, which a redirect to the login page does not.
    return redirect(f"{page.get_absolute_url()}#saved")


def _render_editor(
    request: HttpRequest, viewer: Viewer, error: ApplicationError | None, **context: Any
) -> HttpResponse:
    response = render_campaign_page(request, viewer, "wiki/page_form.html", error=error, **context)
    response.status_code = error.status if error else 200
    return response


@require_http_methods(["GET", "POST"])
def page_history(request: HttpRequest, campaign_id: str, page_id: str) -> HttpResponse:
    """A POST erases the history."""
    viewer = get_viewer_or_404(request, campaign_id)
    member = viewer.member
    page = selectors.get_page_or_404(member, page_id)
    if request.method == "POST":
        services.erase_history(member, page_id)
        return redirect("wiki-history", campaign_id, page_id)
    context = {"revisions": selectors.list_revisions(member, page), "member_names": _get_member_names(member)}
    return render_campaign_page(request, viewer, "wiki/page_history.html", page=page, **context)


@require_http_methods(["GET", "POST"])
def revision_detail(request: HttpRequest, campaign_id: str, page_id: str, version: int) -> HttpResponse:
    """A POST restores the revision."""
    viewer = get_viewer_or_404(request, campaign_id)
    member = viewer.member
    page = selectors.get_page_or_404(member, page_id)
    revision = selectors.get_revision_or_404(member, page, version)
    if request.method == "POST":
        with flash_errors(request):
            services.restore_revision(member, page_id, version)
            messages.success(request, f"Version {version} is restored. The version that it replaced is in the history.")
            return redirect(page)
    context = {"revision": revision, "member_names": _get_member_names(member)}
    return render_campaign_page(request, viewer, "wiki/revision_detail.html", page=page, **context)


def _get_member_names(member: Member) -> dict[int, str]:
    return dict(member.campaign.members.values_list("number", "name"))
