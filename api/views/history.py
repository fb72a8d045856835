"""Field history, charts and the log's CSV export."""

from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component
from api.serializers.entries import EntrySchema, serialize_entry
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import build_next_url
from audit.csv_export import export_log_csv
from audit.search import BeforeCursorQuery, LogFilters
from characters.visibility import get_viewer_and_character_or_404, get_viewer_or_404
from core.http import build_streaming_attachment_response
from core.request_policy import runs_in_bulk_pool
from play.selectors.charts import ChartQuery, build_charts
from play.selectors.field_history import get_field_history


@component("FieldHistoryItem")
class FieldHistoryItemSchema(ResponseSchema):
    before: Any
    after: Any
    entry: EntrySchema


@extend_schema(tags=["History"])
class FieldHistoryView(BaseAPIView):
    @extend_schema(
        operation_id="list_field_history",
        summary="List a field's changes",
        parameters=to_query_parameters(BeforeCursorQuery),
        responses=Page[FieldHistoryItemSchema],
    )
    def get(self, request: Request, character_id: str, field: str) -> Response:
        """The entries that changed a field such as `limit` or `parts.left_arm.injury`, newest first."""
        history = get_field_history(
            *get_viewer_and_character_or_404(request, character_id),
            field,
            self.validate_query(BeforeCursorQuery).before,
        )
        steps = [
            FieldHistoryItemSchema(before=step.before, after=step.after, entry=serialize_entry(step.entry))
            for step in history.steps
        ]
        next_url = build_next_url(self, "before", steps[-1].entry.number) if history.has_more else None
        return Response(Page(next=next_url, results=steps))


@component("ChartPoint")
class ChartPointSchema(ResponseSchema):
    entry: int
    value: int


@component("ChartEvent")
class ChartEventSchema(ResponseSchema):
    entry: int
    kind: str
    """As in an entry's `events`."""


@component("Chart")
class ChartSchema(ResponseSchema):
    character: str
    field: str
    now: int
    points: list[ChartPointSchema]
    """Oldest first. Above 200 points, each 200th of the log keeps its minimum, maximum and last point."""
    moments: list[ChartEventSchema]
    """Notable events, such as Breaks."""
    story_ends: list[int]
    """The numbers of the entries that ended stories."""


@extend_schema(tags=["History"])
class ChartListView(BaseAPIView):
    @extend_schema(
        operation_id="list_charts",
        summary="Chart a number over the campaign",
        parameters=to_query_parameters(ChartQuery),
        responses=Page[ChartSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """Undone entries are excluded."""
        results = [
            ChartSchema.model_validate(
                vars(chart)
                | {
                    "character": chart.character.pk,
                    "now": chart.current_value,
                    "points": [{"entry": entry, "value": value} for entry, value in chart.points],
                    "moments": [{"entry": entry, "kind": kind} for entry, kind in chart.major_events],
                }
            )
            for chart in build_charts(get_viewer_or_404(request, campaign_id), self.validate_query(ChartQuery))
        ]
        return Response(Page(next=None, results=results))


@extend_schema(tags=["Log"])
@runs_in_bulk_pool
class LogExportView(BaseAPIView):
    @extend_schema(
        operation_id="export_log",
        summary="Download the log as CSV",
        parameters=to_query_parameters(LogFilters),
        responses={(200, "text/csv"): bytes},
    )
    def get(self, request: Request, campaign_id: str) -> StreamingHttpResponse:
        """Every entry that matches the filters, oldest first."""
        file = export_log_csv(get_viewer_or_404(request, campaign_id), self.validate_query(LogFilters))
        return build_streaming_attachment_response(file)
