"""A summary of an imported character of any game, for the user to check before it is saved."""

from collections.abc import Iterable, Iterator
from typing import Any

from characters.importers.base import CharacterData
from characters.models import Character
from core.schemas import humanize_key


def summarize_character(character: CharacterData) -> Iterator[tuple[str, str]]:
    """Yield (label, text) for each non-empty field. Omit dict and action-only fields that equal their default."""
    sheet = character.sheet
    defaults = type(sheet)().as_json()
    for field, value in sheet.as_json().items():
        is_default = value == defaults.get(field) and (isinstance(value, dict) or field in sheet.action_only_fields)
        if not is_default and (text := _format_value(value)):
            yield humanize_key(field), text
    if character.notes:
        yield "Notes", ", ".join(map(humanize_key, character.notes))
    if character.portrait:
        yield "Portrait", "Yes"


def get_duplicate_warnings(characters: Iterable[CharacterData], existing: Iterable[Character]) -> list[str]:
    """Return for each of `characters` a warning if its name is in `existing` or earlier in the upload, or else ""."""
    sources_by_name = {character.name.casefold(): "campaign" for character in existing}
    warnings = []
    for character in characters:
        source = sources_by_name.get(character.name.casefold())
        warnings.append(f"This {source} already has a character called {character.name}." if source else "")
        sources_by_name.setdefault(character.name.casefold(), "upload")
    return warnings


def _format_value(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(filter(None, (_format_item(key, item) for key, item in value.items())))
    if value is True:
        return "Yes"
    if isinstance(value, str):
        return humanize_key(value)
    return str(value) if value else ""


def _format_item(key: str, item: Any) -> str:
    match item:
        case {"name": name, **rest}:
            return f"{name} {rest.get('rating', '')}".strip()
        case True:
            return humanize_key(key)
        case str() if item:
            return humanize_key(item)
        case dict() if nested_text := _format_value(item):
            return f"{humanize_key(key)} ({nested_text})"
        case int() if item:
            return f"{humanize_key(key)} {item}"
        case _:
            return ""
