"""Runs commands and buttons with the rights of the member whose Discord account sent them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from django.db import transaction

from accounts.models import hash_secret
from campaigns.models import Role
from campaigns.selectors import get_memberships
from characters.visibility import Viewer, get_public_viewer
from core.exceptions import ApplicationError, ConflictError, ForbiddenError, InvalidInputError, NotFoundError
from core.schemas import Json
from integrations.discord import replies, selectors, services
from integrations.discord.interactions import ButtonTarget, FacesPrompt, Interaction, Reply
from integrations.discord.models import AccountLink
from integrations.discord.webhook_channels import replace_webhook_deliveries
from play.chat_commands import CHAT_ADAPTERS, ActionCall, build_dice_call
from play.idempotency import IdempotencyKey
from play.permissions import can_act_for
from play.services.actions import acquire_write_lock, run_action
from rules.engine.dice import FacesRequiredError

NARRATOR = "narrator"


@dataclass(frozen=True)
class CommandContext:
    interaction: Interaction
    link: AccountLink
    viewer: Viewer

    @classmethod
    def from_interaction(cls, interaction: Interaction) -> Self:
        link = selectors.get_account_link_or_403(interaction.user_id)
        member = selectors.get_member_or_403(link, selectors.get_binding_or_404(interaction))
        return cls(interaction, link, Viewer(member))


def run_command(interaction: Interaction) -> Reply:
    try:
        return _HANDLERS.get(interaction.name, _run_game_command)(interaction)
    except ApplicationError as error:
        return replies.build_text_reply(error.detail)


def press_button(interaction: Interaction) -> Reply | FacesPrompt:
    target = ButtonTarget.from_custom_id(interaction.name)
    try:
        context = CommandContext.from_interaction(interaction)
        if context.viewer.campaign.pk != target.campaign_id:
            raise ConflictError("This button belongs to a campaign that this channel is no longer bound to.")
        call = ActionCall(target.action, {"last_seen_entry": target.last_seen_entry})
        try:
            return _run_prompting_action(context, call, target.character_id, real_dice=target.real_dice)
        except FacesRequiredError as error:
            if not interaction.get_text("faces"):
                return FacesPrompt(target.custom_id, f"{error.count}d{error.sides}: {error.label or error.name}")
            call = replace(call, roll_name=error.name)
            return _run_prompting_action(context, call, target.character_id, real_dice=True)
    except ApplicationError as error:
        return replies.build_text_reply(error.detail)


def _link_account(interaction: Interaction) -> Reply:
    link = services.link_account(interaction.get_text("code"), interaction.user_id, interaction.user_name)
    return replies.build_text_reply(f"You are linked to {link.user} in Brink.")


def _unlink_account(interaction: Interaction) -> Reply:
    services.unlink_account(selectors.get_account_link_or_403(interaction.user_id).user)
    return replies.build_text_reply("Your Discord account is no longer linked to Brink.")


def _bind_channel(interaction: Interaction) -> Reply:
    link = selectors.get_account_link_or_403(interaction.user_id)
    members = list(get_memberships(link.user_id).filter(role=Role.GAME_MASTER))
    if reference := interaction.get_text("campaign").casefold():
        members = [member for member in members if reference in {member.campaign_id, member.campaign.name.casefold()}]
    if not members:
        raise ForbiddenError("Only a campaign's game master can bind a channel to it, and you run no such campaign.")
    if len(members) > 1:
        raise InvalidInputError(f"That could be any of {len(members)} campaigns. Pick one in the campaign option.")
    binding = services.bind_channel(members[0], interaction.channel_id, interaction.channel_name)
    return replies.build_text_reply(f"This channel is bound to {binding.campaign}.", is_ephemeral=False)


def _unbind_channel(interaction: Interaction) -> Reply:
    link = selectors.get_account_link_or_403(interaction.user_id)
    binding = selectors.get_binding_or_404(interaction)
    services.unbind_channel(selectors.get_member_or_403(link, binding), binding.channel_id)
    return replies.build_text_reply(f"{binding} is no longer bound to {binding.campaign}.", is_ephemeral=False)


def _roll_dice(interaction: Interaction) -> Reply:
    context = CommandContext.from_interaction(interaction)
    viewer = context.viewer
    viewer.member.check_can_play()
    adapter = CHAT_ADAPTERS[viewer.campaign.system]
    line, reference = interaction.get_text("dice"), interaction.get_text("character")
    if adapter.is_dice_expression(line):
        return _run_action(context, build_dice_call(line))
    if viewer.is_game_master and not selectors.find_character(viewer, reference):
        return _run_action(context, adapter.parse_campaign_roll(line))
    character = selectors.get_character_or_404(viewer, reference)
    return _run_action(context, adapter.parse_roll(line, character.sheet), character.pk)


def _show_sheet(interaction: Interaction) -> Reply:
    context = CommandContext.from_interaction(interaction)
    character = selectors.get_character_or_404(context.viewer, interaction.get_text("character"))
    if not context.viewer.can_read_sheet(character.number):
        raise ForbiddenError(f"Only the {context.viewer.campaign.game.game_master} can read an NPC's sheet.")
    return replies.build_sheet_reply(context.link, context.viewer, character)


def _say_message(interaction: Interaction) -> Reply:
    context = CommandContext.from_interaction(interaction)
    data: Json = {"text": interaction.get_text("text")}
    speaker = interaction.get_text("character")
    if speaker.casefold() == NARRATOR:
        data["narrator"] = True
    elif speaker:
        data["character"] = selectors.get_character_or_404(context.viewer, speaker).pk
    # A blank recipient is an error: treating it as none would publish a whisper.
    if "to" in interaction.options:
        data["to"] = [_get_recipient_number(context.viewer, interaction.get_text("to"))]
    return _run_action(context, ActionCall("say", data))


def _get_recipient_number(viewer: Viewer, reference: str) -> int:
    """`reference` is a member's name, or `#` and their number, which is what a completion sends."""
    numbers = [
        member.number
        for member in viewer.campaign.members.filter(removed=False)
        if reference.casefold() in {f"#{member.number}", member.name.casefold()}
    ]
    if len(numbers) != 1:
        cause = "More than one" if numbers else "No"
        raise InvalidInputError(f"{cause} member of this campaign is called “{reference}”. Pick one from the list.")
    return numbers[0]


