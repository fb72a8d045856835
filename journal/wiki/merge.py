"""A three-way merge of two edits to one text. It runs in linear time, unlike a full diff."""

from typing import NamedTuple


class _Hunk(NamedTuple):
    """The smallest range of base lines that contains all of one edit's changes, and its replacement."""

    start: int
    end: int
    lines: list[str]


def merge_texts(base: str, first: str, second: str) -> str | None:
    """Return `base` with both edits applied, or None unless an unchanged line separates them."""
    base_lines = base.split("\n")
    earlier, later = sorted(_find_hunk(base_lines, text.split("\n")) for text in (first, second))
    if earlier.end >= later.start:
        return None
    return "\n".join(
        [
            *base_lines[: earlier.start],
            *earlier.lines,
            *base_lines[earlier.end : later.start],
            *later.lines,
            *base_lines[later.end :],
        ]
    )


def _find_hunk(base_lines: list[str], edited_lines: list[str]) -> _Hunk:
    prefix_length = _count_common_lines(base_lines, edited_lines)
    suffix_length = _count_common_lines(base_lines[prefix_length:][::-1], edited_lines[prefix_length:][::-1])
    return _Hunk(
        prefix_length, len(base_lines) - suffix_length, edited_lines[prefix_length : len(edited_lines) - suffix_length]
    )


def _count_common_lines(first: list[str], second: list[str]) -> int:
    differences = (index for index, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differences, min(len(first), len(second)))
