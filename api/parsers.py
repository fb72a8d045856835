"""Parses JSON with pydantic-core, which rejects deep nesting and invalid Unicode."""

from codecs import BOM_UTF8
from typing import IO, Any

from pydantic_core import from_json
from rest_framework.parsers import BaseParser

from core.exceptions import InvalidInputError
from core.schemas import Json


class JSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Json:
        # Read `request.body`, because reading `stream` would bypass DATA_UPLOAD_MAX_MEMORY_SIZE.
        raw_body = parser_context["request"].body
        try:
            body = from_json(raw_body.removeprefix(BOM_UTF8), allow_inf_nan=False)
        except ValueError as error:
            raise InvalidInputError(f"The request body is not valid UTF-8 JSON: {error}.", code="bad_json") from None
        if not isinstance(body, dict):
            raise InvalidInputError("The request body must be a JSON object, such as {}.", code="bad_json")
        return body
