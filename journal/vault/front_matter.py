"""Reads and writes the YAML properties at the start of a Markdown file."""

import re

import yaml

MAX_FRONT_MATTER_LENGTH = 30_000
MAX_DEPTH = 10

type Properties = dict[str, list[str]]

_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)")
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def split_front_matter(text: str) -> tuple[Properties, str]:
    """Return the properties, each as a list of its scalars, and the rest of `text`.

    A block that is not a YAML mapping stays in the text.
    """
    match = _FRONT_MATTER.match(text, endpos=MAX_FRONT_MATTER_LENGTH)
    try:
        return (_parse_properties(match[1]), text[match.end() :]) if match else ({}, text)
    except yaml.YAMLError:
        return {}, text


def format_front_matter(properties: dict[str, str | list[str]]) -> str:
    """Omit empty properties. The block is always written, because the text itself could start with `---`."""
    properties = {name: value for name, value in properties.items() if value}
    body = yaml.safe_dump(properties, allow_unicode=True, sort_keys=False, width=1_000) if properties else ""
    return f"---\n{body}---\n"


def _parse_properties(source: str) -> Properties:
    """Read events instead of loading a document, so that no alias is expanded and no tag is constructed."""
    properties: Properties = {}
    values: list[str] | None = None
    depth = 0
    for event in yaml.parse(source, _Loader):
        if depth == 0 and isinstance(event, yaml.ScalarEvent | yaml.SequenceStartEvent):
            raise yaml.YAMLError("The front matter is not a mapping.")
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
            if depth > MAX_DEPTH:
                raise yaml.YAMLError(f"The front matter is nested more than {MAX_DEPTH} levels deep.")
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        elif isinstance(event, yaml.ScalarEvent):
            if values is None:
                values = properties.setdefault(event.value, [])
                continue
            if event.value and not (event.value in {"null", "~"} and not event.style):
                values.append(event.value)
        # A value has ended at the top level, so the next scalar is a key.
        if depth == 1:
            values = None
    return properties
