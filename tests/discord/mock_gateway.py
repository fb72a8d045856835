"""A mock of Discord's Gateway and REST API on loopback. It enforces the documented limits that the bot can exceed."""

import asyncio
import base64
import json
import re
import time
from compression import zstd
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from threading import Thread

from aiohttp import web

from tests.support.server import wait_until

APPLICATION_ID = "100000000000000001"
GUILD_ID = "200000000000000001"
CHANNEL_ID = "300000000000000001"
TOKEN = base64.b64encode(APPLICATION_ID.encode()).decode() + ".mock.token"
EPHEMERAL = 1 << 6
TIMESTAMP = "2026-07-04T19:20:11+00:00"

COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
MESSAGE, DEFERRED_MESSAGE, UPDATE_MESSAGE, CHOICES, MODAL = 4, 5, 7, 8, 9


class DiscordError(Exception):
    def __init__(self, status, code, message):
        super().__init__(message)
        self.status, self.code = status, code


def require(condition, message):
    if not condition:
        raise DiscordError(400, 50035, message)


def check_message(message):
    """Raise `DiscordError` if `message` exceeds a limit, or could mention anyone whom it does not list."""
    embeds, rows = message.get("embeds") or [], message.get("components") or []
    require(message.get("content") or embeds, "The message is empty.")
    require(len(message.get("content") or "") <= 2000, "The content has over 2,000 characters.")
    require(message.get("allowed_mentions", {}).get("parse") == [], "The message's text can mention people.")
    texts = []
    for embed in embeds:
        fields = embed.get("fields", [])
        require(len(fields) <= 25, "An embed has over 25 fields.")
        require(all(item["name"] and item["value"] for item in fields), "An embed's field is empty.")
        texts += [(embed.get("description", ""), 4096), (embed.get("author", {}).get("name", ""), 256)]
        texts += [(embed.get("footer", {}).get("text", ""), 2048)]
        texts += [(item[key], limit) for item in fields for key, limit in (("name", 256), ("value", 1024))]
    require(all(len(text) <= limit for text, limit in texts), "A part of an embed is too long.")
    require(sum(len(text) for text, _ in texts) <= 6000, "The embeds have over 6,000 characters.")
    require(len(rows) <= 5 and all(1 <= len(row["components"]) <= 5 for row in rows), "There are too many buttons.")
    for button in (button for row in rows for button in row["components"]):
        require(len(button["custom_id"]) <= 100 and len(button["label"]) <= 80, "A button's id or label is too long.")


def check_command(command):
    options = command.get("options", [])
    require(len(options) <= 25, "A command has over 25 options.")
    for item in (command, *options):
        require(re.fullmatch(r"[-_a-z0-9]{1,32}", item["name"]), f"The name {item['name']!r} is invalid.")
        require(1 <= len(item["description"]) <= 100, f"The description of {item['name']!r} is too long.")
        require(len(item.get("choices", [])) <= 25, "An option has over 25 choices.")
        require(not (item.get("choices") and item.get("autocomplete")), "An option has choices and autocomplete.")
    required_flags = [option.get("required", False) for option in options]
    require(required_flags == sorted(required_flags, reverse=True), "A required option follows an optional one.")


def build_user(user_id):
    return {"id": user_id, "username": f"user{user_id[-1]}", "discriminator": "0", "avatar": None}


def build_message(channel_id, **fields):
    return {
        "id": "1",
        "channel_id": channel_id,
        "author": build_user(APPLICATION_ID),
        "content": "",
        "type": 0,
        "timestamp": TIMESTAMP,
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "flags": 0,
        "attachments": [],
        "embeds": [],
        "mention_everyone": False,
        "mentions": [],
        "mention_roles": [],
        **fields,
    }


@dataclass
class MockInteraction:
    id: str
    sent_at: float = field(default_factory=time.monotonic)
    responded_at: float | None = None
    responses: list = field(default_factory=list)
    """The first response's body. Discord accepts no second one."""
    messages: list = field(default_factory=list)
    is_loading: bool = False

    def wait_for_response(self):
        return wait_until(lambda: self.responses)[0]

    def wait_for_message(self):
        """Return the reply, whether it came at once or after a deferral."""
        return wait_until(lambda: [message for message in self.messages if message.get("content") != "Done."])[0]


