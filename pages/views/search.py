from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from characters.visibility import get_viewer_or_404
from journal.search.selectors import SearchQuery, search_campaign
from pages.shortcuts import render_campaign_page


@require_safe
def search_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """For htmx, return the dialog with the search box, or only the results once there is a `q` parameter."""
    viewer = get_viewer_or_404(request, campaign_id)
    query = SearchQuery.from_query(request.GET)
    template = "search/page.html"
    if "HX-Request" in request.headers:
        template = "search/form.html#results" if "q" in request.GET else "search/dialog.html"
    return render_campaign_page(request, viewer, template, query=query, groups=search_campaign(viewer, query))
