"""Types shared by all character importers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from core.schemas import Json
from rules.engine.sheets import Sheet


@dataclass(kw_only=True)
class CharacterData:
    """A character as a file represents it, independent of any campaign."""

    name: str
    system: str
    sheet: Sheet
    npc: bool = False
    hidden: bool = False
    notes: dict[str, str] = field(default_factory=dict)
    """Note text by `Note.Kind` value."""
    portrait: bytes | None = None
    warnings: list[str] = field(default_factory=list)
    """One sentence for each item in the file that was not imported."""


@dataclass(frozen=True, kw_only=True)
class Importer[Document]:
    """A character file format of another tool. A game's app passes it to `register_importer`."""

    system: str
    """The key of the game whose characters the format holds."""
    description: str
    """The format's name in the list of supported files that users see."""
    document_type: type[Document]
    """`Element` for an XML format, `dict` for a JSON format."""
    can_read: Callable[[Document], bool]
    read: Callable[[Document, Mapping[str, Any]], CharacterData]
    """Also receives the upload's companion files by name."""
    read_companion: Callable[[Json], tuple[str, Any] | None] | None = None
    """Returns the name and content of a JSON file that characters refer to, or None for any other document."""
