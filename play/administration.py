"""Log entries for changes to a campaign's settings and members.

They have events but no `changes`, because settings and members are not part of the state that replay and undo restore.
"""

from typing import Any

from django.db import models
from django.utils import timezone

from audit.payload import EntryPayload
from audit.services import append_entry
from campaigns.models import Campaign, Member
from core.json_paths import get_field_label
from rules.engine.event_types import EventType
from rules.engine.records import Event


class AdministrativeAction(models.TextChoices):
    """The `action` of these entries. Unlike a game's actions, they have no form or endpoint under `actions/`."""

    CHANGE_SETTINGS = "change-settings", "Change settings"
    CHANGE_ROLE = "change-role", "Change a role"
    JOIN = "join-campaign", "Join the campaign"
    LEAVE = "leave-campaign", "Leave the campaign"
    REMOVE_MEMBER = "remove-member", "Remove a member"
    READMIT_MEMBER = "readmit-member", "Re-admit a member"


def _render_setting_changed(setting: str, before: Any, after: Any) -> str:
    label = get_field_label(setting)
    if setting == "name":
        return f"The campaign “{before}” is renamed “{after}”."
    if setting == "archived":
        return f"The campaign is {'archived' if after else 'reopened'}."
    if isinstance(after, bool):
        return f"The setting “{label}” is switched {'on' if after else 'off'}."
    if isinstance(before, list) and isinstance(after, list):
        differences = [f"gains {_format_value(item)}" for item in after if item not in before]
        differences += [f"loses {_format_value(item)}" for item in before if item not in after]
        return f"The setting “{label}” {', '.join(differences) or 'is reordered'}."
    return f"The setting “{label}” changes from {_format_value(before)} to {_format_value(after)}."


def _format_value(value: Any) -> str:
    return "none" if value is None else str(value).replace("_", " ")


SETTING_CHANGED = EventType("setting_changed", _render_setting_changed)
ROLE_CHANGED = EventType("role_changed", "{name} is now a {after}, and was a {before}.")
MEMBER_JOINED = EventType("member_joined", "{name} joins as a {role}.")
SEAT_CLAIMED = EventType("seat_claimed", "{name} joins as a {role}, in the seat of {previous_name}.")
MEMBER_LEFT = EventType("member_left", "{name} leaves the campaign.")
MEMBER_REMOVED = EventType("member_removed", "{name} is removed from the campaign.")
MEMBER_READMITTED = EventType("member_readmitted", "{name} is re-admitted as a {role}.")


def build_member_event(event_type: EventType, member: Member, **facts: str) -> Event:
    return Event(event_type.key, cast={}, facts={"member": member.number, "name": member.name, **facts})


def append_administrative_entry(
    campaign: Campaign, actor: Member, action: AdministrativeAction, *events: Event
) -> None:
    """Append an entry that all members see. `campaign` must be the instance that `lock_campaign` yielded."""
    payload = EntryPayload(
        number=campaign.head + 1,
        previous=campaign.head_hash,
        at=timezone.now(),
        action=action.value,
        member=actor.number,
        actor=actor.name,
        token=actor.token.name if actor.token else None,
        audience="table",
        story=campaign.state.story,
        scene=campaign.state.scene,
        day=campaign.state.day,
        involved=[],
        events=list(events),
        rolls=[],
        changes=[],
    )
    campaign.save_and_notify(head=payload.number, head_hash=append_entry(campaign.pk, payload).hash)
