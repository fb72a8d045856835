"""Views for dice statistics and for verifying the log's hash chain."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from audit.dice_statistics import compute_face_distributions
from audit.verification import ChainCheckQuery, check_chain, format_head
from characters.visibility import get_viewer_or_404
from core.request_policy import runs_in_bulk_pool
from pages.shortcuts import render_campaign_page
from pages.svg_charts import render_bar_chart


@require_safe
def dice_statistics_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    charts = [(tally, render_bar_chart(tally)) for tally in compute_face_distributions(viewer)]
    return render_campaign_page(request, viewer, "log/dice_statistics.html", tallies=charts)


@require_safe
def verification_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    return render_campaign_page(request, viewer, "log/verification.html", head=format_head(viewer.campaign))


@require_safe
@runs_in_bulk_pool
def chain_check(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    result = check_chain(viewer.campaign, ChainCheckQuery.from_query(request.GET))
    return render_campaign_page(request, viewer, "log/verification.html#result", result=result)
