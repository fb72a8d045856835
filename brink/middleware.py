import logging
import math
from collections.abc import Callable

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.deprecation import MiddlewareMixin

from api.throttling import AccountThrottle
from brink.db import sqlite
from brink.views import build_error_response, build_outage_response

logger = logging.getLogger(__name__)

FILE_MISSING_MESSAGE = (
    "The database file was deleted or replaced, so nothing can be saved. "
    "Ask whoever runs the server to restore it and restart Brink."
)


class CompressionMiddleware(GZipMiddleware):
    """Compresses HTML and JSON, and marks every response as private for caches."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        response.setdefault("Cache-Control", "private, no-cache")
        # Compression would buffer server-sent events, and does not shrink images.
        if response.get("Content-Type", "").startswith(("text/html", "application/json")):
            return super().process_response(request, response)
        return response


class DatabaseOutageMiddleware(MiddlewareMixin):
    """Responds with 503 while the database is unavailable."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        super().__init__(get_response)
        self._database_file = sqlite.get_database_file() if connection.vendor == "sqlite" else None
        self._inode = sqlite.get_inode(self._database_file) if self._database_file else None

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        # SQLite commits to a deleted file without an error, and those commits are lost when the process exits.
        if self._database_file and sqlite.get_inode(self._database_file) != self._inode:
            logger.error("%s was deleted or replaced: stop Brink, then run `brink restore`.", self._database_file)
            return build_error_response(request.path, 503, "unavailable", FILE_MISSING_MESSAGE, retry_after=60)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return build_outage_response(request, exception)


class RateLimitMiddleware(MiddlewareMixin):
    """Applies the API's per-account throttle to pages. API views apply it themselves, after token authentication."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if request.path.startswith("/api/") or not settings.BRINK_RATE_LIMIT or not request.user.is_authenticated:
            return None
        throttle = AccountThrottle()
        # The throttle reads only `request.user`, so it needs no DRF request or view.
        if throttle.allow_request(request, None):  # type: ignore[arg-type]
            return None
        wait_seconds = math.ceil(throttle.wait() or 1)
        detail = (
            f"An account can make {settings.BRINK_RATE_LIMIT:,} requests a minute. Try again in {wait_seconds} seconds."
        )
        return build_error_response(request.path, 429, "too_many", detail, retry_after=wait_seconds)
