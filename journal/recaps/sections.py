"""Renders the lines of a recap, by heading."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

from django.db.models import Min
from django.utils.text import get_text_list

from audit.index import get_roll_rank
from audit.payload import decode_payload
from audit.visibility import VisibleEntry
from characters.visibility import Viewer
from journal.models import Part
from journal.planning.actions import SCENE_STARTED
from journal.recaps.sources import MAX_RECAP_ENTRIES, RecapSources
from journal.selectors import get_titles
from rules.common.characters import STATUS_SET
from rules.engine.event_types import EVENT_TYPES, format_message
from rules.engine.records import Roll

MAX_NAMES_PER_LINE = 12

SCENES, MET, FIGHTS, FALLEN, STARRED, BOTCHES = "Scenes", "Met", "Fights", "The fallen", "Starred", "Botches"
_LEADING_HEADINGS = (SCENES, MET, FIGHTS, FALLEN, STARRED)


class RecapLine(NamedTuple):
    entry: int
    text: str


type Sections = dict[str, list[RecapLine]]


def build_sections(viewer: Viewer, sources: RecapSources, entry_numbers: range) -> Sections:
    events, botches, starred = (
        numbers[:MAX_RECAP_ENTRIES] for numbers in (sources.events, sources.botches, sources.starred)
    )
    numbers = {*events, *botches, *starred, *(number for number, _, _ in sources.extreme_rolls.values())}
    entries = {entry.number: entry for entry in viewer.read_entries(viewer.get_entries().filter(number__in=numbers))}
    sections = defaultdict[str, list[RecapLine]](list)
    for heading, line in chain(
        chain.from_iterable(_iter_event_lines(entries[number]) for number in events),
        chain.from_iterable(_iter_botch_lines(entries[number]) for number in botches),
        _iter_death_lines(viewer, entry_numbers),
    ):
        sections[heading].append(line)
    sections[SCENES] = _build_scene_lines(viewer, [entries[number] for number in events], entry_numbers)
    sections[MET] = [
        RecapLine(entry, _join_names(viewer, sorted(npc for _, npc in group)))
        for entry, group in groupby(sources.introductions, itemgetter(0))
    ]
    sections[FIGHTS] = _build_fight_lines(viewer, sources.fight_bounds[:MAX_RECAP_ENTRIES])
    sections[STARRED] = [
        RecapLine(number, _describe_starred_entry(entries[number]))
        for number in starred
        if not ((message := entries[number].message) and message.is_erased)
    ]
    return _sort_sections(sections) | {
        heading: [_build_roll_line(entries[number], character, rank)]
        for heading, (number, character, rank) in sources.extreme_rolls.items()
    }


def get_planned_titles(entries: Sequence[VisibleEntry]) -> dict[int, RecapLine]:
    """Return the title of each planned scene that one of `entries` started, by scene number."""
    return {
        event.facts["scene"]: RecapLine(entry.number, event.facts["title"])
        for entry in entries
        for event in entry.body.events
        if event.key == SCENE_STARTED.key
    }


def _sort_sections(sections: Sections) -> Sections:
    major_headings = {event_type.recap_heading for event_type in EVENT_TYPES.values() if event_type.is_major}
    others = sorted(sections, key=lambda heading: (heading not in major_headings, heading))
    return {
        heading: sorted(sections[heading], key=lambda line: line.entry)
        for heading in (*_LEADING_HEADINGS, *others)
        if sections.get(heading)
    }


def _iter_event_lines(entry: VisibleEntry) -> Iterator[tuple[str, RecapLine]]:
    for event, text in zip(entry.body.events, entry.sentences, strict=True):
        if heading := EVENT_TYPES[event.key].recap_heading:
            # A botch's price can be stated in the entry's note alone.
            yield heading, RecapLine(entry.number, _append_note(text, entry) if heading == BOTCHES else text)


def _iter_botch_lines(entry: VisibleEntry) -> Iterator[tuple[str, RecapLine]]:
    """Yield the botched rolls of `entry`, unless one of its events already reports a botch."""
    if any(EVENT_TYPES[event.key].recap_heading == BOTCHES for event in entry.body.events):
        return
    for roll in entry.body.rolls:
        if roll.outcome == "botch" and roll.character:
            text = f"{entry.viewer.get_character_name(roll.character)} botches: {roll.label or roll.name}."
            yield BOTCHES, RecapLine(entry.number, _append_note(text, entry))


def _iter_death_lines(viewer: Viewer, entry_numbers: range) -> Iterator[tuple[str, RecapLine]]:
    rows = viewer.get_entries().exclude_undone(viewer.campaign.pk)
    rows = rows.filter(action="set-status", number__gte=entry_numbers.start, number__lt=entry_numbers.stop)
    for entry in viewer.read_entries(rows.order_by("-number")[:MAX_RECAP_ENTRIES]):
        for event, text in zip(entry.body.events, entry.sentences, strict=True):
            if event.key == STATUS_SET.key and event.facts["status"] == "dead":
                yield FALLEN, RecapLine(entry.number, text)


def _build_scene_lines(viewer: Viewer, entries: list[VisibleEntry], entry_numbers: range) -> list[RecapLine]:
    """List the scenes that have a title. One in the journal replaces that of the planned scene."""
    lines = get_planned_titles(entries)
    if titles := get_titles(viewer.member, Part.SCENE):
        rows = viewer.get_entries().filter(
            scene__in=titles, number__gte=entry_numbers.start, number__lt=entry_numbers.stop
        )
        first_entries = dict(rows.values_list("scene").annotate(Min("number")))
        first_entries |= {scene: line.entry for scene, line in lines.items() if scene in titles}
        lines |= {scene: RecapLine(entry, titles[scene]) for scene, entry in first_entries.items()}
    return [RecapLine(line.entry, f"Scene {scene}: {line.text}") for scene, line in sorted(lines.items())]


def _build_fight_lines(viewer: Viewer, bound_numbers: list[int]) -> list[RecapLine]:
    """Name the visible fighters in the turn order at each fight's end, or at its start if it has not ended."""
    lines: list[RecapLine] = []
    start_entry = None
    # The payloads are read unredacted, because redaction removes the whole turn order.
    for body in viewer.get_entries().filter(number__in=bound_numbers).order_by("number").values_list("body", flat=True):
        payload = decode_payload(body)
        changes = {change.field: change for change in payload.changes if change.character is None}
        if not {"round", "order"} <= changes.keys():
            continue
        has_ended = not changes["round"].after
        slots = changes["order"].before if has_ended else changes["order"].after
        fighters = sorted(slot["character"] for slot in slots or () if viewer.can_see_character(slot["character"]))
        text = f"A fight in scene {payload.scene}"
        # A fight that is timed in ticks has no rounds to count.
        if has_ended and "tick" not in changes:
            text += format_message(", over in {:round/rounds}", changes["round"].before)
        text += f": {_join_names(viewer, fighters)}." if fighters else "."
        if has_ended and start_entry:
            lines[-1] = RecapLine(start_entry, text)
        else:
            lines.append(RecapLine(payload.number, text))
        start_entry = None if has_ended else payload.number
    return lines


def _build_roll_line(entry: VisibleEntry, character: int, rank: int) -> RecapLine:
    rolls = entry.body.rolls
    roll = next(roll for roll in rolls if roll.character == character and roll.outcome and get_roll_rank(roll) == rank)
    return RecapLine(entry.number, _describe_roll(roll, entry.viewer.get_character_name(character)))


def _describe_roll(roll: Roll, name: str) -> str:
    faces = " ".join(map(str, roll.faces)) or "no dice"
    return f"{name}, {roll.label or roll.name}: {faces}. A {roll.outcome}, with a result of {roll.result or 0}."


def _describe_starred_entry(entry: VisibleEntry) -> str:
    return _append_note(entry.text or "Something happens out of sight.", entry)


def _append_note(text: str, entry: VisibleEntry) -> str:
    return f"{text} “{entry.body.note}”" if entry.body.note else text


def _join_names(viewer: Viewer, character_numbers: list[int]) -> str:
    names = [viewer.get_character_name(number) for number in character_numbers[:MAX_NAMES_PER_LINE]]
    if omitted_numbers := character_numbers[MAX_NAMES_PER_LINE:]:
        names.append(f"{len(omitted_numbers)} more")
    return str(get_text_list(names, "and"))
