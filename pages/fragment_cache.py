"""A cache of rendered HTML fragments, which also omits the fragments that the client already has.

A page marks each fragment with the digest of its key. When a live page refreshes, it sends the digests that it has, and
gets a placeholder for each, which `static/js/campaign/fragment-cache.js` fills in.
"""

import re
import zlib
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import blake2s
from typing import Any

from django.conf import settings
from django.db.models import Model
from django.utils.safestring import SafeString
from pydantic_core import to_json

from core.caching import BoundedCache

_MIN_COMPRESSED_LENGTH = 4_000

_fragments = BoundedCache[str, bytes](max_bytes=16 * 1024 * 1024)
# None where fragments get no markers: outside a page, and inside another fragment.
_client_digests = ContextVar[Container[str] | None]("client_digests", default=None)
# A keyed hash, so that a digest reveals nothing about its cache key.
_keyed_hasher = blake2s(settings.SECRET_KEY.encode(), digest_size=8)


@contextmanager
def use_client_fragments(digests: Container[str] | None) -> Iterator[None]:
    token = _client_digests.set(digests)
    try:
        yield
    finally:
        _client_digests.reset(token)


def get_or_render_fragment(key: object, render: Callable[[], str]) -> SafeString:
    """Return the HTML cached for `key`, or call `render`. `key` must cover all its inputs, permissions included."""
    digest = _hash_key(key)
    client_digests = _client_digests.get()
    if client_digests and digest in client_digests:
        return SafeString(f"<!--={digest}-->")
    if compressed := _fragments.get(digest):
        html = zlib.decompress(compressed).decode()
    else:
        with use_client_fragments(None):
            html = render()
        # A sheet is tens of kilobytes, and is cached once for each version that was rendered.
        compressed = zlib.compress(html.encode(), level=1 if len(html) > _MIN_COMPRESSED_LENGTH else 0)
        _fragments.set(digest, compressed, len(compressed))
    return SafeString(html if client_digests is None else f"<!--[{digest}-->{html}<!--]-->")


def find_fragment_digests(html: str) -> list[str]:
    """Return the digests of the fragments that a client has after it receives `html`."""
    return re.findall(r"<!--[\[=](\w+)-->", html)


def _hash_key(key: object) -> str:
    hasher = _keyed_hasher.copy()
    hasher.update(to_json(key, fallback=_serialize_key_part))
    return hasher.hexdigest()


def _serialize_key_part(value: Any) -> Any:
    return getattr(value, "cache_key", value.pk) if isinstance(value, Model) else repr(value)
