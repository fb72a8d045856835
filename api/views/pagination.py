"""Cursor pagination: a page starts after a given item, so that new items cause no skips or repeats."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from pydantic import Field
from pydantic_core import to_json
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from api.serializers.base import Page
from api.views.base import BaseAPIView
from core.batching import take_batch
from core.exceptions import InvalidInputError
from core.schemas import Label, Schema

PageSize = Annotated[int, Field(ge=1, le=500)]


class PageQuery(Schema):
    cursor: Label = ""
    """An opaque value from the `next` URL."""
    limit: PageSize = 100
    """The maximum number of results on a page."""


def paginate_rows[T](
    view: BaseAPIView,
    rows: Iterable[T],
    serialize: Callable[[T], object],
    key: str = "pk",
    page_query: PageQuery | None = None,
) -> Response:
    """Paginate bounded, stably ordered `rows`. Pass `page_query` if the view has other parameters."""
    page_query = page_query or view.validate_query(PageQuery)
    rows = list(rows)
    keys = ["", *(str(getattr(row, key)) for row in rows)]
    if page_query.cursor not in keys:
        raise InvalidInputError.for_field(
            "cursor", "The item that `cursor` refers to is not in the list. Restart without `cursor`."
        )
    start = keys.index(page_query.cursor)
    results = take_batch(map(serialize, rows[start : start + page_query.limit]), lambda item: len(to_json(item)))
    end = start + len(results)
    next_url = build_next_url(view, "cursor", keys[end]) if end < len(rows) else None
    return Response(Page(next=next_url, results=results))


def build_next_url(view: BaseAPIView, parameter: str, value: Any) -> str:
    return replace_query_param(view.request.build_absolute_uri(), parameter, value)
