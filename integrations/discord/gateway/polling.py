"""The bot's periodic work. It polls the database, so it also sees the changes of other processes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

import hikari
from hikari.api import RESTClient

from integrations.discord import mentions, webhook_channels
from integrations.discord.gateway.database import run_in_database_thread

logger = logging.getLogger(__name__)

POLL_SECONDS = 1
RETRY_SECONDS = 30


async def poll_forever(job: Callable[[RESTClient], Awaitable[None]], rest: RESTClient) -> None:
    while True:
        try:
            await job(rest)
        except Exception as error:
            # Log only the type: the message can quote a URL that contains a token.
            logger.warning("The Discord bot will retry %s after an error: %s", job.__name__, type(error).__name__)
            await asyncio.sleep(RETRY_SECONDS)
        await asyncio.sleep(POLL_SECONDS)


async def send_mentions(rest: RESTClient) -> None:
    for batch in await run_in_database_thread(mentions.get_mention_batches):
        for mention in batch.mentions:
            await _send_mention(rest, mention)
        await run_in_database_thread(mentions.save_cursor, batch)


async def _send_mention(rest: RESTClient, mention: mentions.Mention) -> None:
    """A mention that Discord refuses is not retried, since repeated invalid requests get an address banned."""
    error = ""
    user_id = int(mention.discord_id)
    try:
        channel_id = int(mention.channel_id or (await rest.create_dm_channel(user_id)).id)
        await rest.create_message(channel_id, mention.content, user_mentions=[user_id])
    except hikari.NotFoundError:
        error = "Mentions fail, because Discord has no such channel. Unbind it."
    except hikari.ForbiddenError, hikari.BadRequestError:
        error = "Discord refused a mention. Give the bot the View Channel and Send Messages permissions here."
    if mention.channel_id:
        await run_in_database_thread(mentions.save_channel_error, mention.channel_id, error)


async def check_webhook_channels(rest: RESTClient) -> None:
    for address in await run_in_database_thread(webhook_channels.get_unchecked_webhooks):
        try:
            webhook = await rest.fetch_webhook(address.discord_id, token=address.token)
            channel_id = str(webhook.channel_id) if isinstance(webhook, hikari.IncomingWebhook) else ""
        except hikari.ClientHTTPResponseError:
            channel_id = ""
        await run_in_database_thread(webhook_channels.save_webhook_channel, address, channel_id)