class MockDiscord:
    def __init__(self, response_timeout):
        self.response_timeout = response_timeout
        self.commands = {}
        self.interactions = {}
        self.channel_messages = []
        """(channel id, message) for each message that is not ephemeral, from any source."""
        self.errors = []
        self.identify_count = self.resume_count = 0
        self.forbidden_channel_ids = set()
        self.loop = asyncio.new_event_loop()
        self._sessions = []
        self._ids = count(400000000000000001)
        self._sequence_numbers = count(1)

    @property
    def variables(self):
        return {"BRINK_DISCORD_TOKEN": TOKEN, "BRINK_DISCORD_API_URL": self.url, "BRINK_WEBHOOK_HOSTS": "127.0.0.1"}

    def send_command(self, user_id, name, *, focused="", **options):
        """Send a command as Discord would: only if it is registered. With `focused`, ask to complete that option."""
        declared = {option["name"]: option for option in self.commands[name].get("options", [])}
        assert not focused or declared[focused]["autocomplete"]
        values = [
            {"name": key, "type": declared[key]["type"], "value": value, "focused": key == focused}
            for key, value in options.items()
        ]
        data = {"id": "1", "name": name, "type": 1, "options": values}
        return self._send_interaction(user_id, AUTOCOMPLETE if focused else COMMAND, data)

    def press_button(self, user_id, message, label):
        (button,) = (button for button in message["components"][0]["components"] if button["label"] == label)
        data = {"custom_id": button["custom_id"], "component_type": 2}
        return self._send_interaction(user_id, COMPONENT, data, message=build_message(CHANNEL_ID))

    def submit_modal(self, user_id, modal, text):
        text_input = {"type": 4, "id": 2, "custom_id": modal["components"][0]["components"][0]["custom_id"]}
        rows = [{"type": 1, "id": 1, "components": [text_input | {"value": text}]}]
        data = {"custom_id": modal["custom_id"], "components": rows}
        return self._send_interaction(user_id, MODAL_SUBMIT, data, message=build_message(CHANNEL_ID))

    def close_connections(self, code):
        for socket, _ in self._sessions.copy():
            self.run_coroutine(socket.close(code=code))

    def run_coroutine(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(timeout=60)

    def _send_interaction(self, user_id, interaction_type, data, **fields):
        interaction = MockInteraction(str(next(self._ids)))
        self.interactions[f"token{interaction.id}"] = interaction
        payload = {
            "id": interaction.id,
            "token": f"token{interaction.id}",
            "type": interaction_type,
            "data": data,
            "application_id": APPLICATION_ID,
            "guild_id": GUILD_ID,
            "version": 1,
            "locale": "en-GB",
            "context": 0,
            "channel": {"id": CHANNEL_ID, "type": 0, "name": "the-table"},
            "member": {"user": build_user(user_id), "roles": [], "joined_at": TIMESTAMP, "permissions": "0"},
            "app_permissions": "0",
            "authorizing_integration_owners": {"0": GUILD_ID},
            **fields,
        }
        ((_, send),) = self._sessions
        self.run_coroutine(self._dispatch(send, "INTERACTION_CREATE", payload))
        return interaction

    async def _dispatch(self, send, name, data):
        await send({"op": 0, "t": name, "s": next(self._sequence_numbers), "d": data})

    async def start(self):
        application = web.Application(middlewares=[self._handle_errors])
        application.add_routes(
            [
                web.get("/gateway", self._serve_gateway),
                web.get("/api/v10/gateway/bot", self._get_gateway),
                web.put(f"/api/v10/applications/{APPLICATION_ID}/commands", self._set_commands),
                web.post("/api/v10/interactions/{id}/{token}/callback", self._create_response),
                web.patch(f"/api/v10/webhooks/{APPLICATION_ID}/{{token}}/messages/@original", self._create_followup),
                web.post(f"/api/v10/webhooks/{APPLICATION_ID}/{{token}}", self._create_followup),
                web.route("*", "/api/v10/webhooks/{id}/{token}", self._serve_webhook),
                web.post("/api/v10/channels/{id}/messages", self._create_message),
                web.post("/api/v10/users/@me/channels", self._create_direct_channel),
            ]
        )
        self.runner = web.AppRunner(application, shutdown_timeout=0.1)
        await self.runner.setup()
        await web.TCPSite(self.runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self.runner.addresses[0][1]}"

    @web.middleware
    async def _handle_errors(self, request, handler):
        try:
            if request.path != "/gateway":
                require(request.headers["User-Agent"].startswith("DiscordBot ("), "The User-Agent is invalid.")
                if "token" not in request.match_info and request.headers.get("Authorization") != f"Bot {TOKEN}":
                    raise DiscordError(401, 0, "401: Unauthorized")
            return await handler(request)
        except DiscordError as error:
            self.errors.append(str(error))
            return web.json_response({"code": error.code, "message": str(error)}, status=error.status)

    async def _get_gateway(self, request):
        limit = {"total": 1000, "remaining": 1000 - self.identify_count, "reset_after": 1000, "max_concurrency": 1}
        return web.json_response({"url": f"{self.url}/gateway", "shards": 1, "session_start_limit": limit})

    async def _serve_gateway(self, request):
        assert (request.query["v"], request.query["compress"]) == ("10", "zstd-stream")
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        compressor = zstd.ZstdCompressor()

        async def send(payload):
            await socket.send_bytes(compressor.compress(json.dumps(payload).encode(), compressor.FLUSH_BLOCK))

        await send({"op": 10, "d": {"heartbeat_interval": 41_250}})
        self._sessions.append((socket, send))
        try:
            async for frame in socket:
                match json.loads(frame.data):
                    case {"op": 1}:
                        await send({"op": 11})
                    case {"op": 2, "d": {"token": token, "intents": 0}} if token == TOKEN:
                        self.identify_count += 1
                        await self._dispatch(send, "READY", self._build_ready_event())
                    case {"op": 6, "d": {"token": token}} if token == TOKEN:
                        self.resume_count += 1
                        await self._dispatch(send, "RESUMED", {})
                    case _:
                        await socket.close(code=4004)
        finally:
            self._sessions.remove((socket, send))
        return socket

    def _build_ready_event(self):
        return {
            "v": 10,
            "guilds": [],
            "session_id": "session",
            "resume_gateway_url": f"{self.url}/gateway",
            "user": build_user(APPLICATION_ID) | {"username": "Brink", "mfa_enabled": False, "flags": 0},
            "application": {"id": APPLICATION_ID, "flags": 0},
        }

    async def _set_commands(self, request):
        commands = await request.json()
        for command in commands:
            check_command(command)
        self.commands = {command["name"]: command for command in commands}
        assigned = {"id": "1", "application_id": APPLICATION_ID, "version": "1", "default_member_permissions": None}
        return web.json_response([command | assigned for command in commands])

    async def _create_response(self, request):
        interaction = self.interactions[request.match_info["token"]]
        body = await request.json()
        data = body.get("data", {})
        if interaction.responses:
            raise DiscordError(400, 40060, "Interaction has already been acknowledged.")
        interaction.responded_at = time.monotonic()
        if interaction.responded_at - interaction.sent_at > self.response_timeout:
            raise DiscordError(404, 10062, "Unknown interaction")
        if body["type"] == MESSAGE:
            self._add_message(data, interaction)
        elif body["type"] == CHOICES:
            require(len(data["choices"]) <= 25, "There are over 25 choices.")
            lengths = [len(text) for choice in data["choices"] for text in choice.values()]
            require(all(1 <= length <= 100 for length in lengths), "A choice is empty or too long.")
        elif body["type"] == MODAL:
            labels = [data["title"], *(item["label"] for row in data["components"] for item in row["components"])]
            require(all(len(label) <= 45 for label in labels), "A modal's title or label is too long.")
        interaction.is_loading = body["type"] == DEFERRED_MESSAGE
        interaction.responses.append(body)
        return web.json_response({"interaction": {"id": interaction.id, "type": COMMAND}})

    async def _create_followup(self, request):
        interaction = self.interactions[request.match_info["token"]]
        if not interaction.responses:
            raise DiscordError(404, 10015, "Unknown Webhook")
        message = await request.json()
        # The first message after a deferral, sent in either way, has the deferral's visibility.
        if interaction.is_loading:
            message["flags"] = interaction.responses[0]["data"].get("flags", 0)
            interaction.is_loading = False
        return self._add_message(message, interaction)

    async def _serve_webhook(self, request):
        """Every webhook belongs to the one channel."""
        if request.method == "POST":
            return self._add_message(await request.json())
        fields = {"type": 1, "guild_id": GUILD_ID, "channel_id": CHANNEL_ID, "name": "Hook", "avatar": None}
        return web.json_response(fields | {"id": request.match_info["id"], "application_id": None})

    async def _create_message(self, request):
        if request.match_info["id"] in self.forbidden_channel_ids:
            raise DiscordError(403, 50013, "Missing Permissions")
        return self._add_message(await request.json(), channel_id=request.match_info["id"])

    async def _create_direct_channel(self, request):
        """A direct channel has the id of its recipient."""
        user_id = str((await request.json())["recipient_id"])
        return web.json_response({"id": user_id, "type": 1, "recipients": [build_user(user_id)]})

    def _add_message(self, message, interaction=None, channel_id=CHANNEL_ID):
        check_message(message)
        if not message.get("flags", 0) & EPHEMERAL:
            self.channel_messages.append((channel_id, message))
        if interaction:
            interaction.messages.append(message)
        return web.json_response(build_message(channel_id))


@contextmanager
def run_mock_discord(response_timeout=3):
    """`response_timeout` is Discord's deadline for an interaction's first response, in seconds."""
    discord = MockDiscord(response_timeout)
    thread = Thread(target=discord.loop.run_forever, daemon=True)
    thread.start()
    discord.run_coroutine(discord.start())
    try:
        yield discord
    finally:
        discord.run_coroutine(discord.runner.cleanup())
        discord.loop.call_soon_threadsafe(discord.loop.stop)
        thread.join()
        discord.loop.close()