def _run_game_command(interaction: Interaction) -> Reply:
    context = CommandContext.from_interaction(interaction)
    campaign = context.viewer.campaign
    for command in CHAT_ADAPTERS[campaign.system].commands:
        if command.name == interaction.name:
            names = {option.name for option in command.options}
            data = {name: value for name, value in interaction.options.items() if name in names}
            character = selectors.get_character_or_404(context.viewer, interaction.get_text("character"))
            call = ActionCall(command.action, data, command.roll_name)
            return _run_prompting_action(context, call, character.pk, real_dice=bool(interaction.get_text("faces")))
    raise NotFoundError(f"{campaign.game.title} has no /{interaction.name} command.")


def _run_prompting_action(context: CommandContext, call: ActionCall, character_id: str, *, real_dice: bool) -> Reply:
    """Run `call`, and attach the buttons of the character's prompt. After a conflict, they show the present state."""
    member = context.viewer.member
    try:
        reply = _run_action(context, call, character_id, real_dice=real_dice)
    except ConflictError as error:
        if not can_act_for(member, context.viewer.get_character_or_404(character_id)):
            raise
        reply = replies.build_text_reply(error.detail)
    viewer = Viewer(member) if reply.is_ephemeral else get_public_viewer(member.campaign)
    return replace(reply, buttons=replies.build_buttons(viewer, character_id, real_dice=real_dice))


def _run_action(
    context: CommandContext, call: ActionCall, character_id: str | None = None, *, real_dice: bool = False
) -> Reply:
    interaction, member = context.interaction, context.viewer.member
    data = dict(call.data)
    if audience := interaction.get_text("audience"):
        data["audience"] = audience
    if call.roll_name and (faces := interaction.get_text("faces")):
        data["faces"] = {call.roll_name: re.findall(r"[^\s,;.]+", faces)}
    key = IdempotencyKey(context.link.user_id, interaction.id, hash_secret(f"discord {interaction.name}"))
    # One transaction, or a webhook could queue the entry before its delivery is marked as replaced.
    with acquire_write_lock(), transaction.atomic():
        number = run_action(
            member, call.name, data, character_id=character_id, idempotency_key=key, real_dice=real_dice
        )
        entry, is_public = replies.get_reply_entry(member, number)
        delivery_ids = replace_webhook_deliveries(entry, interaction.channel_id) if is_public else ()
    return replace(replies.build_entry_reply(context.link, entry, is_public=is_public), delivery_ids=delivery_ids)


_HANDLERS: dict[str, Callable[[Interaction], Reply]] = {
    "link": _link_account,
    "unlink": _unlink_account,
    "bind": _bind_channel,
    "unbind": _unbind_channel,
    "roll": _roll_dice,
    "sheet": _show_sheet,
    "say": _say_message,
}
