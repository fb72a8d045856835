"""Log search. The indexes select candidates, which are then matched against the entry as the viewer sees it."""

import re
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, Literal, Self

from django.db.models import Exists, OuterRef, Q, Subquery, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan
from pydantic import Field

from audit.models import INVOLVED_FIELD, NO_CHARACTER, Entry, FieldIndex, LogQuerySet, SearchIndex, make_topic_field
from audit.payload import MESSAGE_ACTION
from audit.search_text import build_search_text, normalize_text, parse_search_terms
from audit.visibility import LogViewer, VisibleEntry, take_entry_batch
from campaigns.models import Campaign
from core.exceptions import InvalidInputError
from core.schemas import CharacterId, Label, Schema, validate_input
from rules.engine.records import Outcome

NonNegativeInt32 = Annotated[int, Field(ge=0, le=2**31 - 1)]
type IndexQuerySet = LogQuerySet[Any]

PAGE_SIZE = 50
MAX_SEARCH_TERMS = 20
_SAMPLE_SIZE = 300


class QuerySchema(Schema):
    @classmethod
    def from_query(cls, query: Mapping[str, object]) -> Self:
        """Validate query parameters, ignoring empty ones (sent by forms) and unknown ones (added to shared links)."""
        return validate_input(cls, {name: query[name] for name in cls.model_fields if query.get(name)})


class BeforeCursorQuery(QuerySchema):
    before: NonNegativeInt32 | None = None
    """Only those with a lower number."""


class LogFilters(BeforeCursorQuery):
    character: CharacterId | None = None
    """The id of a character with a part in the entry."""
    player: NonNegativeInt32 | None = None
    """The number of the member who acted."""
    action: Label | None = None
    kind: Literal["talk", "rolls"] | None = None
    """Only messages, or only entries with dice."""
    outcome: Outcome | None = None
    """The outcome of any of its rolls."""
    story: NonNegativeInt32 | None = None
    scene: NonNegativeInt32 | None = None
    q: Label | None = None
    """Words that must all be in its note, labels, names or text. Double quotes keep a phrase together."""
    after: NonNegativeInt32 | None = None
    """Only entries with a higher number, oldest first."""

    def with_cursor(self, number: int) -> Self:
        """Return a copy of these filters that continues after entry `number`."""
        return self.model_copy(update={"before" if self.after is None else "after": number})


@dataclass(frozen=True)
class EntryPage:
    entries: list[VisibleEntry]
    next: LogFilters | None


def search_entries(viewer: LogViewer, filters: LogFilters, size: int = PAGE_SIZE) -> EntryPage:
    """Return one page of entries: newest first, or oldest first if `filters.after` is set."""
    matches = iter_matching_entries(viewer, filters, batch_size=size + 1)
    entries = take_entry_batch(islice(matches, size))
    return EntryPage(entries, filters.with_cursor(entries[-1].number) if next(matches, None) else None)


def iter_matching_entries(
    viewer: LogViewer, filters: LogFilters, batch_size: int = 500, numbers: list[int] | None = None
) -> Iterator[VisibleEntry]:
    """Yield every entry that matches `filters`, restricted to `numbers` if given, querying `batch_size` at a time."""
    terms = parse_search_terms(filters.q or "")
    indexes = _sort_by_selectivity(viewer, _build_filter_indexes(viewer, filters))
    if numbers is not None:
        indexes.insert(0, Entry.objects.filter(number__in=numbers))
    if terms:
        indexes.append(_build_text_index(viewer, terms))

    # Scan one index in order, probe the others for each row, and stop when the batch is full.
    driving_index, *other_indexes = indexes or [Entry.objects.all()]
    for index in other_indexes:
        driving_index = driving_index.filter(
            Exists(index.filter(campaign=viewer.campaign.pk, number=OuterRef("number")))
        )
    while True:
        candidates = _fetch_batch(viewer, driving_index, filters, batch_size)
        # Copies, so that `candidates` does not keep every body that has been loaded in memory.
        yield from (entry for entry in map(copy, candidates) if _is_match(entry, filters, terms))
        if len(candidates) < batch_size:
            return
        filters = filters.with_cursor(candidates[-1].number)


def _fetch_batch(viewer: LogViewer, index: IndexQuerySet, filters: LogFilters, size: int) -> list[VisibleEntry]:
    campaign = viewer.campaign
    if filters.after is None:
        order = "-number"
        rows = index.filter_visible(viewer, filters.before)
    else:
        # With both a lower and an upper bound, SQLite would not use the filter's own index.
        order = "number"
        rows = index.filter_by_audience(viewer).filter(number__gt=filters.after)
    rows = rows.order_by(order)[:size]
    if rows.model is not Entry:
        rows = Entry.objects.filter(campaign=campaign.pk, number__in=rows.values("number")).order_by(order)
    end = campaign.head + 1 if filters.before is None else min(filters.before, campaign.head + 1)
    return [entry for entry in viewer.read_entries(rows) if entry.number < end]


