"""Renders a live page's refresh inside an action's response or a stream's event, which saves the page a request.

The refresh is a subrequest through all middleware, so its login, *View as* and read filter are those of a fetch.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from io import BytesIO
from typing import Any

from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve
from django.utils.deprecation import MiddlewareMixin
from django.utils.encoding import iri_to_uri

# The pages of play. Others fetch themselves, because a slow view would delay the action or every stream.
EMBEDDED_URL_NAMES = frozenset({"campaign", "character"})
PAGE_SEPARATOR = "<!--page-->"
_COPIED_ENVIRON_KEYS = (
    "HTTP_COOKIE",
    "HTTP_HOST",
    "HTTP_X_FORWARDED_PROTO",
    "REMOTE_ADDR",
    "SERVER_NAME",
    "SERVER_PORT",
    "wsgi.url_scheme",
)


def copy_client_environ(request: HttpRequest) -> dict[str, Any]:
    return {key: request.META[key] for key in _COPIED_ENVIRON_KEYS if key in request.META}


def render_page_update(client_environ: Mapping[str, Any], url: str, digests: Iterable[str]) -> str | None:
    """Return the refresh of `url` without the fragments in `digests`, or None if the page must fetch it."""
    path, _, query = iri_to_uri(url).partition("?")
    try:
        if resolve(path).url_name not in EMBEDDED_URL_NAMES:
            return None
    except Resolver404:
        return None
    environ = {
        **client_environ,
        "REQUEST_METHOD": "GET",
        "PATH_INFO": path,
        "QUERY_STRING": query,
        "HTTP_BRINK_REFRESH": " ".join(digests) or "none",
        "wsgi.input": BytesIO(),
    }
    response = _get_handler().get_response(WSGIRequest(environ))
    return response.text if isinstance(response, HttpResponse) and response.status_code == 200 else None


@cache
def _get_handler() -> WSGIHandler:
    return WSGIHandler()


class PageUpdateMiddleware(MiddlewareMixin):
    """Appends the refresh of the page in the Brink-Page header to the response of a successful action."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if "Brink-Entry" in response and (url := request.headers.get("Brink-Page")):
            digests = request.headers.get("Brink-Fragments", "").split()
            if html := render_page_update(copy_client_environ(request), url, digests):
                response.write(PAGE_SEPARATOR + html)
        return response
