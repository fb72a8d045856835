"""Sends one HTTP request. Exceptions are replaced with fixed messages, because they can contain the secret URL."""

import time
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from django.utils.http import parse_http_date_safe
from pydantic_core import from_json
from requests.adapters import HTTPAdapter
from requests_hardened.ip_filter import InvalidIPAddress  # type: ignore[import-untyped]
from requests_hardened.ip_filter_adapter import IPFilterAdapter  # type: ignore[import-untyped]

from core.schemas import Json
from integrations.webhooks.backends.base import WebhookMessage
from integrations.webhooks.deadline import Deadline
from integrations.webhooks.schemas import PRIVATE_ADDRESS_MESSAGE, is_allowed_by_operator

TIMEOUT_SECONDS = 15
MAX_ERROR_BODY_BYTES = 16_384
MAX_RETRY_AFTER_SECONDS = 24 * 60 * 60
HEADERS = {"Content-Type": "application/json", "User-Agent": "Brink (webhooks, 1)"}


@dataclass(frozen=True)
class AttemptResult:
    detail: str
    status: int = 0
    retry_after: float = 0
    """The delay in seconds that the receiver requested."""
    is_private_address: bool = False
    error_code: int | None = None
    """The `code` in a JSON error body."""


def send_message(message: WebhookMessage) -> AttemptResult:
    timeout_result = AttemptResult(f"It did not answer within {TIMEOUT_SECONDS} seconds.")
    with closing(Deadline(TIMEOUT_SECONDS)) as deadline:
        try:
            result = _post_message(message, deadline)
        except InvalidIPAddress:
            result = AttemptResult(PRIVATE_ADDRESS_MESSAGE, is_private_address=True)
        except requests.Timeout:
            result = timeout_result
        except requests.exceptions.SSLError:
            result = AttemptResult("Its TLS certificate could not be verified.")
        except OSError, ValueError, urllib3.exceptions.HTTPError:
            result = AttemptResult("It could not be reached.")
    # Headers that the deadline truncated can still parse as a complete response.
    return timeout_result if deadline.is_expired else result


def _post_message(message: WebhookMessage, deadline: Deadline) -> AttemptResult:
    request = requests.Request("POST", message.url, HEADERS | message.headers, data=message.body).prepare()
    # Use an adapter: a session would take proxies from the environment and read a redirect's body.
    with (
        closing(_create_adapter(message.url, deadline)) as adapter,
        adapter.send(request, stream=True, timeout=TIMEOUT_SECONDS) as response,
    ):
        error = _read_error_body(response)
        return AttemptResult(
            f"It answered {response.status_code}.",
            response.status_code,
            _parse_retry_after(response, error),
            error_code=error["code"] if isinstance(error.get("code"), int) else None,
        )


class _DeadlineAdapter(HTTPAdapter):
    def __init__(self, deadline: Deadline, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._deadline = deadline

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> urllib3.HTTPConnectionPool:
        pool = super().get_connection_with_tls_context(*args, **kwargs)
        self._deadline.apply_to_pool(pool)
        return pool


class _PublicAddressAdapter(_DeadlineAdapter, IPFilterAdapter):  # type: ignore[misc]
    """Resolves the host once, rejects a private IP address, and connects to the address that it checked."""

    def add_headers(self, request: requests.PreparedRequest, **_: object) -> None:
        # The filter writes this header without the port.
        request.headers["Host"] = urlsplit(request.url or "").netloc.rpartition("@")[2]


def _create_adapter(url: str, deadline: Deadline) -> HTTPAdapter:
    if is_allowed_by_operator(url):
        return _DeadlineAdapter(deadline)
    return _PublicAddressAdapter(deadline, is_https_proto=url.startswith("https:"))


def _read_error_body(response: requests.Response) -> Json:
    """Return the JSON object in the body of a 4xx response, or an empty dict."""
    if 400 <= response.status_code < 500:
        with suppress(ValueError, urllib3.exceptions.HTTPError):
            if isinstance(body := from_json(response.raw.read(MAX_ERROR_BODY_BYTES)), dict):
                return body
    return {}


def _parse_retry_after(response: requests.Response, error: Json) -> float:
    """Return the longest delay in seconds that the headers or the `error` body request."""
    header = response.headers.get("Retry-After", "")
    values = [date - time.time() if (date := parse_http_date_safe(header)) else header]
    if response.status_code == 429:
        values.append(error.get("retry_after", ""))
    if response.headers.get("X-RateLimit-Remaining") == "0":
        values.append(response.headers.get("X-RateLimit-Reset-After", ""))
    seconds = 0.0
    for value in values:
        with suppress(ValueError, TypeError, OverflowError):
            seconds = max(seconds, float(value))
    return min(seconds, MAX_RETRY_AFTER_SECONDS)
