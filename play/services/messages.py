"""Correcting and erasing messages, and recording how far a member has read. None of these adds a log entry."""

from typing import Annotated

from pydantic import Field

from audit.models import Message
from audit.search import NonNegativeInt32
from audit.services import replace_message_texts
from audit.visibility import VisibleEntry
from campaigns.locks import lock_campaign
from campaigns.models import Campaign, Member
from characters.visibility import Viewer
from core.exceptions import ConflictError, ForbiddenError
from core.schemas import Schema, validate_input
from play.actions.say import MessageText
from play.selectors.messages import get_message_or_404, is_author
from play.services.actions import acquire_write_lock, messages_saved


class MessageUpdate(Schema):
    text: MessageText
    """Markdown, with [[links]]."""
    version: Annotated[int, Field(ge=1)] | None = None
    """Its `version` when it was read. If given, the correction is refused when the message has changed since."""


class ReadMarkerUpdate(Schema):
    last_read_entry: NonNegativeInt32
    """The number of the latest entry that you have read. The marker never moves back."""


def check_can_correct_message(member: Member, message: Message) -> None:
    member.check_can_play()
    if not is_author(member, message):
        raise ForbiddenError("Only its author can correct a message.")
    if message.is_erased:
        raise ConflictError(f"Message {message.number} has been erased, so it can't be corrected.")


def update_message(member: Member, number: int, data: object) -> VisibleEntry:
    with acquire_write_lock(), lock_campaign(member.campaign) as member.campaign:
        entry, message = get_message_or_404(Viewer(member), number)
        check_can_correct_message(member, message)
        update = validate_input(MessageUpdate, data)
        if update.text != message.text:
            if update.version not in {None, message.version}:
                raise ConflictError(
                    f"Message {number} was corrected elsewhere after you opened it. Copy your text, and open it again.",
                    code="edit_conflict",
                )
            _amend_message(member.campaign, number, update.text, message.version + 1)
        return entry.viewer.get_entry_or_404(number)


def erase_message(member: Member, number: int) -> VisibleEntry:
    """Erase the text. The entry stays in the log, with its author, recipients and time."""
    with acquire_write_lock(), lock_campaign(member.campaign) as member.campaign:
        entry, message = get_message_or_404(Viewer(member), number)
        member.check_can_play()
        if not (is_author(member, message) or member.is_game_master):
            raise ForbiddenError(f"Only its author or the {member.campaign.game.game_master} can erase a message.")
        if not message.is_erased:
            _amend_message(member.campaign, number, "", message.version + 1)
        return entry.viewer.get_entry_or_404(number)


def _amend_message(campaign: Campaign, number: int, text: str, version: int) -> None:
    replace_message_texts(campaign.pk, {number: (text, version)}, amended_head=campaign.head)
    messages_saved.send(Campaign, campaign_id=campaign.pk, texts={number: text})


def update_read_marker(member: Member, data: object) -> None:
    number = min(validate_input(ReadMarkerUpdate, data).last_read_entry, member.campaign.head)
    with acquire_write_lock():
        Member.objects.filter(pk=member.pk, last_read_entry__lt=number).update(last_read_entry=number)
    member.last_read_entry = max(member.last_read_entry, number)
