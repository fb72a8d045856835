"""Finds the entries in which every term is the start of a word, for the search across a campaign."""

from collections.abc import Iterator

from django.db.models import Q, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan

from audit.models import INVOLVED_FIELD, Entry, FieldIndex, SearchIndex
from audit.search_text import build_search_text, join_words
from audit.visibility import LogViewer, VisibleEntry

MAX_BATCH_SIZE = 500


def iter_entries_by_word_prefix(viewer: LogViewer, terms: list[str], batch_size: int) -> Iterator[VisibleEntry]:
    """Yield the matching entries, newest first. `terms` must come from `split_words`."""
    name_words = {number: join_words(identity.name) for number, identity in viewer.visible_identities.items()}
    rows = SearchIndex.objects.all()
    for term in sorted(terms, key=len, reverse=True):
        rows = rows.filter(_build_term_condition(viewer, term, name_words))
    before = None
    while True:
        numbers = list(
            rows.filter_visible(viewer, before).order_by("-number").values_list("number", flat=True)[:batch_size]
        )
        entries = Entry.objects.filter(campaign=viewer.campaign.pk, number__in=numbers).order_by("-number")
        for entry in viewer.read_entries(entries):
            # The index includes data about NPCs that are currently hidden, so check the redacted entry.
            words = join_words(_get_entry_text(entry))
            if all(f" {term}" in words for term in terms):
                yield entry
        if len(numbers) < batch_size:
            return
        before = numbers[-1]
        batch_size = min(2 * batch_size, MAX_BATCH_SIZE)


def _get_entry_text(entry: VisibleEntry) -> str:
    names = map(entry.viewer.get_character_name, entry.body.involved)
    return build_search_text(entry.body, [*entry.sentences, *names])


def _build_term_condition(viewer: LogViewer, term: str, name_words: dict[int, str]) -> Q:
    columns = ["words", "secret_words"] if viewer.is_game_master else ["words"]
    condition = Q(*(GreaterThan(StrIndex(column, Value(f" {term}")), 0) for column in columns), _connector=Q.OR)
    if character_numbers := [number for number, words in name_words.items() if f" {term}" in words]:
        involvements = FieldIndex.objects.filter(
            campaign=viewer.campaign.pk, character__in=character_numbers, field=INVOLVED_FIELD
        )
        condition |= Q(number__in=involvements.values("number"))
    return condition
