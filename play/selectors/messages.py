"""Reads of single messages, the message box's choices, and a member's unread count."""

from django.db.models import QuerySet

from audit.models import Message
from audit.visibility import LogViewer, VisibleEntry
from campaigns.models import Member, Role
from characters.visibility import Viewer
from core.exceptions import NotFoundError


def get_message_or_404(viewer: LogViewer, number: int) -> tuple[VisibleEntry, Message]:
    entry = viewer.get_entry_or_404(number)
    if entry.message is None:
        raise NotFoundError(f"Entry {number} is not a message.")
    return entry, entry.message


def is_author(member: Member, message: Message) -> bool:
    return message.member == member.number


def list_speakers(viewer: Viewer) -> list[tuple[str, str, bool]]:
    """Return the id, name and `hidden` flag of each character that `viewer` can speak as, NPCs first."""
    characters = [*viewer.npcs, *viewer.party] if viewer.is_game_master else viewer.own_characters
    return [(character.pk, character.name, character.hidden) for character in characters]


def get_whisper_recipients(member: Member) -> QuerySet[Member]:
    """Return the other members, except game masters, who read every whisper."""
    members = member.campaign.members.filter(removed=False).exclude(role=Role.GAME_MASTER)
    return members.exclude(pk=member.pk).order_by("name")


def count_unread_messages(member: Member) -> int:
    """Count the messages by others, after the member's read marker, that the member may see and that have text."""
    if member.campaign.last_message_entry <= member.last_read_entry:
        return 0
    messages = Message.objects.filter_visible(Viewer(member)).filter(number__gt=member.last_read_entry)
    return messages.exclude(member=member.number).exclude(text="").count()
