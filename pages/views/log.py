"""Views for the log: search, live updates, CSV export and single entries."""

from collections.abc import Hashable, Iterable
from typing import Any, get_args
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from audit.csv_export import export_log_csv
from audit.models import EntryFlag, Message
from audit.search import PAGE_SIZE, LogFilters, iter_matching_entries, search_entries
from characters.visibility import Viewer, get_viewer_or_404
from core.http import build_streaming_attachment_response
from core.request_policy import runs_in_bulk_pool
from core.schemas import humanize_key
from journal.models import Part
from journal.selectors import get_titles
from pages.entry_rendering import render_entries
from pages.fragment_cache import get_or_render_fragment
from pages.shortcuts import render_campaign_page
from play.actions import get_actions
from play.administration import AdministrativeAction
from rules.engine.records import Outcome


@require_safe
def entry_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    filters = LogFilters.from_query(request.GET)
    page = search_entries(viewer, filters)
    context = {"entries": page.entries, "next_query": page.next and urlencode(page.next.as_json())}
    if "HX-Request" in request.headers:
        return render_campaign_page(request, viewer, "log/entry_list.html#entries", **context)
    return render_campaign_page(
        request,
        viewer,
        "log/entry_list.html",
        filters=filters,
        query=urlencode(filters.model_dump(exclude_none=True, exclude={"before", "after"})),
        choices=_build_filter_options(viewer, filters),
        **context,
    )


def _build_filter_options(viewer: Viewer, filters: LogFilters) -> dict[str, SafeString]:
    """Return the `<option>` elements for each filter, by the filter's name."""
    campaign = viewer.campaign
    titles = get_titles(viewer.member, Part.STORY)
    actions = (action for action in get_actions(campaign.game).values() if action.is_enabled(campaign.options))
    choices: dict[str, Iterable[tuple[Any, Any]]] = {
        "kind": [("talk", "Only talk"), ("rolls", "Only rolls")],
        "character": (
            (character.id, character.name)
            for character in sorted(viewer.characters, key=lambda character: (character.npc, character.name))
        ),
        "player": campaign.members.order_by("name").values_list("number", "name"),
        "action": sorted(
            [*((action.name, action.label) for action in actions), *AdministrativeAction.choices],
            key=lambda choice: choice[1],
        ),
        "outcome": ((outcome, humanize_key(outcome)) for outcome in get_args(Outcome.__value__)),
        "story": (
            (story, f"{story}: {titles[story]}" if story in titles else story)
            for story in range(campaign.state.story, 0, -1)
        ),
    }
    return {
        name: _render_options(tuple(filter_choices), getattr(filters, name)) for name, filter_choices in choices.items()
    }


def _render_options(choices: tuple[tuple[Any, Any], ...], selected: Hashable) -> SafeString:
    rows = ((value, " selected" if value == selected else "", label) for value, label in choices)
    return get_or_render_fragment(
        (choices, selected), lambda: format_html_join("", '<option value="{}"{}>{}</option>', rows)
    )


@require_safe
def entry_updates(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Return the entries numbered above the `after` parameter, and older ones that have changed since then."""
    viewer = get_viewer_or_404(request, campaign_id)
    filters = LogFilters.from_query(request.GET)
    since = filters.after or 0
    head = viewer.campaign.head
    page = search_entries(viewer, filters.model_copy(update={"after": since}))
    flagged_numbers = (
        EntryFlag.objects.filter(campaign=campaign_id, by__gt=since).order_by("-by").values_list("number", flat=True)
    )
    flagged_entries = iter_matching_entries(
        viewer, filters.model_copy(update={"after": None}), numbers=list(flagged_numbers[: 10 * PAGE_SIZE])
    )
    # Regardless of the filters, which an amended text may no longer match. The page only replaces those that it has.
    amended_numbers = Message.objects.filter(campaign=campaign_id, amended_head__gte=since, number__lte=since)
    amended_entries = iter_matching_entries(
        viewer, LogFilters(), numbers=list(amended_numbers.values_list("number", flat=True)[: 10 * PAGE_SIZE])
    )
    last_number = page.entries[-1].number if page.next else head
    headers = {"Brink-Reached": last_number, "Brink-Head": head, "Cache-Control": "private, no-store"}
    return HttpResponse(render_entries([*flagged_entries, *amended_entries, *page.entries]), headers=headers)


@require_safe
@runs_in_bulk_pool
def log_export(request: HttpRequest, campaign_id: str) -> StreamingHttpResponse:
    file = export_log_csv(get_viewer_or_404(request, campaign_id), LogFilters.from_query(request.GET))
    return build_streaming_attachment_response(file)


@require_safe
def entry_page(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    return render_campaign_page(request, viewer, "log/entry_page.html", entry=viewer.get_entry_or_404(number))


@require_safe
def entry_details_fragment(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    return render_campaign_page(request, viewer, "log/entry_details.html", entry=viewer.get_entry_or_404(number))
