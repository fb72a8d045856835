"""Queries for game sessions, which every member may read."""

from dataclasses import dataclass

from django.db.models import QuerySet

from audit.models import Entry, EntryFlag, get_flagged_numbers
from campaigns.models import Campaign
from characters.visibility import get_public_viewer
from core.exceptions import NotFoundError
from journal.models import EditedRecap, GameSession


@dataclass(frozen=True)
class Session:
    details: GameSession
    ended: bool
    entries: range

    subject = EditedRecap.Subject.SESSION

    @property
    def number(self) -> int:
        return self.details.number

    @property
    def heading(self) -> str:
        return str(self.details)


def get_session_rows(campaign: Campaign) -> QuerySet[GameSession]:
    """Return the sessions whose start is not undone."""
    rows = campaign.game_sessions.filter(first_entry__lte=campaign.head)
    return rows.exclude(first_entry__in=get_flagged_numbers(campaign.pk, EntryFlag.Kind.UNDONE))


def get_sessions(campaign: Campaign) -> list[Session]:
    """Return the sessions in order."""
    if not campaign.state.session:
        return []
    ends = Entry.objects.filter(campaign=campaign.pk, action="end-session", number__lte=campaign.head)
    # Starts and ends alternate, so the nth end belongs to session n.
    last_entries = dict(
        enumerate(ends.exclude_undone(campaign.pk).order_by("number").values_list("number", flat=True), 1)
    )
    return [
        Session(
            row, row.number in last_entries, range(row.first_entry, last_entries.get(row.number, campaign.head) + 1)
        )
        for row in get_session_rows(campaign).order_by("number")
    ]


def get_session_or_404(sessions: list[Session], number: int) -> Session:
    for session in sessions:
        if session.number == number:
            return session
    raise NotFoundError(f"The campaign has not come to session {number}.")


def get_attendee_numbers(session: Session) -> list[int]:
    if (attendees := session.details.attendees) is not None:
        return list(attendees)
    # Private entries are excluded, or the list would disclose that they exist.
    entries = Entry.objects.filter_by_audience(get_public_viewer(session.details.campaign)).filter(
        number__gte=session.entries.start, number__lt=session.entries.stop
    )
    return sorted(entries.values_list("member", flat=True).distinct())