def _is_match(entry: VisibleEntry, filters: LogFilters, terms: list[str]) -> bool:
    """Recheck the redacted entry: the indexes include data about NPCs that are currently hidden."""
    if filters.outcome and all(roll.outcome != filters.outcome for roll in entry.body.rolls):
        return False
    if filters.kind == "rolls" and not entry.body.rolls:
        return False
    if not terms:
        return True
    search_text = build_search_text(
        entry.body, [*entry.sentences, *map(entry.viewer.get_character_name, entry.body.involved)]
    )
    return all(term in search_text or term == f"#{entry.number}" for term in terms)


def _build_filter_indexes(viewer: LogViewer, filters: LogFilters) -> list[IndexQuerySet]:
    """Return a queryset of matching rows for each filter except `q`."""
    columns = {"member": filters.player, "action": filters.action, "story": filters.story, "scene": filters.scene}
    column_filters = {column: value for column, value in columns.items() if value is not None}
    indexes: list[IndexQuerySet] = [Entry.objects.filter(**{column: value}) for column, value in column_filters.items()]
    if filters.kind == "talk":
        indexes.append(Entry.objects.filter(action=MESSAGE_ACTION))
    elif filters.kind == "rolls":
        # No index lists every entry with dice. They are frequent, so this scan soon fills a page.
        indexes.append(Entry.objects.filter(body__contains='"rolls":[{'))
    if filters.outcome:
        indexes.append(FieldIndex.objects.filter(character=NO_CHARACTER, field=make_topic_field(filters.outcome)))
    if filters.character:
        character_numbers = [
            number for number in viewer.identities if viewer.get_character_id(number) == filters.character
        ]
        indexes.append(FieldIndex.objects.filter(character__in=character_numbers, field=INVOLVED_FIELD))
    return indexes


def _sort_by_selectivity(viewer: LogViewer, indexes: list[IndexQuerySet]) -> list[IndexQuerySet]:
    """Sort the most selective index first, estimated by the entry number at offset _SAMPLE_SIZE. COUNT is slower."""
    if len(indexes) < 2:
        return indexes
    campaign_id = viewer.campaign.pk
    samples = (index.filter(campaign=campaign_id).order_by("-number").values("number") for index in indexes)
    sampled_numbers = Campaign.objects.values_list(
        *(Subquery(rows[_SAMPLE_SIZE : _SAMPLE_SIZE + 1]) for rows in samples)
    ).get(pk=campaign_id)
    return [
        indexes[position]
        for position in sorted(range(len(indexes)), key=lambda position: sampled_numbers[position] or 0)
    ]


def _build_text_index(viewer: LogViewer, terms: list[str]) -> IndexQuerySet:
    if len(terms) > MAX_SEARCH_TERMS:
        raise InvalidInputError.for_field(
            "q", f"Search for at most {MAX_SEARCH_TERMS} words, or put a longer phrase in double quotes."
        )
    names = {number: normalize_text(identity.name) for number, identity in viewer.visible_identities.items()}
    columns = ["words", "secret_words"] if viewer.is_game_master else ["words"]

    def build_contains_condition(text: str) -> Q:
        return Q(*(GreaterThan(StrIndex(column, Value(text)), 0) for column in columns), _connector=Q.OR)

    rows = SearchIndex.objects.all()
    for term in sorted(terms, key=len, reverse=True):
        condition = build_contains_condition(term)
        if entry_reference := re.fullmatch(r"#([0-9]{1,9})", term):
            condition |= Q(number=int(entry_reference[1]))
        if matching_names := {number: name for number, name in names.items() if _can_overlap_name(term, name)}:
            involvements = FieldIndex.objects.filter(
                campaign=viewer.campaign.pk, character__in=list(matching_names), field=INVOLVED_FIELD
            )
            other_words = [
                word for word in re.findall(r"\w+", term) if all(word not in name for name in matching_names.values())
            ]
            condition |= Q(*map(build_contains_condition, other_words[:2]), number__in=involvements.values("number"))
        rows = rows.filter(condition)
    return rows


def _can_overlap_name(term: str, name: str) -> bool:
    """Return whether `term` could match partly or wholly inside `name`, which `SearchIndex` omits."""
    separator_indexes = [match.start() for match in re.finditer(r"\W", term)]
    starts_in_name = any(name.endswith(term[:index]) for index in separator_indexes if index)
    ends_in_name = any(name.startswith(term[index + 1 :]) for index in separator_indexes if term[index + 1 :])
    return term in name or name in term or starts_in_name or ends_in_name
