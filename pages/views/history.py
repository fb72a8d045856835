"""Views for the history of a character's fields, as charts and as a list of entries."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from audit.search import BeforeCursorQuery
from characters.visibility import get_viewer_and_character_or_404, get_viewer_or_404
from pages.shortcuts import render_campaign_page
from pages.svg_charts import format_event_label, render_line_chart
from play.selectors.charts import ChartQuery, build_charts, get_chart_fields
from play.selectors.field_history import get_field_history


@require_safe
def chart_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    query = ChartQuery.from_query(request.GET)
    field_charts = build_charts(viewer, query)
    return render_campaign_page(
        request,
        viewer,
        "log/charts.html",
        query=query,
        fields=get_chart_fields(viewer, query),
        selected_field=field_charts[0].field if field_charts else "",
        charts=[(chart, render_line_chart(chart, viewer.campaign)) for chart in field_charts],
        marker_labels=sorted({format_event_label(key) for chart in field_charts for _, key in chart.major_events}),
    )


@require_safe
def field_history_page(request: HttpRequest, character_id: str, field: str) -> HttpResponse:
    """Render the history of `field`: a full page, or for htmx the dialog's content or the steps `before` an entry."""
    viewer, character = get_viewer_and_character_or_404(request, character_id)
    before = BeforeCursorQuery.from_query(request.GET).before
    partial = "" if "HX-Request" not in request.headers else "#history" if before is None else "#steps"
    history = get_field_history(viewer, character, field, before)
    context = {"character": character, "field": field, "history": history, "in_dialog": bool(partial)}
    return render_campaign_page(request, viewer, f"log/field_history.html{partial}", **context)
