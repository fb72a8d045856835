import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from integrations.webhooks import client
from integrations.webhooks.backends.base import WebhookMessage


def send_slow_response(listener, prefix):
    """Send `prefix`, then one byte at a time. Return whether the client disconnected before the last byte."""
    connection, _ = listener.accept()
    with connection:
        try:
            connection.sendall(prefix)
            for _ in range(1_000):
                connection.sendall(b"a")
                time.sleep(0.02)
        except ConnectionError:
            return True
    return False


@pytest.mark.parametrize("prefix", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.0 429 Too Many Requests\r\n\r\n"])
@pytest.mark.parametrize("allowed_hosts", [["127.0.0.1"], []])
def test_slow_response_is_interrupted_at_the_deadline(settings, monkeypatch, prefix, allowed_hosts):
    settings.BRINK_WEBHOOK_HOSTS = allowed_hosts
    monkeypatch.setattr("requests_hardened.ip_filter_adapter.filter_host", lambda *_, **__: "127.0.0.1")
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        listener.settimeout(30)
        was_interrupted = pool.submit(send_slow_response, listener, prefix)
        result = client.send_message(WebhookMessage(f"http://127.0.0.1:{listener.getsockname()[1]}/", b"{}"))
    assert was_interrupted.result()
    assert result.detail == "It did not answer within 0.3 seconds."
