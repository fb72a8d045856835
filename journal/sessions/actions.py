"""The actions that start and end a game session."""

from functools import partial

from django.utils import timezone

from core.exceptions import ConflictError, InvalidInputError
from journal.models import GameSession
from journal.sessions.schemas import SessionDetails
from journal.sessions.services import get_session_fields, save_session_fields
from play.context import DatabaseActionContext
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType


def _format_boundary(verb: str, session: int, title: str) -> str:
    return f"Session {session} {verb}: “{title}”." if title else f"Session {session} {verb}."


SESSION_STARTED = EventType("session_started", partial(_format_boundary, "begins"))
SESSION_ENDED = EventType("session_ended", partial(_format_boundary, "ends"))


class SessionInput(SessionDetails, ActionInput):
    pass


@action("start-session", "Start the session", scope="campaign", input=SessionInput, role="game_master")
def start_session(context: DatabaseActionContext, params: SessionInput) -> None:
    """Begin a game night. What happens until its end goes into its recap."""
    _check_public_audience(params)
    state = context.state
    if state.session_start:
        raise ConflictError(f"Session {state.session} is under way. End it first.")
    state.session = (state.session or 0) + 1
    state.session_start = context.entry_number
    fields = {"date": timezone.localdate()} | get_session_fields(context.campaign, params)
    session = GameSession(campaign=context.campaign, first_entry=context.entry_number, number=state.session, **fields)
    context.record_event(SESSION_STARTED, session=session.number, title=session.title)
    context.deferred_writes.append(session.save)


@action("end-session", "End the session", scope="campaign", input=SessionInput, role="game_master")
def end_session(context: DatabaseActionContext, params: SessionInput) -> None:
    """End this game night. The scene, and any fight, carry on next time."""
    _check_public_audience(params)
    state = context.state
    session = context.campaign.game_sessions.filter(first_entry=state.session_start or 0).first()
    if session is None:
        raise ConflictError("No session is under way. Start one first.")
    state.session_start = None
    fields = get_session_fields(context.campaign, params)
    context.record_event(SESSION_ENDED, session=session.number, title=fields.get("title", session.title))
    context.deferred_writes.append(partial(save_session_fields, session, fields))


def _check_public_audience(params: SessionInput) -> None:
    if params.audience == "private":
        raise InvalidInputError.for_field("audience", "The whole table sees a session start and end.")
