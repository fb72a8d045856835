"""Server-sent events that hold no thread and no database connection while they wait.

An ordinary view authorises the request and returns `create_stream_response(request, feed)`. The ASGI wrapper then
keeps the response open, and reads the feed each time one of its campaigns changes.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, MutableMapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Protocol

from django.db import Error, connection
from django.http import HttpRequest, StreamingHttpResponse

from core.exceptions import RateLimitError
from play.realtime.broker import broker
from play.realtime.notifications import start_listener_thread

type Message = MutableMapping[str, Any]
type Receive = Callable[[], Awaitable[Message]]
type Send = Callable[[Message], Awaitable[None]]
type Application = Callable[[Any, Any, Any], Awaitable[None]]

HEARTBEAT_INTERVAL_SECONDS = 20
WRITE_TIMEOUT_SECONDS = 10
MAX_STREAMS_PER_ACCOUNT = 250

_FEED_SCOPE_KEY = "brink.feed"
_feed_executor = ThreadPoolExecutor(max_workers=2, thread_name_prefix="brink-feed")
_open_stream_counts = Counter[int | None]()


class Feed(Protocol):
    campaigns: Collection[str]
    has_more: bool
    """The last `read` returned a full batch, so more events may be available."""
    heartbeat: str = ":\n\n"
    """Sent after HEARTBEAT_INTERVAL_SECONDS without a change."""

    def read(self) -> str | None:
        """Return the events since the last call, or None once the user has lost access. May query the database."""


def format_event(data: str, *, id: int | None = None, name: str = "") -> str:
    """Format one server-sent event. `data` must not contain a newline."""
    return (f"event: {name}\n" if name else "") + (f"id: {id}\n" if id is not None else "") + f"data: {data}\n\n"


def create_stream_response(request: HttpRequest, feed: Feed) -> StreamingHttpResponse:
    """Outside the ASGI application, as under the test client, the response ends after the first read."""
    if _open_stream_counts[request.user.pk] >= MAX_STREAMS_PER_ACCOUNT:
        raise RateLimitError(f"An account can have at most {MAX_STREAMS_PER_ACCOUNT} streams open.")
    request.META.get("asgi.scope", {})[_FEED_SCOPE_KEY] = feed, request.user.pk
    headers = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
    initial_body = f"retry: 1000\n\n{feed.read() or ''}"
    return StreamingHttpResponse([initial_body], content_type="text/event-stream", headers=headers)


def add_stream_support(application: Application) -> Application:
    async def streaming_application(scope: Message, receive: Receive, send: Send) -> None:
        succeeded = False

        async def send_without_ending(message: Message) -> None:
            nonlocal succeeded
            succeeded = succeeded or message.get("status") == 200
            await send({**message, "more_body": True} if succeeded and _FEED_SCOPE_KEY in scope else message)

        await application(scope, receive, send_without_ending)
        if succeeded and _FEED_SCOPE_KEY in scope:
            feed, user_id = scope[_FEED_SCOPE_KEY]
            _open_stream_counts[user_id] += 1
            try:
                await _run_until_disconnect(receive, _send_events(feed, send))
            finally:
                _open_stream_counts[user_id] -= 1

    return streaming_application


async def _run_until_disconnect(receive: Receive, awaitable: Awaitable[None]) -> None:
    async def wait_for_disconnect() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    tasks = asyncio.ensure_future(awaitable), asyncio.ensure_future(wait_for_disconnect())
    try:
        finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finished.pop().result()
    finally:
        for task in tasks:
            task.cancel()


async def _send_events(feed: Feed, send: Send) -> None:
    start_listener_thread()
    loop = asyncio.get_running_loop()
    changed = asyncio.Event()

    def on_change(_: str) -> None:
        loop.call_soon_threadsafe(changed.set)

    async def write_body(text: str, *, more_body: bool = True) -> None:
        async with asyncio.timeout(WRITE_TIMEOUT_SECONDS):
            await send({"type": "http.response.body", "body": text.encode(), "more_body": more_body})

    # If the client stops reading, `write_body` times out and the connection is closed.
    with broker.subscribe(feed.campaigns, on_change), suppress(TimeoutError):
        while not broker.closed:
            changed.clear()
            events = await loop.run_in_executor(_feed_executor, _read_feed, feed)
            if events is None:
                break
            if events:
                await write_body(events)
            if feed.has_more:
                continue
            try:
                await asyncio.wait_for(changed.wait(), HEARTBEAT_INTERVAL_SECONDS)
            except TimeoutError:
                await write_body(feed.heartbeat)
        await write_body("", more_body=False)


def _read_feed(feed: Feed) -> str | None:
    """Read `feed`, reconnecting once. In an outage, return "" to keep the stream open: the listener resumes it."""
    for _ in range(2):
        try:
            return feed.read()
        except Error:
            connection.close()
    return ""
