"""One client cannot occupy every thread of a pool."""

import asyncio
from threading import Event, Semaphore

import httpx
import pytest

from brink.server import wsgi_adapter

TIMEOUT_SECONDS = 30


@pytest.mark.parametrize(
    ("path", "thread_count"),
    [
        ("/api/v1/campaigns/", wsgi_adapter.REQUEST_THREAD_COUNT),
        ("/api/v1/campaigns/abc/export/", wsgi_adapter.BULK_THREAD_COUNT),
    ],
)
def test_request_is_served_while_another_clients_requests_block(path, thread_count, monkeypatch):
    monkeypatch.setattr(wsgi_adapter, "find_user_id", lambda scope: dict(scope["headers"])[b"authorization"])
    started = Semaphore(0)
    unblocked = Event()

    def wsgi_application(environ, start_response):
        if environ["HTTP_AUTHORIZATION"] == "blocking":
            started.release()
            unblocked.wait()
        start_response("200 OK", [])
        return [b""]

    async def send_requests():
        transport = httpx.ASGITransport(wsgi_adapter.WSGIAdapter(wsgi_application))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            blocking = asyncio.gather(
                *(client.get(path, headers={"Authorization": "blocking"}) for _ in range(2 * thread_count))
            )
            try:
                for _ in range(thread_count - 1):
                    assert await asyncio.to_thread(started.acquire, timeout=TIMEOUT_SECONDS)
                other = await asyncio.wait_for(client.get(path, headers={"Authorization": "other"}), TIMEOUT_SECONDS)
            finally:
                unblocked.set()
            return [other, *await blocking]

    assert {response.status_code for response in asyncio.run(send_requests())} == {200}
