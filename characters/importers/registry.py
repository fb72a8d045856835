"""The importer registry. A file's format is detected from its content, never from its name."""

import json
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from characters.importers.base import CharacterData, Importer
from characters.importers.native import is_native_document, read_native_document
from core.exceptions import InvalidInputError, PayloadTooLargeError
from rules.engine.game import Game

MAX_XML_TAGS = 20_000

type Document = Element | dict[str, object] | None

_NATIVE_FORMAT_DESCRIPTION = "Brink's character exports"
_importers: list[Importer[Any]] = []


def register_importer(importer: Importer[Any]) -> None:
    """Add a file format. Call this from the `AppConfig.ready()` of the game's app; repeated calls have no effect."""
    if importer not in _importers:
        _importers.append(importer)


def describe_supported_formats(game: Game[Any, Any]) -> str:
    descriptions = [importer.description for importer in _importers if importer.system == game.key]
    return ", ".join([*descriptions, _NATIVE_FORMAT_DESCRIPTION])


def parse_document(content: bytes, game: Game[Any, Any]) -> Document:
    """Parse `content` as XML or JSON. Return None if it is neither."""
    # detect_encoding() inspects only the byte order mark and zero bytes, so it works for XML too.
    encoding = json.detect_encoding(content)
    text = content.decode(encoding, "replace").strip()
    if not text:
        raise InvalidInputError("The file is empty.")
    if text.startswith("%PDF"):
        raise InvalidInputError(
            f"This is a PDF, which has no character data to read. These work: {describe_supported_formats(game)}."
        )
    if text.startswith("<"):
        # An editor that converts a file to Unicode keeps its old encoding declaration.
        # Use the declaration only if `content` is not valid Unicode.
        return _parse_xml(content if "\N{REPLACEMENT CHARACTER}" in text else text)
    return _parse_json(content) if text.startswith("{") else None


def read_companion(document: Document) -> tuple[str, Any] | None:
    """Return the name and content of a file that characters refer to, or None if `document` is not one."""
    if isinstance(document, dict):
        for importer in _importers:
            if importer.read_companion and (companion := importer.read_companion(document)):
                return companion
    return None


def read_character(document: Document, companions: Mapping[str, Any], game: Game[Any, Any]) -> CharacterData:
    if isinstance(document, dict) and is_native_document(document):
        return read_native_document(document)
    # Try every game's importers, so that the caller can report which game a file is for.
    for importer in _importers:
        if isinstance(document, importer.document_type) and importer.can_read(document):
            return importer.read(document, companions)
    raise InvalidInputError(f"This is not a character file. These work: {describe_supported_formats(game)}.")


def _parse_xml(source: str | bytes) -> Element:
    if (source.count("<") if isinstance(source, str) else source.count(b"<")) > MAX_XML_TAGS:
        raise PayloadTooLargeError(f"A character file can have at most {MAX_XML_TAGS:,} XML tags.")
    try:
        return ElementTree.fromstring(source, forbid_dtd=True)
    except DefusedXmlException:
        raise InvalidInputError("The XML declares a DOCTYPE or entities, which Anathema never writes.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise InvalidInputError(f"The XML is cut off, damaged or not in the encoding it names ({error}).") from None


def _parse_json(content: bytes) -> dict[str, object]:
    try:
        document: dict[str, object] = json.loads(content)
    except UnicodeDecodeError:
        raise InvalidInputError("The file is cut off, or its text is not Unicode. Save it as UTF-8.") from None
    except RecursionError:
        raise InvalidInputError("The JSON is nested far deeper than any character file.") from None
    except ValueError as error:
        raise InvalidInputError(f"The JSON is cut off or damaged ({error}).") from None
    return document
