"""Runs a search and groups its results by kind."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

from pydantic import Field

from audit.search import MAX_SEARCH_TERMS, QuerySchema
from audit.search_text import split_words
from characters.visibility import Viewer
from core.exceptions import InvalidInputError
from core.schemas import Label
from journal.index.selectors import filter_visible_ids
from journal.index.sources import SOURCES
from journal.search import results

MAX_OFFSET = 1_000


class SearchQuery(QuerySchema):
    q: Label = ""
    """Each word must match the start of a word. Case and accents are ignored."""
    kind: Label = ""
    """Only results of this kind."""
    limit: Annotated[int, Field(ge=1, le=100)] = 10
    """The maximum number of results of each kind."""
    offset: Annotated[int, Field(ge=0, le=MAX_OFFSET)] = 0
    """The number of results of each kind to skip."""


@dataclass(frozen=True)
class ResultGroup:
    kind: str
    label: str
    results: list[results.SearchResult]
    next_offset: int | None
    """None if there are no more results."""


def search_campaign(viewer: Viewer, query: SearchQuery) -> list[ResultGroup]:
    """Return a group for each kind that has a result."""
    labels = {
        "character": "Characters",
        **{kind: source.label for kind, source in SOURCES.items() if source.has_search_documents},
        "sheet": "On sheets",
        "entry": "Log",
    }
    if query.kind and query.kind not in labels:
        raise InvalidInputError.for_field("kind", f"Kind must be one of {', '.join(labels)}.")
    terms = split_words(query.q)
    if len(terms) > MAX_SEARCH_TERMS:
        raise InvalidInputError.for_field("q", f"Search for at most {MAX_SEARCH_TERMS} words.")
    if not terms:
        return []
    kinds = [query.kind] if query.kind else list(labels)
    ids_by_kind = results.find_record_ids(viewer, terms) if SOURCES.keys() & kinds else {}
    end = query.offset + query.limit

    def get_page[T](items: Iterable[T]) -> list[T]:
        """Include one extra item, which shows that there are more."""
        return list(islice(items, query.offset, end + 1))

    def find_results(kind: str) -> Iterable[results.SearchResult]:
        match kind:
            case "character":
                return get_page(results.iter_character_results(viewer, terms))
            case "sheet":
                return get_page(results.iter_sheet_results(viewer, terms))
            case "entry":
                return get_page(results.iter_entry_results(viewer, terms, batch_size=end + 1))
            case _:
                record_ids = get_page(filter_visible_ids(SOURCES[kind], viewer, ids_by_kind[kind]))
                return results.build_record_results(SOURCES[kind], viewer, terms, record_ids)

    return [
        ResultGroup(kind, labels[kind], page[: query.limit], end if page[query.limit :] and end <= MAX_OFFSET else None)
        for kind in kinds
        if (page := list(find_results(kind)))
    ]
