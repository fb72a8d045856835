"""Connects to the Gateway, registers the commands and reports the connection's status."""

import asyncio
import logging
import time
from contextlib import suppress
from threading import Event
from typing import Any

import hikari
from django.conf import settings
from django.db import Error

from integrations.discord.definitions import AUTOCOMPLETED_OPTIONS, CommandDefinition, get_command_definitions
from integrations.discord.gateway.database import run_in_database_thread
from integrations.discord.gateway.polling import check_webhook_channels, poll_forever, send_mentions
from integrations.discord.gateway.responses import handle_interaction
from integrations.discord.lease import save_status

logger = logging.getLogger(__name__)

# Discord resets a token after 1,000 identifies in a day. With these values, the bot makes at most about 500.
BACKOFF_SECONDS = (5, 30, 120, 600)
STABLE_CONNECTION_SECONDS = 1_800
MAX_IDENTIFIES_PER_ATTEMPT = 3
CONNECT_TIMEOUT_SECONDS = 60
STATUS_POLL_SECONDS = 0.25

TOKEN_ERROR = "Discord rejected the bot's token. Set BRINK_DISCORD_TOKEN to a new one, and restart Brink."
DISCONNECTED_ERROR = "The connection to Discord was lost. The bot is reconnecting."


class InvalidTokenError(Exception):
    """BRINK_DISCORD_TOKEN does not have the format of a bot token."""


def run_with_retries(owner: str, stop_event: Event) -> None:
    """Keep the bot connected until `stop_event` is set. `owner` identifies this process's lease."""
    failure_count = 0
    while not stop_event.is_set():
        started = time.monotonic()
        try:
            # Each attempt has its own event loop, so that none of its tasks outlives it.
            asyncio.run(BotConnection(owner, stop_event).run())
        except Exception as error:
            if stop_event.is_set():
                return
            message = describe_error(error)
            logger.warning("%s", message)
            with suppress(Error):
                asyncio.run(_save_error(owner, message))
            if message == TOKEN_ERROR:
                return  # The token can't change without a restart.
        if time.monotonic() - started > STABLE_CONNECTION_SECONDS:
            failure_count = 0
        stop_event.wait(BACKOFF_SECONDS[min(failure_count, len(BACKOFF_SECONDS) - 1)])
        failure_count += 1


async def _save_error(owner: str, message: str) -> None:
    await run_in_database_thread(save_status, owner, is_connected=False, error=message)


def describe_error(error: BaseException) -> str:
    """Return a message for the campaign's settings. It omits the exception's text, which can quote a token."""
    match error:
        case ExceptionGroup():
            return describe_error(error.exceptions[0])
        case InvalidTokenError() | hikari.UnauthorizedError():
            return TOKEN_ERROR
        case hikari.GatewayServerClosedConnectionError(code=hikari.ShardCloseCode.AUTHENTICATION_FAILED):
            return TOKEN_ERROR
        case hikari.GatewayServerClosedConnectionError():
            cause = f"Discord closed the connection with code {error.code}"
        case hikari.HTTPResponseError():
            cause = f"Discord answered with HTTP status {int(error.status)}"
        case hikari.HTTPError() | TimeoutError() | OSError():
            cause = "Discord can't be reached"
        case RuntimeError():
            cause = "Discord allows the bot no new session at present"
        case _:
            cause = f"The Discord connection failed with {type(error).__name__}"
    return f"{cause}. The bot will try again."


class BotConnection:
    """One attempt, during which hikari resumes or replaces an interrupted session by itself."""

    def __init__(self, owner: str, stop_event: Event) -> None:
        self._owner = owner
        self._stop_event = stop_event
        self._identify_count = 0
        self._ready_events = asyncio.Queue[hikari.ShardReadyEvent]()

    async def run(self) -> None:
        asyncio.get_running_loop().set_exception_handler(_handle_loop_exception)
        bot = _create_bot()
        bot.subscribe(hikari.ShardReadyEvent, self._record_ready_event)
        bot.subscribe(hikari.InteractionCreateEvent, handle_interaction)
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT_SECONDS):
                await bot.start(check_for_updates=False, shard_count=1)
                ready = await self._ready_events.get()
                commands = list(map(_build_command, get_command_definitions()))
                await bot.rest.set_application_commands(ready.application_id, commands)
            await run_in_database_thread(
                save_status, self._owner, bot_name=ready.my_user.username, application_id=str(ready.application_id)
            )
            async with asyncio.TaskGroup() as group:
                tasks = [
                    group.create_task(poll_forever(send_mentions, bot.rest)),
                    group.create_task(poll_forever(check_webhook_channels, bot.rest)),
                    group.create_task(bot.shards[0].join()),
                ]
                await self._report_status(bot.shards[0])
                for task in tasks:
                    task.cancel()
        finally:
            await bot.close()

    async def _record_ready_event(self, event: hikari.ShardReadyEvent) -> None:
        self._identify_count += 1
        self._ready_events.put_nowait(event)

    async def _report_status(self, shard: hikari.api.GatewayShard) -> None:
        """Save each change of the connection's state, until the bot must stop or back off."""
        saved_state = None
        while not self._stop_event.is_set() and self._identify_count < MAX_IDENTIFIES_PER_ATTEMPT:
            if (is_connected := shard.is_connected) != saved_state:
                error = "" if is_connected else DISCONNECTED_ERROR
                with suppress(Error):
                    await run_in_database_thread(save_status, self._owner, is_connected=is_connected, error=error)
                    saved_state = is_connected
            await asyncio.sleep(STATUS_POLL_SECONDS)
        if not self._stop_event.is_set():
            await _save_error(self._owner, DISCONNECTED_ERROR)


def _handle_loop_exception(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # asyncio reports each disconnection as an error in a shielded task, although hikari handles it.
    if not isinstance(context.get("exception"), hikari.GatewayError):
        loop.default_exception_handler(context)


def _create_bot() -> hikari.GatewayBot:
    try:
        return hikari.GatewayBot(
            settings.BRINK_DISCORD_TOKEN,
            rest_url=settings.BRINK_DISCORD_API_URL,
            intents=hikari.Intents.NONE,
            cache_settings=hikari.impl.CacheSettings(components=hikari.api.CacheComponents.NONE),
            banner=None,
            logs=None,
            suppress_optimization_warning=True,
        )
    except ValueError:
        raise InvalidTokenError from None


def _build_command(definition: CommandDefinition) -> hikari.api.SlashCommandBuilder:
    options = [
        hikari.CommandOption(
            type=hikari.OptionType.INTEGER if option.value_type is int else hikari.OptionType.STRING,
            name=option.name,
            description=option.description,
            is_required=option.is_required,
            choices=[hikari.CommandChoice(name=choice.title(), value=choice) for choice in option.choices] or None,
            autocomplete=option.name in AUTOCOMPLETED_OPTIONS,
        )
        for option in definition.options
    ]
    return hikari.impl.SlashCommandBuilder(definition.name, definition.description, options=options)
