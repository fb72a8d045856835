"""Suggests the targets of a `[[link]]` while it is typed."""

from collections import Counter
from dataclasses import dataclass

from audit.search import QuerySchema
from audit.search_text import join_words, split_words
from characters.visibility import Viewer
from core.markdown_links import is_valid_target
from core.schemas import Label
from journal.index.text import normalize_name
from journal.wiki.selectors import get_visible_pages

MAX_SUGGESTIONS = 8


class CompletionQuery(QuerySchema):
    q: Label = ""
    """What has been typed after `[[`."""


@dataclass(frozen=True)
class Suggestion:
    kind: str
    target: str
    """The text to put between `[[` and `]]`."""


def suggest_targets(viewer: Viewer, typed_text: str) -> list[Suggestion]:
    """Return the visible pages and characters with a word that starts with each typed word, closest first."""
    terms = split_words(typed_text)
    pages = get_visible_pages(viewer.member).order_by("-updated_at")
    for term in terms[:3]:
        pages = pages.filter(name__contains=term)
    rows = list(pages.values_list("name", "title", "directory"))
    name_counts = Counter(name for name, _, _ in rows)
    suggestions = [
        *(
            Suggestion("wiki", f"{directory}/{title}" if directory and name_counts[name] > 1 else title)
            for name, title, directory in rows
        ),
        *(Suggestion("character", character.name) for character in viewer.characters),
    ]
    matches = [
        suggestion
        for suggestion in dict.fromkeys(suggestions)
        if is_valid_target(suggestion.target) and all(f" {term}" in join_words(suggestion.target) for term in terms)
    ]
    prefix = normalize_name(typed_text)
    return sorted(matches, key=lambda match: not normalize_name(match.target).startswith(prefix))[:MAX_SUGGESTIONS]
