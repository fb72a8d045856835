"""Reads and validates an untrusted vault, without database access."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from io import SEEK_END
from pathlib import PurePosixPath
from typing import IO
from zipfile import ZipInfo

from core.exceptions import InvalidInputError, PayloadTooLargeError
from core.images import MAX_IMAGE_BYTES, encode_image, normalize_exported_image
from core.markdown_links import WikiLink, replace_links
from core.request_policy import MIB
from core.schemas import MAX_LONG_TEXT_LENGTH, validate_input
from core.zipfiles import check_compression_ratio, open_zip, open_zip_member
from journal.vault.documents import decode_text, parse_document
from journal.wiki.pictures import MAX_PICTURES, PICTURE_SIDE_PIXELS, generate_picture_name
from journal.wiki.schemas import PageContent
from journal.wiki.selectors import TEXT_FIELDS
from journal.wiki.services import MAX_PAGES

EXPORT_COMMENT = b"brink-wiki"
"""The comment of a zip that Brink exported. Its files need no conversion."""
MAX_VAULT_BYTES = 300 * MIB
MAX_FILE_COUNT = 50_000
MAX_TOTAL_TEXT_BYTES = 32 * MIB
MAX_TOTAL_LINKS = 100_000
# Both parts of a page at 4 bytes a character, and its front matter.
MAX_DOCUMENT_BYTES = 9 * MAX_LONG_TEXT_LENGTH

DOCUMENT_SUFFIXES = {".md", ".markdown"}
PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".avif", ".heic"}
_SYSTEM_FILE_NAMES = {"__macosx", "thumbs.db", "desktop.ini", "icon\r"}
_UTF8_NAME_FLAG = 0x800


@dataclass(frozen=True)
class Document:
    path: PurePosixPath
    content: PageContent


class VaultReader:
    def __init__(self, file: IO[bytes]) -> None:
        if file.read(2) != b"PK":
            raise InvalidInputError.for_field("file", "That is not a zip. Zip the folder of Markdown files first.")
        self._zip = open_zip(file)
        if len(self._zip.infolist()) > MAX_FILE_COUNT:
            raise PayloadTooLargeError(f"The zip can have at most {MAX_FILE_COUNT:,} files.")
        check_compression_ratio(self._zip, file.seek(0, SEEK_END))
        self._is_brink_export = self._zip.comment == EXPORT_COMMENT
        self._members = self._list_members()
        self._picture_paths = defaultdict[str, list[PurePosixPath]](list)
        for path in sorted(self._members, key=lambda path: len(path.parts)):
            if path.suffix.lower() in PICTURE_SUFFIXES:
                self._picture_paths[path.name.casefold()].append(path)
        self._link_count = 0
        self.picture_names: dict[PurePosixPath, str] = {}
        """The new `Picture.name` of each picture that a document embeds."""

    def read_documents(self) -> list[Document]:
        paths = [path for path in self._members if _is_document(path)]
        if not paths:
            raise InvalidInputError.for_field("file", "The zip has no Markdown (.md) files.")
        if len(paths) > MAX_PAGES:
            raise PayloadTooLargeError(f"The zip has {len(paths):,} pages; a wiki can have at most {MAX_PAGES:,}.")
        if sum(self._members[path].file_size for path in paths) > MAX_TOTAL_TEXT_BYTES:
            raise PayloadTooLargeError(f"The zip can have at most {MAX_TOTAL_TEXT_BYTES // MIB} MiB of Markdown.")
        return [self._read_document(path) for path in paths]

    def read_picture(self, path: PurePosixPath) -> bytes:
        with _prefix_errors(path):
            encode = normalize_exported_image if self._is_brink_export else encode_image
            return encode(self._read_file(path, MAX_IMAGE_BYTES + 1), PICTURE_SIDE_PIXELS)

    def iter_warnings(self) -> Iterator[str]:
        """Yield a warning for each unused file. Call it after `read_documents`."""
        for path in self._members:
            if path.suffix.lower() in PICTURE_SUFFIXES:
                if path not in self.picture_names:
                    yield f"{path}: no page embeds this picture."
            elif not _is_document(path):
                yield f"{path}: it is not Markdown text, or a JPEG, PNG, WebP, GIF, AVIF or HEIC picture."

    def _list_members(self) -> dict[PurePosixPath, ZipInfo]:
        """Return the files that are not hidden, by their path within the vault."""
        members = {_decode_path(member): member for member in self._zip.infolist() if not _is_directory(member)}
        members = {path: member for path, member in members.items() if path.parts and not _is_system_file(path)}
        # Zipping a directory prefixes every path with its name.
        has_root = len({path.parts[0] for path in members}) == 1 and all(path.parent.parts for path in members)
        start = int(has_root and not self._is_brink_export)
        return {
            PurePosixPath(*path.parts[start:]): member
            for path, member in sorted(members.items())
            if not any(part.startswith(".") for part in path.parts[start:])
        }

    def _read_document(self, path: PurePosixPath) -> Document:
        with _prefix_errors(path):
            content = self._read_file(path, MAX_DOCUMENT_BYTES + 1)
            if len(content) > MAX_DOCUMENT_BYTES:
                raise InvalidInputError(f"Text can have at most {MAX_LONG_TEXT_LENGTH:,} characters.")
            fields = parse_document(path, decode_text(content), is_brink_export=self._is_brink_export)
            for field in TEXT_FIELDS:
                fields[field] = replace_links(fields[field], partial(self._convert_link, path.parent))
            return Document(path, validate_input(PageContent, fields))

    def _convert_link(self, directory: PurePosixPath, link: WikiLink) -> WikiLink:
        """Point a link to a picture in the vault at its new name."""
        self._link_count += 1
        if self._link_count > MAX_TOTAL_LINKS:
            raise PayloadTooLargeError(f"The pages of one zip can have at most {MAX_TOTAL_LINKS:,} links.")
        target = unicodedata.normalize("NFC", link.target.partition("#")[0])
        if not (paths := self._picture_paths.get(posixpath.basename(target).casefold())):
            return link
        # As in Obsidian: a path relative to the page, then one from the root, then the nearest file to the root.
        exact_paths = (PurePosixPath(posixpath.normpath(base / target)) for base in (directory, PurePosixPath()))
        path = next((path for path in exact_paths if path in self._members), paths[0])
        if path not in self.picture_names:
            if len(self.picture_names) == MAX_PICTURES:
                raise PayloadTooLargeError(f"A campaign can have at most {MAX_PICTURES:,} pictures.")
            stem = path.stem.rpartition("-")[0] if self._is_brink_export else path.stem
            self.picture_names[path] = generate_picture_name(f"{stem}{path.suffix}")
        return link._replace(target=self.picture_names[path], label=link.label or ("" if link.is_embed else path.name))

    def _read_file(self, path: PurePosixPath, max_bytes: int) -> bytes:
        with open_zip_member(self._zip, self._members[path]) as file:
            return file.read(max_bytes)


@contextmanager
def _prefix_errors(path: PurePosixPath) -> Iterator[None]:
    try:
        yield
    except (InvalidInputError, PayloadTooLargeError) as error:
        raise type(error)(f"{path}: {error.detail} Nothing was imported.") from None


def _decode_path(member: ZipInfo) -> PurePosixPath:
    name = member.filename
    # macOS writes decomposed UTF-8 without the flag that says so, and `zipfile` then decodes it as code page 437.
    if not member.flag_bits & _UTF8_NAME_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    segments = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return PurePosixPath(*(segment for segment in segments if segment != ".."))


def _is_directory(member: ZipInfo) -> bool:
    return member.filename.endswith(("/", "\\"))


def _is_system_file(path: PurePosixPath) -> bool:
    """Match the metadata of an operating system, and an editor's backup or lock file."""
    is_backup = path.name.endswith("~") or path.name.startswith(("~$", "._", ".DS_Store"))
    return is_backup or any(part.lower() in _SYSTEM_FILE_NAMES for part in path.parts)


def _is_document(path: PurePosixPath) -> bool:
    # The Excalidraw plugin stores a drawing's data in a Markdown file.
    return path.suffix.lower() in DOCUMENT_SUFFIXES and not path.stem.endswith(".excalidraw")
