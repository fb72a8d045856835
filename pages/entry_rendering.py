"""Render log entries, rolls and dice as HTML."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, cast
from zlib import crc32

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from audit.models import Message
from audit.visibility import VisibleEntry
from campaigns.models import Member
from characters.visibility import Viewer
from journal.stars import can_toggle_star, get_stars
from journal.wiki.links import LinkResolver
from pages.fragment_cache import get_or_render_fragment
from play.selectors.messages import is_author
from rules.engine.event_types import EVENT_TYPES, render_event
from rules.engine.records import Event, Roll

MAX_DISPLAYED_ROLLS = 6
MAX_DISPLAYED_LINES = 100
MAX_SENTENCES_PER_LINE = 14
# Indexed by the number of successes that a die scored.
_DIE_CLASSES = ("", "hit", "double")


def render_entries(entries: Iterable[VisibleEntry]) -> SafeString:
    """Render one viewer's `entries`, resolving the links of all their messages at once."""
    if not (entries := list(entries)):
        return SafeString()
    resolver = LinkResolver(cast("Viewer", entries[0].viewer))
    member = entries[0].viewer.member
    stars = get_stars(member.campaign)
    resolver.resolve_texts(*(entry.message.text for entry in entries if entry.message))

    def render_item(entry: VisibleEntry) -> str:
        star = get_star_context(member, entry.number, stars.get(entry.number))
        return _render_message(entry, entry.message, resolver, star) if entry.message else _render_action(entry, star)

    return SafeString("".join(map(render_item, entries)))


def get_star_context(member: Member, entry_number: int, starred_by: int | None) -> dict[str, Any]:
    """Return the context of `recaps/star.html`."""
    return {
        "campaign_id": member.campaign_id,
        "entry_number": entry_number,
        "is_starred": starred_by is not None,
        "can_toggle_star": can_toggle_star(member, starred_by),
    }


def render_entry(entry: VisibleEntry) -> SafeString:
    """Render `entry` as a list item, through the fragment cache."""
    return render_entries([entry])


def _render_message(entry: VisibleEntry, message: Message, resolver: LinkResolver, star: dict[str, Any]) -> SafeString:
    member = entry.viewer.member
    is_own = is_author(member, message)
    can_amend = member.can_play_now and (is_own or member.is_game_master) and not message.is_erased

    def render_uncached() -> str:
        payload = entry.body
        (event,) = payload.events
        speaker = render_event(event, entry.viewer.get_character_name)
        html = resolver.render_text(message.text)
        context = {
            "entry": entry,
            "payload": payload,
            "message": message,
            **star,
            "speaker": speaker,
            "html": html,
            "checksum": crc32(repr((speaker, html, message.version, can_amend, star["is_starred"])).encode()),
            "timestamp": payload.at.isoformat(timespec="seconds"),
            "is_whisper": payload.audience != "table",
            "is_narration": event.facts["narrator"],
            "is_own": is_own,
            "can_amend": can_amend,
        }
        return render_to_string("log/message_item.html", context)

    return get_or_render_fragment(
        (entry.cache_key, resolver.resolve_texts(message.text), is_own, can_amend, star), render_uncached
    )


def _render_action(entry: VisibleEntry, star: dict[str, Any]) -> SafeString:
    return get_or_render_fragment(
        (entry.cache_key, entry.viewer.campaign.archived, star), lambda: _render_uncached_entry(entry, star)
    )


def _render_uncached_entry(entry: VisibleEntry, star: dict[str, Any]) -> str:
    payload = entry.body
    viewer = entry.viewer
    sentences = entry.sentences or ["Something happens out of sight."]
    lines = [_select_summary(entry)] if entry.has_summary else _group_lines(sentences, payload.events)
    rolls = [] if entry.has_summary else payload.rolls
    events = zip(sentences, payload.events, strict=False)
    restricted_audience = payload.audience if payload.audience != "table" and not entry.revealed_by else ""
    can_amend = viewer.is_game_master and viewer.member.can_play_now
    is_undoable = (payload.changes or payload.rolls) and not payload.undoes and not entry.undone_by
    affected = payload.affected_characters
    context = {
        "entry": entry,
        "payload": payload,
        **star,
        "lines": [" ".join(line[:MAX_SENTENCES_PER_LINE]) for line in lines[:MAX_DISPLAYED_LINES]],
        "is_truncated": len(lines) > MAX_DISPLAYED_LINES or any(len(line) > MAX_SENTENCES_PER_LINE for line in lines),
        "highlight_text": " ".join(text for text, event in events if EVENT_TYPES[event.key].is_major),
        "checksum": crc32(repr((entry.undone_by, entry.revealed_by, star["is_starred"], sentences)).encode()),
        "affected_numbers": " ".join(str(number) for number in payload.involved if number in affected),
        "rolls": rolls[:MAX_DISPLAYED_ROLLS],
        "omitted_roll_count": len(rolls[MAX_DISPLAYED_ROLLS:]),
        "timestamp": payload.at.isoformat(timespec="seconds"),
        "restricted_audience": restricted_audience,
        "is_withheld": entry.withheld,
        "can_reveal": can_amend and restricted_audience,
        "can_undo": can_amend and is_undoable,
    }
    return render_to_string("log/entry_item.html#entry", context)


def _select_summary(entry: VisibleEntry) -> list[str]:
    event_types = (EVENT_TYPES[event.key] for event in entry.body.events)
    return [
        sentence
        for sentence, event_type in zip(entry.sentences, event_types, strict=True)
        if event_type.is_summary or event_type.recap_heading
    ]


def _group_lines(sentences: list[str], events: list[Event]) -> list[list[str]]:
    starts = [0, *(index for index, event in enumerate(events) if index and EVENT_TYPES[event.key].starts_line)]
    return [sentences[start:stop] for start, stop in pairwise([*starts, len(sentences)])]


def render_roll(roll: Roll, entry: VisibleEntry) -> SafeString:
    label = roll.label or roll.name
    if roll.character and roll.character != entry.body.character:
        label = f"{entry.viewer.get_character_name(roll.character)}: {label}"
    elif not roll.character and roll.against and roll.against != entry.body.character:
        label = f"{label} for {entry.viewer.get_character_name(roll.against)}"
    context = {"roll": roll, "label": label, "outcome": roll.outcome or "", "dice": _classify_dice(roll)}
    return render_to_string("log/roll.html#roll", context)


def render_dice(roll: Roll) -> SafeString:
    return render_to_string("log/roll.html#dice", {"roll": roll, "dice": _classify_dice(roll)})


def _classify_dice(roll: Roll) -> list[tuple[str, str]]:
    """Return each die's face and CSS class. Faces are strings, which skips the template's number localization."""
    successes = roll.worth or [0] * len(roll.faces)
    dice = []
    for index, (face, success_count) in enumerate(zip(roll.faces, successes, strict=True)):
        if roll.outcome == "botch" and face == 1:
            die_class = "one"
        elif index in roll.removed:
            die_class = "removed"
        else:
            die_class = _DIE_CLASSES[success_count]
        dice.append((str(face), die_class))
    return dice
