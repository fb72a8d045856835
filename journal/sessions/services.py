"""Editing a game session's details."""

from campaigns.locks import lock_campaign_as_game_master
from campaigns.models import Campaign, Member
from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Json, validate_input
from journal.models import GameSession
from journal.sessions.schemas import SessionDetails, SessionUpdate
from journal.sessions.selectors import get_session_or_404, get_sessions


def update_session(member: Member, number: int, data: object) -> None:
    with lock_campaign_as_game_master(member) as campaign:
        member.check_can_play()
        session = get_session_or_404(get_sessions(campaign), number).details
        params = validate_input(SessionUpdate, data)
        save_session_fields(session, get_session_fields(campaign, params), params.version)


def get_session_fields(campaign: Campaign, details: SessionDetails) -> Json:
    """Return the model fields that `details` sets, after checking that its attendees are members."""
    fields = details.model_dump(include=set(SessionDetails.model_fields), exclude_none=True)
    if details.attendees:
        fields["attendees"] = numbers = sorted(set(details.attendees))
        if campaign.members.filter(number__in=numbers).count() < len(numbers):
            raise InvalidInputError.for_field("attendees", "There is no such member in this campaign.")
    return fields


def save_session_fields(session: GameSession, fields: Json, version: int | None = None) -> None:
    if all(getattr(session, name) == value for name, value in fields.items()):
        return
    if version not in {None, session.version}:
        raise ConflictError("Someone else saved this session since you opened it.", code="edit_conflict")
    vars(session).update(fields, version=session.version + 1)
    session.save()
