from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import build_next_url
from characters.visibility import get_viewer_or_404
from journal.search.selectors import SearchQuery, search_campaign


@component("SearchResult")
class SearchResultSchema(ResponseSchema):
    kind: str
    """Such as `character`, `wiki`, `note` (on a character), `journal`, `sheet` (a Charm or gear) or `entry`."""
    title: str
    excerpt: str
    """Plain text."""
    url: str
    """The path of its page for people."""


@extend_schema(tags=["Search"])
class SearchView(BaseAPIView):
    @extend_schema(
        operation_id="search_campaign",
        summary="Search a campaign",
        parameters=to_query_parameters(SearchQuery),
        responses=Page[SearchResultSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """Searches everything that you may read. Each page has up to `limit` results of each kind."""
        groups = search_campaign(get_viewer_or_404(request, campaign_id), self.validate_query(SearchQuery))
        results = [
            SearchResultSchema(kind=result.kind, title=result.title, excerpt=result.excerpt.text, url=result.url)
            for group in groups
            for result in group.results
        ]
        next_offset = next((group.next_offset for group in groups if group.next_offset), None)
        return Response(
            Page(next=build_next_url(self, "offset", next_offset) if next_offset else None, results=results)
        )
