"""Request builders and a sequential HTTP client that times each request."""

import gzip
import json
import secrets
import statistics
import time
from dataclasses import dataclass, field, replace
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlencode

import httpx

from tests.support.server import Account

CSRF_TOKEN = "b" * 32


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes | None = None
    method: str = "GET"


def build_api_request(account: Account, path: str, data: dict[str, Any] | None = None) -> Request:
    headers = {"Authorization": f"Bearer {account.token}"}
    if data is None:
        return Request(f"/api/v1/{path}", headers)
    return Request(
        f"/api/v1/{path}", headers | _build_post_headers("application/json"), json.dumps(data).encode(), "POST"
    )


def build_page_request(account: Account, path: str, data: dict[str, Any] | None = None) -> Request:
    headers = {"Cookie": f"sessionid={account.session}; csrftoken={CSRF_TOKEN}"}
    if data is None:
        return Request(f"/{path}", headers)
    headers |= _build_post_headers("application/x-www-form-urlencoded") | {
        "X-CSRFToken": CSRF_TOKEN,
        "HX-Request": "true",
    }
    fields = {f"{name}[]" if isinstance(value, list) else name: value for name, value in data.items()}
    return Request(f"/{path}", headers, urlencode(fields, doseq=True).encode(), "POST")


def attach_file(request: Request, name: str, content: bytes, **fields: str) -> Request:
    form = httpx.Request("POST", "/", data=fields, files={"file": (name, content)})
    return replace(request, headers=request.headers | {"Content-Type": form.headers["Content-Type"]}, body=form.read())


def _build_post_headers(content_type: str) -> dict[str, str]:
    return {"Content-Type": content_type, "Idempotency-Key": secrets.token_hex(16)}


class RequestError(Exception):
    pass


class HTTPClient:
    """Accepts gzip and reuses its connection while the server keeps it alive, as a browser does."""

    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=300)
        self.last_duration_ms = 0.0
        self.last_response_bytes = 0
        self._last_used = 0.0

    def send_request(self, request: Request) -> bytes:
        if time.perf_counter() - self._last_used > 2:
            self.connection.close()
        started = time.perf_counter()
        headers = request.headers | {"Accept-Encoding": "gzip"}
        self.connection.request(request.method, request.path, request.body, headers)
        response = self.connection.getresponse()
        content = response.read()
        self._last_used = time.perf_counter()
        self.last_duration_ms = (self._last_used - started) * 1000
        self.last_response_bytes = len(content)
        if response.getheader("Content-Encoding") == "gzip":
            content = gzip.decompress(content)
        if response.status >= 300:
            raise RequestError(f"{request.method} {request.path} returned status {response.status}: {content[:300]!r}")
        return content


def compute_p95(samples: list[float]) -> float:
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]
