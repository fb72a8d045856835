"""Queries for journal notes."""

from collections.abc import Iterable

from django.db.models import QuerySet

from campaigns.models import Member
from core.exceptions import NotFoundError
from journal.models import JournalNote, Kind, Part
from journal.permissions import get_readable_kinds


def get_notes_by_number(member: Member, part: str, numbers: Iterable[int]) -> dict[int, dict[str, JournalNote]]:
    """Return the notes that `member` may read, by number and kind. A missing note is empty, with version 0."""
    campaign = member.campaign
    kinds = get_readable_kinds(member)
    notes: dict[int, dict[str, JournalNote]] = {
        number: {
            kind.value: JournalNote(campaign=campaign, part=part, number=number, kind=kind.value) for kind in kinds
        }
        for number in numbers
    }
    for note in campaign.journal_notes.filter(part=part, number__in=list(notes), kind__in=kinds):
        notes[note.number][note.kind] = note
    return notes


def get_journal_note_or_404(member: Member, part: str, number: int, kind: str) -> JournalNote:
    if part not in Part or kind not in get_readable_kinds(member):
        raise NotFoundError("There is no such note.")
    if not 1 <= number <= getattr(member.campaign.state, part) and number not in _get_upcoming_numbers(member, part):
        raise NotFoundError(f"The campaign has not come to {part} {number}.")
    return get_notes_by_number(member, part, [number])[number][kind]


def get_upcoming_notes(member: Member) -> list[dict[str, JournalNote]]:
    """Return the notes, by kind, of each story or scene after the current one. Undoing an ending leaves these."""
    return [
        notes
        for part in Part.values
        if (numbers := _get_upcoming_numbers(member, part))
        for notes in get_notes_by_number(member, part, numbers).values()
    ]


def _get_upcoming_numbers(member: Member, part: str) -> list[int]:
    notes = get_nonempty_notes(member).filter(part=part, number__gt=getattr(member.campaign.state, part))
    return sorted(set(notes.values_list("number", flat=True)))


def get_nonempty_notes(member: Member) -> QuerySet[JournalNote]:
    notes = member.campaign.journal_notes.filter(kind__in=get_readable_kinds(member)).exclude(text="")
    return notes.order_by("-part", "number", "kind")


def get_titles(member: Member, part: str) -> dict[int, str]:
    return dict(get_nonempty_notes(member).filter(part=part, kind=Kind.TITLE).values_list("number", "text"))
