"""Views for the message box, for correcting and erasing a message, and for the read marker."""

import re
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from campaigns.permissions import get_member_or_404
from characters.models import Character
from characters.visibility import Viewer, get_viewer_or_404
from core.exceptions import InvalidInputError
from core.schemas import Json
from pages.form_data import parse_form_data
from pages.shortcuts import render_campaign_page
from pages.views.actions import build_entry_response, run_posted_action
from play.chat_commands import CHAT_ADAPTERS, ActionCall, build_dice_call
from play.idempotency import IdempotencyKey
from play.selectors.messages import count_unread_messages, get_message_or_404
from play.services.messages import check_can_correct_message, erase_message, update_message, update_read_marker

NARRATOR = "narrator"
MAX_ROLL_LINE_LENGTH = 200

_ROLL_COMMAND = re.compile(r"\s*/(?:roll|r(?![a-z])|r(?=d[0-9%]))", re.IGNORECASE)
# Other tabletops' and chat programs' commands for a whisper or a secret roll. Sent as text, they would be public.
_FOREIGN_PRIVATE_COMMAND = re.compile(
    r"\s*(/(?:w|whisper|msg|pm|dm|tell|gm|gr|gmr|gmroll|br|broll|blindroll|sr|selfroll))\b", re.IGNORECASE
)


@require_POST
def message_box_submit(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Run `say`, or the roll on a line that starts with `/roll` or `/r`."""
    viewer = get_viewer_or_404(request, campaign_id)
    viewer.member.check_can_play()
    data = parse_form_data(request.POST)
    idempotency_key = IdempotencyKey.from_request(request, data)
    action_name, character_id = _convert_box_fields(viewer, data)
    return run_posted_action(request, viewer, action_name, data, character_id, idempotency_key)


def _convert_box_fields(viewer: Viewer, data: Json) -> tuple[str, str | None]:
    """Replace the box's fields in `data` with an action's input. Return that action's name and its character's id."""
    text = str(data.pop("text", ""))
    speaker = str(data.pop("speaker", ""))
    character_id = None if speaker in {"", NARRATOR} else speaker
    # The recipients' boxes stay ticked while another audience is chosen.
    recipients: Any = data.pop("to", [])
    if data.get("audience") != "private":
        recipients = []
    if command := _FOREIGN_PRIVATE_COMMAND.match(text):
        raise InvalidInputError.for_field(
            "text", f"{command[1]} is not a command. Remove it, and choose Whisper or Blind /roll under the box."
        )
    if not (command := _ROLL_COMMAND.match(text)):
        if data.get("audience") == "blind":
            raise InvalidInputError.for_field("audience", "Only a /roll can be blind. Choose Whisper for a message.")
        data |= {"text": text, "character": character_id, "narrator": speaker == NARRATOR, "to": recipients}
        return "say", None
    if recipients:
        raise InvalidInputError.for_field(
            "to[]", f"A private roll is for you and the {viewer.campaign.game.game_master}. Untick the others first."
        )
    call, character = _parse_roll_line(viewer, text[command.end() :].strip(), character_id)
    if character and not character.npc and data.get("audience") == "table":
        # This is the default, and naming it would override the audience of a private saved roll.
        del data["audience"]
    data |= call.data
    return call.name, character.pk if character else None


def _parse_roll_line(viewer: Viewer, line: str, character_id: str | None) -> tuple[ActionCall, Character | None]:
    """Return the roll on `line` and who makes it: by default, a player's only character."""
    if len(line) > MAX_ROLL_LINE_LENGTH:
        raise InvalidInputError.for_field("text", f"A roll can have at most {MAX_ROLL_LINE_LENGTH} characters.")
    adapter = CHAT_ADAPTERS[viewer.campaign.system]
    if not line or adapter.is_dice_expression(line):
        return build_dice_call(line), None
    if character_id:
        character = viewer.get_character_or_404(character_id)
    elif viewer.is_game_master:
        return adapter.parse_campaign_roll(line), None
    elif len(viewer.own_characters) == 1:
        (character,) = viewer.own_characters
    else:
        raise InvalidInputError.for_field(
            "speaker", "Choose a character to roll that for, or press Dice for plain dice."
        )
    return adapter.parse_roll(line, character.sheet), character


@require_http_methods(["GET", "POST"])
def message_edit(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    if request.method == "POST":
        data = {"text": request.POST.get("text", ""), "version": request.POST.get("version")}
        return build_entry_response(update_message(viewer.member, number, data))
    _, message = get_message_or_404(viewer, number)
    check_can_correct_message(viewer.member, message)
    return render_campaign_page(request, viewer, "log/message_form.html", message=message)


@require_POST
def message_erase(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    return build_entry_response(erase_message(get_member_or_404(request, campaign_id), number))


@require_http_methods(["GET", "POST"])
@never_cache
def read_marker_detail(request: HttpRequest, campaign_id: str) -> HttpResponse:
    member = get_member_or_404(request, campaign_id)
    if request.method == "POST":
        update_read_marker(member, parse_form_data(request.POST))
    return JsonResponse({"unread": count_unread_messages(member)})
