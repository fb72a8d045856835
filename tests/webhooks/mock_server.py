"""A mock HTTP server that records webhook requests."""

import json
import secrets
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


@dataclass
class RecordedRequest:
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class RecordingHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append(RecordedRequest(self.path, dict(self.headers), body))
        self.server.can_respond.wait()
        status, headers, body = (
            self.server.queued_responses.pop(0)
            if self.server.queued_responses
            else (self.server.default_status, {}, b"")
        )
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class MockWebhookServer(ThreadingHTTPServer):
    """Listens on loopback. Sends `queued_responses`, then `default_status`. Blocks while `can_respond` is clear."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), RecordingHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/webhooks/1/a-secret-path"
        self.secret = f"whsec_{secrets.token_hex(16)}"
        self.received = []
        self.queued_responses = []
        self.default_status = 200
        self.can_respond = Event()
        self.can_respond.set()

    def get_entry_numbers(self):
        return [request.json["data"].get("number") for request in self.received]

    def build_webhook_data(self, kind="signed", **fields):
        return {"kind": kind, "url": self.url, "secret": self.secret, **fields}


@contextmanager
def run_mock_webhook_server():
    with MockWebhookServer() as receiver:
        Thread(target=receiver.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield receiver
        finally:
            receiver.can_respond.set()
            receiver.shutdown()
