"""The pydantic base class of sheets and inputs, its string types, and validation of external data."""

from collections.abc import Container, Iterator
from typing import Annotated, Any, get_origin

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from core.exceptions import InvalidInputError

type Json = dict[str, Any]

# The patterns exclude NUL, which PostgreSQL rejects. Any pattern also makes pydantic reject lone surrogates.
_SINGLE_LINE_PATTERN = r"^[^\x00-\x1f\x7f]*$"
_MULTILINE_PATTERN = r"^[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f]*$"
_KEY_PATTERN = r"^[^.\x00-\x1f\x7f]*$"

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=_SINGLE_LINE_PATTERN)
]
Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200, pattern=_SINGLE_LINE_PATTERN)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2_000, pattern=_MULTILINE_PATTERN)]
MAX_LONG_TEXT_LENGTH = 50_000
LongText = Annotated[str, StringConstraints(max_length=MAX_LONG_TEXT_LENGTH, pattern=_MULTILINE_PATTERN)]
# A map's key becomes part of a dotted field path.
Key = Annotated[str, StringConstraints(min_length=1, max_length=100, pattern=_KEY_PATTERN)]
CharacterId = Annotated[
    str,
    StringConstraints(min_length=1, max_length=40, pattern=_SINGLE_LINE_PATTERN),
    Field(json_schema_extra={"format": "character-id"}),
]
_ACRONYMS = frozenset({"dl", "dv", "npc", "url"})


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    def as_json(self) -> Json:
        """Dump to JSON values, omitting None. An optional field must therefore default to None."""
        return self.model_dump(mode="json", exclude_none=True)


def validate_input[T: BaseModel](schema: type[T], data: object) -> T:
    """Validate `data` against `schema`, or raise `InvalidInputError` with a message for each invalid field."""
    try:
        parsed = schema.model_validate(data)
    except ValidationError as validation_error:
        errors = validation_error.errors(include_url=False)[:20]
        fields = {
            ".".join(map(_sanitize_path_part, error["loc"])): [_format_error(error, schema, data)] for error in errors
        }
        detail = " ".join(messages[0] for messages in list(fields.values())[:3])
        raise InvalidInputError(
            detail, fields={field: messages for field, messages in fields.items() if field}
        ) from None
    if path := next(_iter_coerced_boolean_paths(data, parsed), None):
        raise InvalidInputError.for_field(".".join(path), f"{humanize_key(path[-1])} must be a whole number.")
    return parsed


def humanize_key(key: str) -> str:
    """Return a key's display form: "Left arm" for `left_arm`."""
    words = " ".join(word.upper() if word in _ACRONYMS else word for word in key.split("_"))
    return words[:1].upper() + words[1:]


def make_key(name: str, existing_keys: Container[str] = ()) -> str:
    """Return a map key derived from `name` that is not in `existing_keys`."""
    stem = "_".join("".join(char if char.isalnum() else " " for char in name.casefold()).split())[:80] or "item"
    key = stem
    suffix = 1
    while key in existing_keys:
        suffix += 1
        key = f"{stem}_{suffix}"
    return key


_ERROR_MESSAGES = {
    "missing": "is required",
    "extra_forbidden": "is not something Brink knows here",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
    "int_from_float": "must be a whole number",
    "int_parsing_size": "is far too large",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "string_type": "must be text",
    "string_unicode": "has characters that are not valid text",
    "string_pattern_mismatch": "has a character that is not allowed there",
    "string_too_short": "can't be empty",
    "string_too_long": "can have at most {max_length} characters",
    "too_short": "must have at least {min_length} items",
    "too_long": "can have at most {max_length} items",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "list_type": "must be a list",
    "dict_type": "must be an object",
    "model_type": "must be an object",
}


def _format_error(error: ErrorDetails, schema: type[BaseModel], data: object) -> str:
    context = error.get("ctx", {})
    if error["type"] == "value_error":
        return str(context["error"])
    location = error["loc"]
    subject = _describe_location(location)
    field = schema.model_fields.get(str(location[0])) if len(location) == 1 else None
    missing_type = field.annotation if field and error["type"] == "missing" else None
    if get_origin(missing_type) is list or (error["type"] == "too_short" and context["min_length"] == 1):
        sentence = f"Choose at least one {subject.lower().removesuffix('s')}."
    elif missing_type is int and subject.endswith(("s", "Dice")):
        sentence = f"The number of {subject.lower()} is required."
    elif message := _ERROR_MESSAGES.get(error["type"]):
        sentence = f"{subject} {message.format_map(context)}."
    else:
        sentence = f"{subject}: {error['msg']}."
    row_name = _find_row_name(data, location)
    return f"{row_name}: {sentence}" if row_name else sentence


def _describe_location(location: tuple[str | int, ...]) -> str:
    """Return the grammatical subject of a message about the value at pydantic's `location`."""
    match location:
        case (*parents, key, "[key]"):
            return f"“{_sanitize_path_part(key)}” in {_describe_location(tuple(parents))}"
        case (*_, str() as name, int()):
            return f"Each of the {humanize_key(_sanitize_path_part(name)).lower()}"
        case (*_, str() as name):
            return humanize_key(_sanitize_path_part(name))
    return "The input"


def _find_row_name(data: object, location: tuple[str | int, ...]) -> str:
    """Return the `name` of the innermost nested object that contains `location`, such as a weapon's, or ""."""
    row_name = ""
    for key in location[:-1]:
        data = data.get(key) if isinstance(data, dict) else None
        if isinstance(data, dict) and isinstance(data.get("name"), str) and location[-1] != "name":
            row_name = data["name"]
    return _sanitize_path_part(row_name)


def _sanitize_path_part(part: str | int) -> str:
    return "".join(filter(str.isprintable, str(part)[:100]))


def _iter_coerced_boolean_paths(data: object, parsed: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """Yield the paths at which a boolean was coerced to an int, which pydantic's lax mode (needed for forms) allows."""
    if isinstance(data, bool) and type(parsed) is int:
        yield path
    elif isinstance(data, dict) and isinstance(parsed, dict | BaseModel):
        parsed_fields = parsed if isinstance(parsed, dict) else vars(parsed)
        for key, value in data.items():
            yield from _iter_coerced_boolean_paths(value, parsed_fields.get(key), (*path, key))
    elif isinstance(data, list) and isinstance(parsed, list):
        for value, parsed_value in zip(data, parsed, strict=False):
            yield from _iter_coerced_boolean_paths(value, parsed_value, path)
