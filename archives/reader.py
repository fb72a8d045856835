"""Reads and validates an untrusted campaign archive, without database access."""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from io import SEEK_END, BufferedReader
from typing import IO, Any, cast

from pydantic_core import from_json

from archives import schemas
from archives.replay import LogReplayer
from audit.payload import HashedEntry
from audit.verification import iter_verified_entries
from characters.repository import MAX_CHARACTERS
from core.exceptions import InvalidInputError, PayloadTooLargeError
from core.images import MAX_IMAGE_BYTES, normalize_exported_image
from core.schemas import Schema, validate_input
from core.zipfiles import check_compression_ratio, open_zip, open_zip_member
from rules.registry import GAMES

MIB = 1024 * 1024
MAX_ARCHIVE_BYTES = 1024 * MIB
MAX_LINE_BYTES = 16 * MIB
# Limits characters.jsonl, which is held in memory. The other large files are streamed.
MAX_CHARACTERS_FILE_BYTES = 128 * MIB

_NOT_AN_EXPORT = "This is not a Brink campaign export."


class ArchiveReader:
    def __init__(self, file: IO[bytes], *, limits_size: bool = True) -> None:
        """`limits_size` protects a server from uploads. Earlier releases could export more than it allows."""
        self._limits_size = limits_size
        if file.read(2) != b"PK":
            raise InvalidInputError(f"{_NOT_AN_EXPORT} Choose the zip that a campaign's Export page made.")
        self._zip = open_zip(file)
        if limits_size:
            check_compression_ratio(self._zip, file.seek(0, SEEK_END))
        # Some browsers extract a download. Zipping that directory again prefixes each member with its name.
        manifests = [name for name in self._zip.namelist() if name.rpartition("/")[2] == schemas.MANIFEST_FILE]
        if not manifests:
            raise InvalidInputError(f"{_NOT_AN_EXPORT} It has no {schemas.MANIFEST_FILE}.")
        self._path_prefix = min(manifests, key=len).removesuffix(schemas.MANIFEST_FILE)

        self.manifest = self._read_manifest()
        self.game = GAMES[self.manifest.system]
        self.options = validate_input(self.game.options, self.manifest.options)
        self.members = list(self._iter_records(schemas.MEMBERS_FILE, schemas.ArchivedMember, MIB))
        self.characters = list(
            self._iter_records(schemas.CHARACTERS_FILE, schemas.ArchivedCharacter, MAX_CHARACTERS_FILE_BYTES)
        )
        self._check_numbering()
        self.replayer = LogReplayer(self.game, self.characters, {member.number for member in self.members})
        self.message_numbers: set[int] = set()
        """The `say` entries that `iter_entries` has yielded."""

    def iter_entries(self) -> Iterator[HashedEntry]:
        """Yield the log's entries. They and `characters` are verified only once the iterator is exhausted."""
        manifest = self.manifest
        chain = iter_verified_entries(
            self._iter_lines(schemas.LOG_FILE), head=manifest.head, head_hash=manifest.head_hash
        )
        for entry in self.replayer.replay_entries(chain, manifest.stage):
            if entry.body.is_message:
                self.message_numbers.add(entry.body.number)
            yield entry

    def iter_notes(self) -> Iterator[schemas.ArchivedNote]:
        for note in self._iter_unique_records(schemas.NOTES_FILE, schemas.ArchivedNote):
            if note.character > len(self.characters):
                raise InvalidInputError(f"{schemas.NOTES_FILE} has a note on a character that does not exist.")
            yield note

    def iter_journal_notes(self) -> Iterator[schemas.ArchivedJournalNote]:
        return self._iter_unique_records(schemas.JOURNAL_FILE, schemas.ArchivedJournalNote)

    def iter_portraits(self) -> Iterator[tuple[int, bytes]]:
        for character in self.characters:
            name = schemas.get_portrait_path(character.number)
            if (content := self.read_optional_file(name, MAX_IMAGE_BYTES)) is not None:
                yield character.number, normalize_exported_image(content)

    def iter_optional_records[Record: Schema](self, name: str, schema: type[Record]) -> Iterator[Record]:
        """Yield the records in the file `name`, or nothing if the manifest does not list it."""
        if name in self.manifest.sha256:
            yield from self._iter_records(name, schema)

    def read_optional_file(self, name: str, max_bytes: int) -> bytes | None:
        """Return the verified content of the file `name`, or None if the manifest does not list it."""
        if name not in self.manifest.sha256:
            return None
        content = self._read_file(name, max_bytes)
        self._check_digest(name, hashlib.sha256(content).hexdigest())
        return content

    def _read_manifest(self) -> schemas.Manifest:
        document = _parse_json(self._read_file(schemas.MANIFEST_FILE, MAX_LINE_BYTES), schemas.MANIFEST_FILE)
        if not isinstance(document, dict) or document.get("format") != schemas.FORMAT:
            raise InvalidInputError(_NOT_AN_EXPORT)
        if isinstance(version := document.get("version"), int) and version > schemas.VERSION:
            raise InvalidInputError(
                f"A newer Brink made this file, in format version {version}. Upgrade Brink to read it."
            )
        manifest = _validate_record(schemas.Manifest, document, schemas.MANIFEST_FILE)
        if manifest.system not in GAMES:
            raise InvalidInputError(f"This campaign plays {manifest.system}, a game that this Brink does not run.")
        return manifest

    def _check_numbering(self) -> None:
        member_numbers = {member.number for member in self.members}
        if len(member_numbers) < len(self.members) or self.manifest.exported_by not in member_numbers:
            raise InvalidInputError(f"{schemas.MEMBERS_FILE} has a seat twice, or lacks the exporter's.")
        if len(self.characters) > MAX_CHARACTERS:
            raise PayloadTooLargeError(f"A campaign can have at most {MAX_CHARACTERS:,} characters.")
        for number, character in enumerate(self.characters, 1):
            if character.number != number or (character.player is not None and character.player not in member_numbers):
                raise InvalidInputError(
                    f"In {schemas.CHARACTERS_FILE}, {character.name} is out of order or has an unknown player."
                )

    def _iter_unique_records[Record: Schema](self, name: str, schema: type[Record]) -> Iterator[Record]:
        seen_keys = set[str]()
        for record in self._iter_records(name, schema):
            if (key := record.model_dump_json(exclude={"text"})) in seen_keys:
                raise InvalidInputError(f"{name} has two texts for the same place.")
            seen_keys.add(key)
            yield record

    def _iter_records[Record: Schema](
        self, name: str, schema: type[Record], max_bytes: int | None = None
    ) -> Iterator[Record]:
        digest = hashlib.sha256()
        for number, line in enumerate(self._iter_lines(name, max_bytes), 1):
            digest.update(line + b"\n")
            location = f"Line {number} of {name}"
            yield _validate_record(schema, _parse_json(line, location), location)
        self._check_digest(name, digest.hexdigest())

    def _check_digest(self, name: str, digest: str) -> None:
        if self.manifest.sha256.get(name) != digest:
            raise InvalidInputError(f"{name} has been changed since it was exported.")

    def _iter_lines(self, name: str, max_bytes: int | None = None) -> Iterator[bytes]:
        with self._open_file(name, max_bytes) as file:
            # ZipExtFile.readline() is implemented in Python and is several times slower.
            buffered = BufferedReader(cast("Any", file))
            while line := buffered.readline(MAX_LINE_BYTES + 1 if self._limits_size else -1):
                if self._limits_size and len(line) > MAX_LINE_BYTES:
                    raise _build_size_error(f"A line of {name} can be at most {MAX_LINE_BYTES // MIB} MiB.")
                yield line.rstrip(b"\r\n")

    def _read_file(self, name: str, max_bytes: int) -> bytes:
        with self._open_file(name, max_bytes) as file:
            return file.read(max_bytes)

    def _open_file(self, name: str, max_bytes: int | None) -> AbstractContextManager[IO[bytes]]:
        try:
            member = self._zip.getinfo(self._path_prefix + name)
        except KeyError:
            raise InvalidInputError(f"The export is damaged: {name} is missing.") from None
        if self._limits_size and max_bytes and member.file_size > max_bytes:
            raise _build_size_error(f"{name} can be at most {max_bytes // MIB} MiB.")
        return open_zip_member(self._zip, member)


def _build_size_error(detail: str) -> PayloadTooLargeError:
    return PayloadTooLargeError(f"{detail} Whoever runs the server can import it with `brink importcampaign`.")


def _parse_json(text: bytes, location: str) -> object:
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError:
        raise InvalidInputError(f"{location} is damaged: it is not JSON.") from None


def _validate_record[Record: Schema](schema: type[Record], data: object, location: str) -> Record:
    try:
        return validate_input(schema, data)
    except InvalidInputError as error:
        raise InvalidInputError(f"{location} is damaged. {error.detail}") from None
