"""Reads uploaded character files and zips of them, within size limits."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO, Any

from characters.importers.base import CharacterData
from characters.importers.registry import Document, parse_document, read_character, read_companion
from core.exceptions import InvalidInputError, PayloadTooLargeError
from core.zipfiles import open_zip, open_zip_member
from rules.engine.game import Game
from rules.registry import GAMES

MAX_MEGABYTES = 5
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
MAX_FILES = 500
MAX_CHARACTERS = 100
MAX_ZIP_DEPTH = 4


@dataclass
class CharacterUpload:
    game: Game[Any, Any]
    characters: list[CharacterData] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    """For each file that could not be imported, its name and the error."""
    companions: dict[str, Any] = field(default_factory=dict)
    """The files that characters refer to, such as the figures of their equipment, by name."""
    _documents: list[tuple[str, Document]] = field(default_factory=list)
    _file_count: int = 0
    _uncompressed_bytes: int = 0

    def read_file(self, name: str, content: bytes, depth: int = 0) -> None:
        with self._record_errors(name):
            if content.startswith(b"PK"):
                self._read_zip(content, depth)
                return
            document = parse_document(content, self.game)
            if companion := read_companion(document):
                self.companions.update([companion])
            else:
                self._documents.append((name, document))

    def read_characters(self) -> None:
        """Call this after the last `read_file`: a companion file can follow the character that refers to it."""
        for name, document in self._documents:
            with self._record_errors(name):
                self._add_character(read_character(document, self.companions, self.game))
        self._documents.clear()

    @contextmanager
    def _record_errors(self, name: str) -> Iterator[None]:
        try:
            yield
        except InvalidInputError as error:
            self.errors.append(f"{''.join(filter(str.isprintable, name))[-100:]}: {error.detail}")

    def _add_character(self, character: CharacterData) -> None:
        if character.system != self.game.key:
            game_title = GAMES[character.system].title
            raise InvalidInputError(
                f"{character.name} is a character for {game_title}, and this campaign plays {self.game.title}."
            )
        if len(self.characters) == MAX_CHARACTERS:
            raise PayloadTooLargeError(f"One import can bring at most {MAX_CHARACTERS} characters.")
        self.characters.append(character)

    def _read_zip(self, content: bytes, depth: int) -> None:
        if depth == MAX_ZIP_DEPTH:
            raise PayloadTooLargeError(f"Zips can be packed inside each other at most {MAX_ZIP_DEPTH} deep.")
        archive = open_zip(BytesIO(content))
        if "log.jsonl" in archive.namelist():
            raise InvalidInputError("This is a whole campaign. Import it from the list of your campaigns.")
        members = [member for member in archive.infolist() if not _is_ignored_member(member.filename)]
        if not members:
            raise InvalidInputError("The zip is empty.")
        self._file_count += len(members)
        self._uncompressed_bytes += sum(member.file_size for member in members)
        if self._file_count > MAX_FILES:
            raise PayloadTooLargeError(f"A zip can hold at most {MAX_FILES} files.")
        if self._uncompressed_bytes > MAX_BYTES:
            raise PayloadTooLargeError(
                f"That zip swells to more than {MAX_MEGABYTES} MB when unpacked, which is the most it may."
            )
        for member in members:
            with open_zip_member(archive, member) as file:
                member_content = file.read(member.file_size + 1)
            self.read_file(member.filename.lstrip("/"), member_content, depth + 1)


def read_upload(files: Iterable[IO[bytes]], game: Game[Any, Any]) -> CharacterUpload:
    """Read `files`. Raise `InvalidInputError` unless they contain at least one character for `game`."""
    upload = CharacterUpload(game)
    remaining_bytes = MAX_BYTES
    for file in files:
        content = file.read(remaining_bytes + 1)
        if (remaining_bytes := remaining_bytes - len(content)) < 0:
            raise PayloadTooLargeError(f"Character files can be at most {MAX_MEGABYTES} MB in all.")
        upload.read_file(file.name, content)
    upload.read_characters()
    if not upload.characters:
        if upload.companions and not upload.errors:
            detail = "These files hold equipment but no character. Import them together with the character's file."
            raise InvalidInputError.for_field("file", detail)
        raise InvalidInputError.for_field("file", " ".join(upload.errors[:3]) or "Choose a file to import.")
    return upload


def _is_ignored_member(name: str) -> bool:
    """Whether the zip member `name` is a directory, or a macOS or Windows metadata file."""
    base_name = PurePosixPath(name).name
    return name.endswith("/") or base_name.startswith("._") or base_name in {".DS_Store", "Thumbs.db", "desktop.ini"}
