"""Translates hikari's interactions for the commands, and sends their replies within Discord's deadline."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

import hikari
from pydantic_core import to_jsonable_python

from integrations.discord.commands import press_button, run_command
from integrations.discord.completion import complete_option
from integrations.discord.gateway.database import run_in_database_thread
from integrations.discord.interactions import FacesPrompt, Interaction, Reply
from integrations.webhooks.queue import requeue_deliveries

logger = logging.getLogger(__name__)

# Discord allows 3 seconds for the first response, including the time in transit.
DEFER_AFTER_SECONDS = 1.5
MAX_MODAL_LABEL_LENGTH = 45

type ReplyableInteraction = hikari.CommandInteraction | hikari.ComponentInteraction | hikari.ModalInteraction
type Handler = Callable[[Interaction], Reply | FacesPrompt]


async def handle_interaction(event: hikari.InteractionCreateEvent) -> None:
    try:
        match source := event.interaction:
            case hikari.AutocompleteInteraction():
                await _send_choices(source)
            case hikari.CommandInteraction():
                options = {option.name: option.value for option in source.options}
                await _run_and_reply(source, run_command, _convert_interaction(source, source.command_name, options))
            case hikari.ComponentInteraction():
                await _run_and_reply(source, press_button, _convert_interaction(source, source.custom_id, {}))
            case hikari.ModalInteraction():
                fields = {field.custom_id: field.value for row in source.components for field in row.components}
                await _run_and_reply(source, press_button, _convert_interaction(source, source.custom_id, fields))
    except (hikari.HikariError, TimeoutError, OSError) as error:
        # Log only the type: the message quotes a URL that contains the interaction's token.
        logger.warning("Discord did not accept the reply to an interaction: %s", type(error).__name__)


def _convert_interaction(source: hikari.PartialInteraction, name: str, options: dict[str, Any]) -> Interaction:
    channel = source.channel
    return Interaction(
        id=str(source.id),
        user_id=str(source.user.id),
        user_name=source.user.username,
        channel_id=str(channel.id),
        channel_name=channel.name or "direct-message",
        parent_channel_id=str(channel.parent_id) if channel.thread_metadata else "",
        name=name,
        options=options,
    )


async def _send_choices(source: hikari.AutocompleteInteraction) -> None:
    interaction = _convert_interaction(source, source.command_name, {item.name: item.value for item in source.options})
    option_name = next(option.name for option in source.options if option.is_focused)
    choices = await run_in_database_thread(complete_option, interaction, option_name)
    await source.create_response([hikari.impl.AutocompleteChoiceBuilder(*choice) for choice in choices])


def _call_handler(handler: Handler, interaction: Interaction) -> Reply | FacesPrompt:
    try:
        return handler(interaction)
    except Exception:
        logger.exception("The Discord interaction %s failed.", interaction.id)
        return Reply("Brink had an error. Check the campaign's log before you try again.")


async def _run_and_reply(source: ReplyableInteraction, handler: Handler, interaction: Interaction) -> None:
    future = run_in_database_thread(_call_handler, handler, interaction)
    try:
        if (await asyncio.wait([future], timeout=DEFER_AFTER_SECONDS))[0]:
            await _send_reply(source, future.result())
        else:
            # A deferral fixes the visibility before the entry's audience is known, so it must be ephemeral.
            await _create_response(
                source, hikari.ResponseType.DEFERRED_MESSAGE_CREATE, flags=hikari.MessageFlag.EPHEMERAL
            )
            await _send_deferred_reply(source, await future)
    except Exception:
        if isinstance(reply := await future, Reply) and reply.delivery_ids:
            await run_in_database_thread(requeue_deliveries, reply.delivery_ids)
        raise


async def _send_reply(source: ReplyableInteraction, reply: Reply | FacesPrompt) -> None:
    if isinstance(reply, FacesPrompt):
        row = hikari.impl.ModalActionRowBuilder().add_text_input(
            "faces", reply.label[:MAX_MODAL_LABEL_LENGTH], placeholder="9 7 6 3"
        )
        await source.app.rest.create_modal_response(
            source, source.token, title="What the dice show", custom_id=reply.custom_id, component=row
        )
    elif reply.embed and not isinstance(source, hikari.CommandInteraction):
        # The button's action has run, so its message loses the buttons.
        await _create_response(source, hikari.ResponseType.MESSAGE_UPDATE, components=None)
        await _send_followup(source, reply)
    else:
        await _create_response(
            source, hikari.ResponseType.MESSAGE_CREATE, flags=_get_flags(reply), **_build_message(source, reply)
        )


async def _send_deferred_reply(source: ReplyableInteraction, reply: Reply | FacesPrompt) -> None:
    if isinstance(reply, FacesPrompt):
        await source.edit_initial_response("Brink was too slow to ask for the dice. Press the button again.")
    elif reply.is_ephemeral:
        await source.edit_initial_response(**_build_message(source, reply))
    else:
        # Until the deferred response is edited, a follow-up would replace it and be ephemeral too.
        await source.edit_initial_response("Done.")
        await _send_followup(source, reply)


async def _create_response(source: ReplyableInteraction, response_type: hikari.ResponseType, **fields: Any) -> None:
    await source.app.rest.create_interaction_response(source, source.token, response_type, **fields)


async def _send_followup(source: ReplyableInteraction, reply: Reply) -> None:
    await source.execute(flags=_get_flags(reply), **_build_message(source, reply))


def _get_flags(reply: Reply) -> hikari.MessageFlag:
    return hikari.MessageFlag.EPHEMERAL if reply.is_ephemeral else hikari.MessageFlag.NONE


def _build_message(source: ReplyableInteraction, reply: Reply) -> dict[str, Any]:
    fields: dict[str, Any] = {"mentions_everyone": False, "user_mentions": False, "role_mentions": False}
    if reply.content:
        fields["content"] = reply.content
    if reply.embed:
        fields["embed"] = source.app.entity_factory.deserialize_embed(to_jsonable_python(reply.embed))
    if reply.buttons:
        fields["component"] = row = hikari.impl.MessageActionRowBuilder()
        for custom_id, label in reply.buttons.items():
            row.add_interactive_button(hikari.ButtonStyle.PRIMARY, custom_id, label=label)
    return fields
