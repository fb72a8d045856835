"""A file as data, for domain packages to return and for views to turn into a response."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class FileData[Content: (bytes, Iterator[bytes])]:
    content: Content
    content_type: str
    name: str = ""
    digest: str = ""
    """A hash of `content`, for files that clients may cache."""
