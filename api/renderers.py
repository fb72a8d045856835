"""Renders responses as JSON."""

from typing import Any

from pydantic_core import to_json
from rest_framework.renderers import BaseRenderer


class JSONRenderer(BaseRenderer):
    """Renders JSON with pydantic-core, which serializes pydantic models directly."""

    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else to_json(data)
