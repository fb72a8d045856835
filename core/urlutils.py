"""Absolute URLs, for links that are used outside the current page."""

from django.conf import settings
from django.http import HttpRequest


def build_absolute_url(path: str, request: HttpRequest | None = None) -> str:
    if settings.BRINK_URL:
        return f"{settings.BRINK_URL}{path}"
    return request.build_absolute_uri(path) if request else f"http://127.0.0.1:8000{path}"
