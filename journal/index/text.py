"""The normalized forms in which names and link targets are indexed."""

from collections.abc import Iterator
from typing import NamedTuple

from audit.search_text import normalize_text

MAX_NAME_LENGTH = 200


def normalize_name(name: str) -> str:
    return " ".join(normalize_text(name).split())[:MAX_NAME_LENGTH]


class ParsedTarget(NamedTuple):
    name: str
    directory: str = ""
    heading: str = ""


def parse_target(target: str) -> Iterator[ParsedTarget]:
    """Yield the possible parses of `Directory/Name#Heading`, most literal first: a name may contain `/` and `#`."""
    yield ParsedTarget(target)
    path, _, heading = target.partition("#")
    heading = heading.rpartition("#")[2]
    if path != target:
        yield ParsedTarget(path, heading=heading)
    directory, _, name = path.removesuffix(".md").rpartition("/")
    if name != path:
        yield ParsedTarget(name, directory, heading)


def get_candidate_names(target: str) -> set[str]:
    return {normalize_name(parsed.name) for parsed in parse_target(target)}
