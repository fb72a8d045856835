"""Serves a page's stylesheets, classic scripts and modules as three files: HTTP/1.1 fetches only six at a time.

A bundle's URL lists its files, so any server process can build it. The list is signed, which bounds the caches.
"""

import gzip
import logging
import re
from functools import cache
from pathlib import Path
from urllib.parse import urljoin

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.signing import BadSignature, Signer
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from pages.module_linker import LinkError, link_modules

logger = logging.getLogger(__name__)

# The tag of each kind of bundle. Classic scripts come before modules, which use their globals.
_TAGS = {
    "styles.css": '<link rel="stylesheet" href="{}">',
    "scripts.js": '<script defer src="{}"></script>',
    "modules.js": '<script type="module" src="{}"></script>',
}
_TAG_PATTERNS = {kind: re.compile(tag.format(f'{settings.STATIC_URL}([^"]+)')) for kind, tag in _TAGS.items()}
_RELATIVE_URL_PATTERN = re.compile(r'(?<=url\(")\.[^"]+')
_BUNDLE_URL = f"{settings.STATIC_URL}bundles/"
_signer = Signer(salt=f"bundles {settings.STATIC_VERSION}")


def bundle_asset_tags(html: str) -> str:
    """Replace the tags of static files in `html` with one tag of each kind, at its end."""
    for kind, pattern in _TAG_PATTERNS.items():
        if names := tuple(pattern.findall(html)):
            html = pattern.sub("", html) + "".join(map(_TAGS[kind].format, _get_urls(kind, names)))
    return html


@cache
def _get_urls(kind: str, names: tuple[str, ...]) -> list[str]:
    try:
        _build_compressed_bundle(kind, names)
    except (LinkError, FileNotFoundError) as error:
        logger.warning("The files of %s are served separately: %s", kind, error)
        return [f"{settings.STATIC_URL}{name}" for name in names]
    return [f"{_BUNDLE_URL}{_signer.sign_object([kind, *names], compress=True)}/{kind}"]


@cache
def _build_compressed_bundle(kind: str, names: tuple[str, ...]) -> bytes:
    if kind == "modules.js":
        text = link_modules(names, read_static_file, f"{settings.STATIC_URL}")
    elif kind == "scripts.js":
        text = "\n;".join(map(read_static_file, names))
    else:
        text = "\n".join(map(_read_stylesheet, names))
    return gzip.compress(text.encode())


def read_static_file(name: str) -> str:
    if not (path := finders.find(name)):
        raise FileNotFoundError(f"There is no static file {name}.")
    return Path(path).read_text(encoding="utf-8")


def _read_stylesheet(name: str) -> str:
    """Return the stylesheet with absolute URLs, because its bundle is in another directory."""
    return _RELATIVE_URL_PATTERN.sub(
        lambda url: urljoin(f"{settings.STATIC_URL}{name}", url[0]), read_static_file(name)
    )


class BundleMiddleware(MiddlewareMixin):
    """Serves bundles before the session is read, which would add a query and `Vary: Cookie`."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if not request.path.startswith(_BUNDLE_URL):
            return None
        try:
            kind, *names = _signer.unsign_object(request.path.removeprefix(_BUNDLE_URL).partition("/")[0])
        except BadSignature:
            return HttpResponse("There is no such bundle.", "text/plain", status=404)
        content = _build_compressed_bundle(kind, tuple(names))
        headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            headers["Content-Encoding"] = "gzip"
        else:
            content = gzip.decompress(content)
        headers["Content-Length"] = str(len(content))
        content_type = "text/css" if kind.endswith(".css") else "text/javascript"
        return HttpResponse(content, f"{content_type}; charset=utf-8", headers=headers)
