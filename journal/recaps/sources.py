"""Index queries that find the entries for a recap without loading them."""

from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery

from audit.models import INVOLVED_FIELD, NO_CHARACTER, RECAP_TOPIC, ROLL_TOPIC, FieldIndex, make_topic_field
from characters.visibility import Viewer
from journal.stars import get_stars

MAX_RECAP_ENTRIES = 300
"""The limit for each kind of notable entry."""

BOTCH_TOPIC = make_topic_field("botch")


@dataclass(frozen=True)
class RecapSources:
    """Entry numbers, newest first. A truncated list has MAX_RECAP_ENTRIES + 1 items."""

    events: list[int]
    botches: list[int]
    fight_bounds: list[int]
    """The entries that began the first round of a fight, or ended one."""
    starred: list[int]
    introductions: list[tuple[int, int]]
    """The first entry that involves each visible NPC, with that NPC's number."""
    extreme_rolls: dict[str, tuple[int, int, Any]]
    """By heading: the entry number, character number and rank."""

    @property
    def is_truncated(self) -> bool:
        return max(map(len, (self.events, self.botches, self.fight_bounds, self.starred))) > MAX_RECAP_ENTRIES


def find_sources(viewer: Viewer, entry_numbers: range) -> RecapSources:
    campaign = viewer.campaign
    in_range = {"number__gte": entry_numbers.start, "number__lt": entry_numbers.stop}
    rows = FieldIndex.objects.filter_by_audience(viewer).exclude_undone(campaign.pk)
    rows = rows.filter(**in_range)
    campaign_rows = rows.filter(character=NO_CHARACTER)
    starred = []
    if any(number in entry_numbers for number in get_stars(campaign)):
        entries = campaign.entries.filter_by_audience(viewer).exclude_undone(campaign.pk)
        starred = _get_latest_numbers(entries.filter(number__in=campaign.stars.values("entry"), **in_range))
    party = [number for number, character in viewer.visible_identities.items() if not character.npc]
    return RecapSources(
        events=_get_latest_numbers(campaign_rows.filter(field=RECAP_TOPIC)),
        botches=_get_latest_numbers(campaign_rows.filter(field=BOTCH_TOPIC)),
        fight_bounds=_get_latest_numbers(campaign_rows.filter(field="round", value__lte=1)),
        starred=starred,
        introductions=_find_introductions(viewer, rows),
        extreme_rolls={
            heading: row
            for heading, best in {"Best roll": True, "Worst roll": False}.items()
            if (row := _find_extreme_roll(rows, party, best=best))
        },
    )


def _get_latest_numbers(rows: QuerySet[Any]) -> list[int]:
    return list(rows.order_by("-number").values_list("number", flat=True)[: MAX_RECAP_ENTRIES + 1])


def _find_introductions(viewer: Viewer, rows: QuerySet[FieldIndex]) -> list[tuple[int, int]]:
    if not (npc_numbers := [number for number, character in viewer.visible_identities.items() if character.npc]):
        return []
    # One index seek for each NPC. Grouping `rows` would scan every entry of every NPC.
    first_entry = rows.filter(character=OuterRef("number"), field=INVOLVED_FIELD).order_by("number").values("number")
    npcs = viewer.campaign.characters.filter(number__in=npc_numbers).annotate(entry=Subquery(first_entry[:1]))
    return sorted(((entry, npc) for entry, npc in npcs.values_list("entry", "number") if entry), reverse=True)


def _find_extreme_roll(rows: QuerySet[FieldIndex], party: list[int], *, best: bool) -> tuple[int, int, Any] | None:
    """Return the entry number, character number and rank of the best or worst roll by a character in `party`."""
    rolls = rows.filter(Q(value__gte=0) if best else Q(value__lt=0), character__in=party, field=ROLL_TOPIC)
    return rolls.order_by("-value" if best else "value", "number").values_list("number", "character", "value").first()
