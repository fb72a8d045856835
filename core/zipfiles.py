"""Streams zip files, and reads untrusted ones, converting `zipfile`'s many exception types to `InvalidInputError`."""

import math
import struct
import zlib
from collections.abc import Buffer, Iterable, Iterator
from contextlib import contextmanager
from io import RawIOBase
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from core.exceptions import InvalidInputError, PayloadTooLargeError

# Real files have a compression ratio of about 10.
MAX_COMPRESSION_RATIO = 200
# The ratio is not checked up to this uncompressed size.
RATIO_EXEMPT_BYTES = 32 * 1024 * 1024
PADDING_FILE = ".padding"

_ZIP_ERRORS = (BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, OverflowError, OSError, ValueError)
_ENCRYPTED_FLAG = 0x1


def open_zip(file: IO[bytes]) -> ZipFile:
    try:
        return ZipFile(file)
    except _ZIP_ERRORS:
        raise InvalidInputError("The zip is cut off or damaged.") from None


def check_compression_ratio(archive: ZipFile, compressed_bytes: int) -> None:
    uncompressed_bytes = sum(member.file_size for member in archive.infolist())
    max_bytes = max(compressed_bytes * MAX_COMPRESSION_RATIO, RATIO_EXEMPT_BYTES)
    if uncompressed_bytes > max_bytes:
        raise PayloadTooLargeError(
            f"The archive is {uncompressed_bytes:,} bytes uncompressed; the maximum for its size is {max_bytes:,}."
        )


@contextmanager
def open_zip_member(archive: ZipFile, member: ZipInfo) -> Iterator[IO[bytes]]:
    """Open `member`. Always pass a size to `read()`: without one it decompresses past the declared size."""
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise InvalidInputError("The zip has a password. Zip the files again without one.")
    # Python decompresses the other methods without a memory limit.
    if member.compress_type not in {ZIP_STORED, ZIP_DEFLATED}:
        raise InvalidInputError(
            "The zip uses an unusual compression method. Zip the files again with the usual one, Deflate."
        )
    try:
        with archive.open(member) as file:
            yield file
    except _ZIP_ERRORS:
        raise InvalidInputError("The zip is cut off or damaged.") from None


class ZipEntry(NamedTuple):
    name: str
    chunks: Iterable[bytes]
    is_large: bool = False
    """It may exceed 2 GiB, and so needs ZIP64."""


def stream_zip(entries: Iterable[ZipEntry], comment: bytes = b"") -> Iterator[bytes]:
    """Each entry's chunks are consumed before the next entry is requested."""
    buffer = _StreamBuffer()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        archive.comment = comment
        for entry in entries:
            with archive.open(entry.name, "w", force_zip64=entry.is_large) as file:
                for chunk in entry.chunks:
                    file.write(chunk)
                    if buffer.pending:
                        yield buffer.drain()
        if padding_bytes := _compute_padding_bytes(archive):
            archive.writestr(ZipInfo(PADDING_FILE), bytes(padding_bytes), ZIP_STORED)
    yield buffer.drain()


def _compute_padding_bytes(archive: ZipFile) -> int:
    """Return how many stored bytes to add, so that repetitive text passes `check_compression_ratio`."""
    uncompressed_bytes = sum(member.file_size for member in archive.infolist())
    if uncompressed_bytes <= RATIO_EXEMPT_BYTES:
        return 0
    compressed_bytes = sum(member.compress_size for member in archive.infolist())
    # Subtract 1 from the ratio, because the padding also counts as content.
    return max(math.ceil(uncompressed_bytes / (MAX_COMPRESSION_RATIO - 1)) - compressed_bytes, 0)


class _StreamBuffer(RawIOBase):
    """A write buffer that is not seekable, so `ZipFile` never rewrites bytes that were already sent."""

    def __init__(self) -> None:
        self.pending = bytearray()

    def write(self, data: Buffer) -> int:
        self.pending += data
        return len(memoryview(data))

    def drain(self) -> bytes:
        content = bytes(self.pending)
        self.pending.clear()
        return content
