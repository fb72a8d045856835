"""Each function yields one kind of search result, best first, as far as the viewer may see it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan
from django.urls import reverse
from pydantic_core import from_json

from audit.search_text import join_words, normalize_text
from audit.word_search import iter_entries_by_word_prefix
from characters.visibility import Viewer
from core.schemas import humanize_key
from journal.index.selectors import iter_visible_records
from journal.index.sources import Reference, TextSource
from journal.models import SearchDocument
from journal.search.excerpts import Excerpt, build_excerpt

_SHEET_COLLECTIONS: dict[str, Mapping[str, str]] = {}
_ITEM_TEXT_FIELDS = ("note", "text")


@dataclass(frozen=True)
class SearchResult(Reference):
    excerpt: Excerpt


def register_sheet_collections(system: str, labels: Mapping[str, str]) -> None:
    """Make the items of a game's sheet fields searchable by name and note. `labels` names one item of each field."""
    _SHEET_COLLECTIONS[system] = labels


def find_record_ids(viewer: Viewer, terms: list[str]) -> dict[str, list[str]]:
    """Return the ids of matching records by kind, unfiltered: title matches first, then the newest."""
    columns = ["words", "secret_words"] if viewer.is_game_master else ["words"]
    documents = SearchDocument.objects.filter(campaign=viewer.campaign.pk)
    for term in sorted(terms, key=len, reverse=True):
        matches = (GreaterThan(StrIndex(column, Value(f" {term}")), 0) for column in columns)
        documents = documents.filter(Q(*matches, _connector=Q.OR))

    def get_rank(row: tuple[int, str, str, str]) -> tuple[int, ...]:
        primary_key, _, _, title_words = row
        match_count = sum(f" {term}" in title_words for term in terms)
        return -match_count, len(title_words) if match_count else 0, -primary_key

    ids_by_kind = defaultdict[str, list[str]](list)
    for _, kind, record_id, _ in sorted(documents.values_list("pk", "kind", "record_id", "title_words"), key=get_rank):
        ids_by_kind[kind].append(record_id)
    return ids_by_kind


def build_record_results(
    source: TextSource[Any], viewer: Viewer, terms: list[str], record_ids: list[str]
) -> Iterator[SearchResult]:
    for record in iter_visible_records(source, viewer, record_ids):
        indexed = source.get_text(record)
        text = f"{indexed.text}\n{indexed.secret_text}" if viewer.is_game_master else indexed.text
        yield SearchResult(**vars(source.get_reference(record, viewer)), excerpt=build_excerpt(text, terms))


def iter_character_results(viewer: Viewer, terms: list[str]) -> Iterator[SearchResult]:
    for character in sorted(viewer.characters, key=lambda character: (not character.active, character.npc)):
        if _matches_terms(character.name, terms):
            description = "NPC" if character.npc else "Player character"
            if not character.active:
                description += f", {character.status}"
            yield SearchResult("character", character.name, character.get_absolute_url(), Excerpt(description, ()))


def iter_sheet_results(viewer: Viewer, terms: list[str]) -> Iterator[SearchResult]:
    labels = _SHEET_COLLECTIONS.get(viewer.campaign.system, {})
    for character in viewer.characters:
        if not viewer.can_read_sheet(character.number):
            continue
        # A substring check of the stored JSON is much faster than parsing every sheet.
        stored_text = normalize_text(character.stored_sheet)
        if not all(term in stored_text for term in terms):
            continue
        sheet = from_json(character.stored_sheet)
        for field, label in labels.items():
            for key, item in sheet.get(field, {}).items():
                name = item.get("name") or humanize_key(key)
                text = " ".join(item.get(text_field, "") for text_field in _ITEM_TEXT_FIELDS)
                if _matches_terms(f"{name} {text}", terms):
                    title = f"{name} ({character.name})"
                    excerpt = build_excerpt(f"{label}. {text}", terms)
                    yield SearchResult("sheet", title, character.get_absolute_url(), excerpt)


def iter_entry_results(viewer: Viewer, terms: list[str], batch_size: int) -> Iterator[SearchResult]:
    for entry in iter_entries_by_word_prefix(viewer, terms, batch_size):
        title = f"#{entry.number}, {humanize_key(entry.body.action.replace('-', ' '))}"
        url = reverse("entry", args=[viewer.campaign.pk, entry.number])
        labels = dict.fromkeys(roll.label for roll in entry.body.rolls if _matches_terms(roll.label, terms))
        excerpt = build_excerpt(" ".join([entry.text, entry.body.note, *labels]), terms)
        yield SearchResult("entry", f"{title} (undone)" if entry.undone_by else title, url, excerpt)


def _matches_terms(text: str, terms: list[str]) -> bool:
    words = join_words(text)
    return all(f" {term}" in words for term in terms)
