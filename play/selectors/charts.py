"""The values of a numeric sheet field over the whole campaign."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from audit.models import NO_CHARACTER, EntryFlag, FieldIndex, get_flagged_numbers, make_topic_field
from audit.search import QuerySchema
from characters.models import Character
from characters.visibility import Viewer
from core.exceptions import InvalidInputError
from core.json_paths import get_path
from core.schemas import CharacterId, Label
from play.selectors.field_history import get_adjustable_field
from rules.engine.event_types import EVENT_TYPES

# Longer series are downsampled to this many buckets, each of which keeps its minimum, maximum and last point.
BUCKET_COUNT = 200

type Point = tuple[int, int]


class ChartQuery(QuerySchema):
    field: Label | None = None
    """One of the fields that the game charts. By default, the first that is in use."""
    character: CharacterId | None = None
    """By default, every player character."""


@dataclass(frozen=True)
class Chart:
    character: Character
    field: str
    current_value: int
    max_value: int
    """The field's upper bound under the rules."""
    points: list[Point]
    """(entry number, value after that entry) pairs."""
    major_events: list[tuple[int, str]]
    """(entry number, event type key) pairs for the character's major events."""
    story_ends: list[int]


def get_chart_fields(viewer: Viewer, query: ChartQuery) -> dict[str, str]:
    """Return labels by path for the chartable fields, omitting those whose rule is disabled."""
    characters = _get_chart_characters(viewer, query)
    labels = viewer.campaign.game.chart_fields
    return {
        field: labels[field]
        for field in labels
        if any(get_adjustable_field(viewer, character, field) for character in characters)
    }


def build_charts(viewer: Viewer, query: ChartQuery) -> list[Chart]:
    campaign = viewer.campaign
    if query.field and query.field not in campaign.game.chart_fields:
        raise InvalidInputError.for_field(
            "field", f"{campaign.game.title} charts only {', '.join(campaign.game.chart_fields)}."
        )
    field = query.field or next(iter(get_chart_fields(viewer, query)), "")
    adjustable_fields = {
        character: adjustable
        for character in _get_chart_characters(viewer, query)
        if (adjustable := get_adjustable_field(viewer, character, field))
    }
    major_event_keys = {make_topic_field(key): key for key, event_type in EVENT_TYPES.items() if event_type.is_major}

    undone_numbers = set(get_flagged_numbers(campaign.pk, EntryFlag.Kind.UNDONE))
    index_rows = FieldIndex.objects.filter_visible(viewer).filter(
        character__in=[NO_CHARACTER, *(character.number for character in adjustable_fields)]
    )
    points = defaultdict[int, list[Point]](list)
    major_events = defaultdict[int, list[tuple[int, str]]](list)
    for character_number, number, value in index_rows.filter(field=field).values_list("character", "number", "value"):
        if value is not None and number not in undone_numbers:
            points[character_number].append((number, value))
    for character_number, number, name in index_rows.filter(field__in=major_event_keys).values_list(
        "character", "number", "field"
    ):
        if number not in undone_numbers:
            major_events[character_number].append((number, major_event_keys[name]))
    return [
        Chart(
            character,
            field,
            get_path(character.sheet.as_json(), field) or 0,
            adjustable.max_value,
            _downsample_points(sorted(points[character.number]), campaign.head),
            sorted(major_events[character.number])[-BUCKET_COUNT:],
            sorted(number for number, _ in major_events[NO_CHARACTER])[-BUCKET_COUNT:],
        )
        for character, adjustable in adjustable_fields.items()
    ]


def _get_chart_characters(viewer: Viewer, query: ChartQuery) -> list[Character]:
    if query.character:
        selected = [viewer.get_character_or_404(query.character)]
        return [character for character in selected if viewer.can_read_sheet(character.number)]
    return [character for character in viewer.characters if not character.npc and character.status != "retired"]


def _downsample_points(points: list[Point], head: int) -> list[Point]:
    if len(points) <= BUCKET_COUNT:
        return points
    sampled = {points[0]}
    for _, group in groupby(points, lambda point: point[0] * BUCKET_COUNT // head):
        bucket = list(group)
        sampled |= {min(bucket, key=itemgetter(1)), max(bucket, key=itemgetter(1)), bucket[-1]}
    return sorted(sampled)
