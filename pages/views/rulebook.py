from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from characters.visibility import get_viewer_or_404
from journal.wiki.selectors import HOUSE_RULES_TITLE, get_house_rules_page
from pages.shortcuts import render_campaign_page


@require_safe
def rulebook_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    return render_campaign_page(
        request,
        viewer,
        "campaigns/rulebook.html",
        house_rules_title=HOUSE_RULES_TITLE,
        page=get_house_rules_page(viewer.member),
    )
