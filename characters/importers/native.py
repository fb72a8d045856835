"""Brink's native character file format, for moving a character between campaigns."""

from fnmatch import fnmatchcase
from typing import Literal

from pydantic import ConfigDict

from characters.importers.base import CharacterData
from characters.models import Note
from core.exceptions import InvalidInputError
from core.images import normalize_exported_image
from core.schemas import Json, LongText, Name, Schema, validate_input
from rules.engine.sheets import Sheet
from rules.registry import GAMES

FORMAT = "brink-character"
VERSION = 1


class CharacterFile(Schema):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: Literal["brink-character"]
    version: Literal[1]
    system: Name
    name: Name
    npc: bool = False
    hidden: bool = False
    sheet: Json
    notes: dict[Note.Kind, LongText] = {}
    portrait: bytes | None = None
    """A WebP picture."""


def is_native_document(document: Json) -> bool:
    return document.get("format") == FORMAT


def read_native_document(document: Json) -> CharacterData:
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InvalidInputError("A newer Brink made this file. Upgrade Brink to read it.")
    file = validate_input(CharacterFile, document)
    if file.system not in GAMES:
        raise InvalidInputError(f"This character is for {file.system}, a game that this Brink does not run.")
    return CharacterData(
        name=file.name,
        system=file.system,
        sheet=validate_input(GAMES[file.system].sheet, file.sheet),
        npc=file.npc or file.hidden,
        hidden=file.hidden,
        notes={kind.value: text for kind, text in file.notes.items() if text},
        portrait=file.portrait and normalize_exported_image(file.portrait),
    )


def serialize_character(character: CharacterData) -> str:
    fields = {name: getattr(character, name) for name in ("system", "name", "npc", "hidden", "notes", "portrait")}
    sheet = _remove_excluded_fields(character.sheet.model_copy(update={"group": None}).as_json(), type(character.sheet))
    file = CharacterFile.model_validate({"format": FORMAT, "version": VERSION, "sheet": sheet, **fields})
    return file.model_dump_json(indent=2)


def _remove_excluded_fields(fields: Json, sheet_class: type[Sheet], prefix: str = "") -> Json:
    return {
        key: _remove_excluded_fields(value, sheet_class, f"{prefix}{key}.") if isinstance(value, dict) else value
        for key, value in fields.items()
        if not any(fnmatchcase(prefix + key, pattern) for pattern in sheet_class.export_excluded_fields)
    }
