"""Runs Django as WSGI on fixed thread pools, so that a large or slow client cannot delay other requests."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from tempfile import SpooledTemporaryFile
from typing import IO, Any, cast
from weakref import WeakValueDictionary

from a2wsgi import WSGIMiddleware
from django.urls import Resolver404, resolve

from brink.server import request_limits
from brink.server.identification import find_user_id
from brink.views import DISK_FULL_MESSAGE, build_error_response
from core.request_policy import MAX_BODY_BYTES, MIB, RequestPolicy, get_declared_policy

type Message = dict[str, Any]
type Receive = Callable[[], Awaitable[Message]]
type Send = Callable[[Message], Awaitable[None]]
type Application = Callable[[Message, Receive, Send], Awaitable[None]]

REQUEST_THREAD_COUNT = 4
BULK_THREAD_COUNT = 3
MAX_UPLOADS_PER_ACCOUNT = 3
CHUNK_BYTES = 256 * 1024


@dataclass
class _AccountSlots:
    """Limits one account's concurrent bulk requests. Further requests wait."""

    uploads: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(MAX_UPLOADS_PER_ACCOUNT))
    # One thread always remains for other accounts, however slowly this one reads its downloads.
    threads: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(BULK_THREAD_COUNT - 1))


class WSGIAdapter:
    """Fixed threads keep their database connections open. Under Django's ASGI handler each request opens its own."""

    def __init__(self, wsgi_application: Any) -> None:
        request_pool = WSGIMiddleware(wsgi_application, workers=REQUEST_THREAD_COUNT)
        self._request_executor = request_pool.executor
        self._request_pool = cast(Application, request_pool)
        self._bulk_pool = cast(Application, WSGIMiddleware(wsgi_application, workers=BULK_THREAD_COUNT))
        self._slots_by_user = WeakValueDictionary[str, _AccountSlots]()
        self._thread_slots_by_credential = WeakValueDictionary[bytes, asyncio.Semaphore]()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if "\0" in path or b"%00" in scope["query_string"]:
            return await _send_error(path, send, 400, "bad_request", "A URL cannot contain a NUL character.")
        policy = _resolve_policy(scope)
        if int(dict(scope["headers"]).get(b"content-length", 0)) > policy.max_body_bytes:
            return await _send_size_error(path, send, policy.max_body_bytes)
        if policy.uses_bulk_pool:
            return await self._run_bulk_request(scope, receive, send, policy.max_body_bytes)
        return await _run_buffered(self._run_in_request_pool, scope, receive, send, policy.max_body_bytes)

    async def _run_in_request_pool(self, scope: Message, receive: Receive, send: Send) -> None:
        """Leave one thread for other clients. The key is the credential, because finding its account needs a query."""
        headers = dict(scope["headers"])
        credential = headers.get(b"authorization") or headers.get(b"cookie", b"")
        async with self._thread_slots_by_credential.setdefault(credential, asyncio.Semaphore(REQUEST_THREAD_COUNT - 1)):
            await self._request_pool(scope, receive, send)

    async def _run_bulk_request(self, scope: Message, receive: Receive, send: Send, max_bytes: int) -> None:
        user_id = await asyncio.get_running_loop().run_in_executor(self._request_executor, find_user_id, scope)
        if user_id is None:
            # The body is never read. Django responds as it does to any request that is not logged in.
            return await _run_buffered(self._request_pool, scope, _receive_empty_body, send, max_bytes)
        slots = self._slots_by_user.setdefault(user_id, _AccountSlots())

        async def run_in_bulk_pool(scope: Message, receive: Receive, send: Send) -> None:
            async with slots.threads:
                await self._bulk_pool(scope, receive, _add_send_timeout(send))

        if max_bytes <= MAX_BODY_BYTES:
            return await _run_buffered(run_in_bulk_pool, scope, receive, send, max_bytes)
        async with slots.uploads:
            return await _run_buffered(run_in_bulk_pool, scope, receive, send, max_bytes)


def _resolve_policy(scope: Message) -> RequestPolicy:
    try:
        return get_declared_policy(resolve(scope["path"]).func, scope["method"])
    except Resolver404:
        return RequestPolicy()


async def _run_buffered(application: Application, scope: Message, receive: Receive, send: Send, max_bytes: int) -> None:
    """Read the whole body on the event loop before `application` runs, so that a slow client occupies no thread."""
    path = scope["path"]
    with SpooledTemporaryFile(MAX_BODY_BYTES) as body:
        try:
            byte_count = await _spool_body(receive, body, max_bytes)
        except TimeoutError:
            return await _send_error(path, send, 408, "timeout", "The request body is incomplete.")
        except OSError:
            return await _send_error(path, send, 503, "unavailable", DISK_FULL_MESSAGE)
        if byte_count > max_bytes:
            return await _send_size_error(path, send, max_bytes)
        # Django reads as many bytes as Content-Length states, and a chunked request has none.
        headers = [header for header in scope["headers"] if header[0] != b"content-length"]
        headers.append((b"content-length", b"%d" % byte_count))
        # Mutate `scope` in place: a stream view passes its feed back to the caller through it.
        scope["headers"] = headers
        body.seek(0)

        async def receive_spooled_body() -> Message:
            return {"type": "http.request", "body": body.read(CHUNK_BYTES), "more_body": body.tell() < byte_count}

        return await application(scope, receive_spooled_body, send)


async def _spool_body(receive: Receive, file: IO[bytes], max_bytes: int) -> int:
    """Copy the body to `file` until it ends or exceeds `max_bytes`, and return the number of bytes copied."""
    while file.tell() <= max_bytes:
        message = await asyncio.wait_for(receive(), request_limits.CLIENT_TIMEOUT_SECONDS)
        if message["type"] == "http.disconnect":
            raise TimeoutError
        file.write(message["body"])
        if not message["more_body"]:
            break
    return file.tell()


async def _receive_empty_body() -> Message:
    return {"type": "http.request", "body": b"", "more_body": False}


def _add_send_timeout(send: Send) -> Send:
    """Wrap `send` to discard every message after one times out, so that the writing thread can finish."""
    has_timed_out = False

    async def send_with_timeout(message: Message) -> None:
        nonlocal has_timed_out
        try:
            if not has_timed_out:
                await asyncio.wait_for(send(message), request_limits.CLIENT_TIMEOUT_SECONDS)
        except TimeoutError:
            has_timed_out = True

    return send_with_timeout


async def _send_size_error(path: str, send: Send, max_bytes: int) -> None:
    detail = f"That is too large: at most {max_bytes // MIB:,} MiB can be sent here."
    await _send_error(path, send, 413, "too_large", detail)


async def _send_error(path: str, send: Send, status: int, code: str, detail: str) -> None:
    response = build_error_response(path, status, code, detail)
    response["Content-Length"] = len(response.content)
    headers = [(name.lower().encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})
