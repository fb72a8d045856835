"""The health check, and error responses for requests that never reach a view or whose view raises."""

import logging
import sqlite3
import sys

import psycopg
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import DisallowedHost, TooManyFieldsSent
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

logger = logging.getLogger(__name__)

BUSY_MESSAGE = "The database is busy, so nothing was changed. Try again in a moment."
DISK_FULL_MESSAGE = (
    "The server's disk is full or failing, so nothing was saved. Ask whoever runs the server to free some space."
)
UNREACHABLE_MESSAGE = "The database is not answering. Try again in a moment."
READ_ONLY_MESSAGE = "The database is read-only, so nothing was saved. Ask whoever runs the server to make it writable."
SQLITE_OUTAGE_MESSAGES = {
    sqlite3.SQLITE_READONLY: READ_ONLY_MESSAGE,
    sqlite3.SQLITE_BUSY: BUSY_MESSAGE,
    sqlite3.SQLITE_FULL: DISK_FULL_MESSAGE,
    sqlite3.SQLITE_IOERR: DISK_FULL_MESSAGE,
    sqlite3.SQLITE_CANTOPEN: UNREACHABLE_MESSAGE,
}


def build_error_response(path: str, status: int, code: str, detail: str, retry_after: int = 0) -> HttpResponse:
    headers = {"Retry-After": str(retry_after)} if retry_after else {}
    if path.startswith("/api/"):
        # Some of these responses bypass the CORS middleware, and cross-origin scripts must be able to read them.
        headers["Access-Control-Allow-Origin"] = "*"
        return JsonResponse({"code": code, "detail": detail, "fields": {}}, status=status, headers=headers)
    # Rendered without the request, so that no context processor can query the database.
    page = render_to_string("error.html", {"error": {"detail": detail}})
    return HttpResponse(page, status=status, headers=headers)


def build_outage_response(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    """Return a 503 response if `error` means that the database is unavailable, otherwise None."""
    detail = _get_outage_message(error)
    if not detail:
        return None
    logger.warning("%s %s found the database unavailable: %s", request.method, request.get_full_path(), error)
    return build_error_response(request.path, 503, "unavailable", detail, retry_after=2)


def _get_outage_message(error: BaseException | None) -> str | None:
    match error:
        case None:
            return None
        case sqlite3.OperationalError(sqlite_errorcode=extended_code):
            return SQLITE_OUTAGE_MESSAGES.get(extended_code & 0xFF)
        case psycopg.errors.LockNotAvailable() | psycopg.errors.DeadlockDetected():
            return BUSY_MESSAGE
        case psycopg.errors.DiskFull() | psycopg.errors.IoError():
            return DISK_FULL_MESSAGE
        case psycopg.errors.ReadOnlySqlTransaction():
            return READ_ONLY_MESSAGE
        case psycopg.OperationalError() | psycopg.InterfaceError():
            return UNREACHABLE_MESSAGE
        case _:
            # Django wraps the driver's exceptions.
            return _get_outage_message(error.__cause__)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    match exception:
        case DisallowedHost():
            detail = "The Host header is not an allowed host name. The server's operator can set BRINK_URL to this URL."
        case TooManyFieldsSent():
            detail = f"A request may have at most {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields."
        case _:
            detail = "The request is malformed, so the server could not read it."
    return build_error_response(request.path, 400, "bad_request", detail)


def server_error(request: HttpRequest) -> HttpResponse:
    if outage := build_outage_response(request, sys.exception()):
        return outage
    if request.path.startswith("/api/"):
        return build_error_response(
            request.path, 500, "server_error", "Something went wrong. The server's log has the cause."
        )
    return defaults.server_error(request)


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    return HttpResponse("ok", content_type="text/plain")
