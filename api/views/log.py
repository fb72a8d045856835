from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page
from api.serializers.entries import EntrySchema, serialize_entry
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import PageSize, build_next_url
from audit.search import PAGE_SIZE, LogFilters, search_entries
from characters.visibility import get_viewer_or_404


class LogQuery(LogFilters):
    limit: PageSize = PAGE_SIZE
    """The maximum number of entries on a page."""


@extend_schema(tags=["Log"])
class EntryListView(BaseAPIView):
    @extend_schema(
        operation_id="list_entries",
        summary="Read or search the log",
        parameters=to_query_parameters(LogQuery),
        responses=Page[EntrySchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """Newest first, unless you give `after`."""
        viewer = get_viewer_or_404(request, campaign_id)
        query = self.validate_query(LogQuery)
        result = search_entries(viewer, query, query.limit)
        cursor_name = "before" if query.after is None else "after"
        next_url = build_next_url(self, cursor_name, getattr(result.next, cursor_name)) if result.next else None
        return Response(Page(next=next_url, results=[serialize_entry(entry) for entry in result.entries]))


@extend_schema(tags=["Log"])
class EntryDetailView(BaseAPIView):
    @extend_schema(operation_id="get_entry", summary="Read one entry", responses=EntrySchema)
    def get(self, request: Request, campaign_id: str, number: int) -> Response:
        return Response(serialize_entry(get_viewer_or_404(request, campaign_id).get_entry_or_404(number)))
