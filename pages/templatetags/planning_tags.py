"""Filters for the forms and panels of planned scenes and game sessions."""

from django import template

from campaigns.models import Campaign, Member
from characters.models import Character
from characters.visibility import Viewer
from journal.planning.selectors import SceneOutline, get_cast, get_npcs_to_send_away, get_scene_plan
from journal.sessions.selectors import Session, get_attendee_numbers, get_sessions

register = template.Library()
register.filter("npcs_to_send_away", get_npcs_to_send_away)


@register.filter
def cast_characters(numbers: list[int], viewer: Viewer) -> list[Character]:
    return get_cast(viewer, numbers)


@register.filter
def open_session(campaign: Campaign) -> Session | None:
    return next((session for session in get_sessions(campaign) if not session.ended), None)


@register.filter
def attendee_values(session: Session) -> list[str]:
    """Return the values of the ticked boxes in a list of attendees."""
    return list(map(str, get_attendee_numbers(session)))


@register.simple_tag
def get_attendee_choices(campaign: Campaign, values: list[str]) -> list[tuple[Member, bool]]:
    """Return each member with whether `values` has their number. A removed member is listed only if it does."""
    choices = ((member, str(member.number) in values) for member in campaign.members.order_by("number"))
    return [(member, is_selected) for member, is_selected in choices if is_selected or not member.removed]


@register.filter
def startable_scenes(member: Member) -> list[SceneOutline]:
    plan = get_scene_plan(member)
    return plan.upcoming + plan.played
