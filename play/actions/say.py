"""The action that adds a message to the log. The entry records who spoke to whom; `audit.Message` has the text."""

from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints

from audit.payload import MESSAGE_ACTION
from campaigns.models import Member
from core.exceptions import ForbiddenError, InvalidInputError
from core.schemas import CharacterId, LongText
from play.context import DatabaseActionContext
from play.permissions import check_can_act_for
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType

MAX_MESSAGE_LENGTH = 8_000
MAX_RECIPIENTS = 100


def _normalize_line_breaks(text: object) -> object:
    """A browser counts a line break as one character and submits it as two."""
    return text.replace("\r\n", "\n") if isinstance(text, str) else text


MessageText = Annotated[
    LongText,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_MESSAGE_LENGTH),
    BeforeValidator(_normalize_line_breaks),
]


def _render_said(
    name: str, narrator: bool, to: list[int], to_names: list[str], readers: list[int], speaker: str = ""
) -> str:
    subject = speaker or ("Narrator" if narrator else name)
    return f"{subject}, to {', '.join(to_names)}:" if to_names else f"{subject}:"


SAID = EventType("said", _render_said)


class SayInput(ActionInput):
    text: MessageText
    """Markdown, with [[links]]."""
    character: CharacterId | None = None
    """The character to speak as. A hidden NPC is shown to players as Someone."""
    narrator: bool = False
    """Speak as the narrator. Only a game master can."""
    to: Annotated[list[Annotated[int, Field(ge=0, le=2**31 - 1)]], Field(max_length=MAX_RECIPIENTS)] = []
    """The numbers of the members to whisper to. A game master can read every whisper."""


@action(MESSAGE_ACTION, "Say", scope="campaign", input=SayInput, role="player")
def say_message(context: DatabaseActionContext, params: SayInput) -> None:
    """Say something to the table, or whisper it to chosen members. You can correct or erase it later."""
    if params.note:
        raise InvalidInputError.for_field("note", "A message takes no note, since a note could never be erased.")
    if params.to and params.audience == "table":
        raise InvalidInputError.for_field("audience", "A whisper is private, so its audience can't be the table.")
    if params.narrator and not context.actor.is_game_master:
        raise ForbiddenError(f"Only the {context.game.game_master} can speak as the narrator.")
    if params.narrator and params.character:
        raise InvalidInputError.for_field("narrator", "Speak as the narrator or as a character, not both.")
    cast = {}
    if params.character:
        # Not `who`: as a private entry's subject, a character would disclose a whisper to whoever plays it next.
        cast["speaker"] = context.get_character(params.character, "character")
        check_can_act_for(context.member, cast["speaker"])
    recipients = _get_recipients(context, params.to)
    # A game master reads a whisper by role, so that their token with a narrower scope does not.
    reader_numbers = [recipient.number for recipient in recipients if not recipient.is_game_master]
    is_whisper = bool(recipients) or params.audience == "private"
    context.audience = "private" if is_whisper else "table"
    context.message_text = params.text
    context.record_event(
        SAID,
        None,
        name=context.member.name,
        narrator=params.narrator,
        to=[recipient.number for recipient in recipients],
        to_names=[recipient.name for recipient in recipients],
        readers=context.get_reader_numbers(*reader_numbers) if is_whisper else [],
        **cast,
    )


def _get_recipients(context: DatabaseActionContext, numbers: list[int]) -> list[Member]:
    recipients = list(context.campaign.members.filter(number__in=numbers, removed=False).order_by("number"))
    if unknown_numbers := set(numbers) - {recipient.number for recipient in recipients}:
        raise InvalidInputError.for_field(
            "to", f"Number {min(unknown_numbers)} is not a member of this campaign, so you can't whisper to them."
        )
    return recipients
