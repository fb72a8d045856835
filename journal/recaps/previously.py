"""Decides when a member gets the *Previously* card, and which recap it has."""

from datetime import timedelta

from django.utils import timezone

from campaigns.models import Member
from characters.visibility import Viewer
from journal.recaps.selectors import Recap
from journal.sessions.selectors import get_sessions
from journal.stories import get_latest_played_story, get_stories

MIN_ABSENCE = timedelta(days=5)
VISIT_RESOLUTION = timedelta(hours=12)


def get_previous_recap(member: Member) -> Recap:
    """Return the recap of the last session that has ended, or else of the latest story."""
    ended_sessions = [session for session in get_sessions(member.campaign) if session.ended]
    return Recap(
        member.campaign, ended_sessions[-1] if ended_sessions else get_latest_played_story(get_stories(member))
    )


def register_visit(viewer: Viewer) -> bool:
    """Return whether the card is due: a session has ended since it was dismissed, or the member has been absent.

    It makes no query, except to update `caught_up_at` once in each VISIT_RESOLUTION.
    """
    member = viewer.member
    campaign = viewer.campaign
    if campaign.archived or not campaign.head:
        return False
    if campaign.state.ended_session_count > member.recapped_session:
        return True
    now = timezone.now()
    last_visit = member.caught_up_at or next((entry.body.at for entry in viewer.get_latest_entries(1)), now)
    if now - last_visit >= MIN_ABSENCE:
        return True
    if not member.viewed_by and (not member.caught_up_at or now - last_visit >= VISIT_RESOLUTION):
        Member.objects.filter(pk=member.pk).update(caught_up_at=now)
    return False


def dismiss_card(member: Member, session_number: int) -> None:
    """`session_number` is that of the card's recap, or 0, so that a stale page cannot dismiss a later session's."""
    recapped_session = min(max(session_number, member.recapped_session), member.campaign.state.ended_session_count)
    Member.objects.filter(pk=member.pk).update(caught_up_at=timezone.now(), recapped_session=recapped_session)
