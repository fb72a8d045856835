"""Views that list, show, share and delete wiki pages."""

from collections import Counter
from dataclasses import asdict
from functools import partial
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from campaigns.models import Member, Role
from campaigns.permissions import get_member_or_404
from characters.visibility import get_viewer_and_character_or_404, get_viewer_or_404
from journal.index.services import get_link_targets
from journal.index.text import parse_target
from journal.models import Audience
from journal.wiki import selectors, services
from journal.wiki.completion import CompletionQuery, suggest_targets
from journal.wiki.links import LinkResolver
from journal.wiki.permissions import check_can_manage_page, is_editor, is_manager
from journal.wiki.schemas import PageFilters
from pages.shortcuts import flash_errors, render_campaign_page

PAGES_PER_SCREEN = 60
MAX_LISTED_FILTERS = 60
MAX_LISTED_MISSING_PAGES = 12


@require_safe
def page_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    filters = PageFilters.from_query(request.GET)
    # A callable, so that the pages are loaded only if the template's fragment is not cached.
    listing = partial(_build_listing, viewer.member, filters, request.GET.get("page"))
    return render_campaign_page(request, viewer, "wiki/page_list.html", filters=filters, listing=listing)


def _build_listing(member: Member, filters: PageFilters, page_number: str | None) -> dict[str, Any]:
    pages = selectors.filter_pages(selectors.list_pages(member), filters)
    prefix = f"{filters.directory}/" if filters.directory else ""
    subdirectories = Counter(
        page.directory.removeprefix(prefix).partition("/")[0] for page in pages if page.directory != filters.directory
    ).most_common(MAX_LISTED_FILTERS)
    return {
        "subdirectories": [(name, prefix + name, count) for name, count in sorted(subdirectories)],
        "tags": sorted(Counter(tag.lower() for page in pages for tag in page.tags).most_common(MAX_LISTED_FILTERS)),
        "page_obj": Paginator(pages, PAGES_PER_SCREEN).get_page(page_number),
    }


@require_safe
def page_detail(request: HttpRequest, campaign_id: str, page_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    member = viewer.member
    page = selectors.get_page_or_404(member, page_id)
    resolver = LinkResolver(viewer)
    # Its own title is included, so that one query also serves its backlinks.
    destinations = resolver.resolve_targets(
        [page.title, *get_link_targets(page.text), *get_link_targets(page.secret_text)]
    )
    missing_titles = dict.fromkeys(
        [*parse_target(target)][-1].name for target, destination in destinations.items() if destination is None
    )
    return render_campaign_page(
        request,
        viewer,
        "wiki/page_detail.html",
        page=page,
        link_resolver=resolver,
        backlinks=resolver.get_backlinks(page),
        missing_titles=[title for title in missing_titles if title][:MAX_LISTED_MISSING_PAGES],
        subject=selectors.get_page_character(viewer, page),
        can_edit=member.can_play_now and is_editor(member, page),
        can_manage=member.can_play_now and is_manager(member, page),
    )


@require_http_methods(["GET", "POST"])
def page_share(request: HttpRequest, campaign_id: str, page_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    member = viewer.member
    page = selectors.get_page_or_404(member, page_id)
    check_can_manage_page(member, page)
    if request.method == "POST":
        form = request.POST
        audience = form.get("audience")
        data = {
            "audience": audience,
            "readers": form.getlist("readers") if audience == Audience.CHOSEN else None,
            # The form sends "false" first, which a checked box overrides.
            "players_can_edit": form.get("players_can_edit"),
        }
        with flash_errors(request):
            services.update_page(member, page_id, data)
            return redirect(page)
    candidates = (
        viewer.campaign.members.filter(removed=False).exclude(role=Role.GAME_MASTER).exclude(number=page.owner or 0)
    )
    context = {"candidates": candidates.order_by("name"), "reader_numbers": selectors.get_reader_numbers(member, page)}
    return render_campaign_page(request, viewer, "wiki/page_share.html", page=page, **context)


@require_POST
def page_show(request: HttpRequest, campaign_id: str, page_id: str) -> HttpResponse:
    with flash_errors(request):
        services.show_page(get_member_or_404(request, campaign_id), page_id)
        messages.success(request, "The page is on its readers' screens.")
    return redirect("wiki-page", campaign_id, page_id)


@require_POST
def page_delete(request: HttpRequest, campaign_id: str, page_id: str) -> HttpResponse:
    with flash_errors(request):
        services.delete_page(get_member_or_404(request, campaign_id), page_id)
        messages.success(request, "The page is deleted.")
        return redirect("wiki", campaign_id)
    return redirect("wiki-page", campaign_id, page_id)


@require_POST
def task_update(request: HttpRequest, campaign_id: str, page_id: str) -> HttpResponse:
    services.set_task(get_member_or_404(request, campaign_id), page_id, request.POST.dict())
    return HttpResponse(status=204)


@require_POST
def notice_dismiss(request: HttpRequest, campaign_id: str, page_id: str) -> HttpResponse:
    services.dismiss_notice(get_member_or_404(request, campaign_id), page_id)
    headers = {"HX-Redirect": reverse("wiki-page", args=[campaign_id, page_id])} if "open" in request.GET else None
    return HttpResponse(headers=headers)


@require_safe
def notice_detail(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Return the page that is being shown to the viewer, for pages that do not refresh themselves."""
    viewer = get_viewer_or_404(request, campaign_id)
    if request.GET.get("revision") == str(viewer.campaign.unlogged_revision_count):
        return HttpResponse(status=204)
    return render_campaign_page(request, viewer, "wiki/notice.html")


@require_safe
def link_completion(request: HttpRequest, campaign_id: str) -> HttpResponse:
    suggestions = suggest_targets(get_viewer_or_404(request, campaign_id), CompletionQuery.from_query(request.GET).q)
    return JsonResponse({"results": list(map(asdict, suggestions))})


@require_safe
def character_mentions(request: HttpRequest, character_id: str) -> HttpResponse:
    """Return the pages about a character and the texts that link to it, as a section of its page."""
    viewer, character = get_viewer_and_character_or_404(request, character_id)
    resolver = LinkResolver(viewer)
    pages = selectors.get_pages_about(viewer.member, character.pk)
    resolver.resolve_texts(*(page.text for page in pages))
    context = {"character": character, "pages": pages, "backlinks": resolver.get_backlinks(character)}
    return render_campaign_page(request, viewer, "wiki/character_mentions.html", link_resolver=resolver, **context)
