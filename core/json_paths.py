"""Reading, writing and diffing JSON by dotted path (`parts.left_arm.injury`), the form in which changes are logged."""

from collections.abc import Iterator
from typing import Any

from core.schemas import Json, humanize_key


def diff_fields(before: Json, after: Json, prefix: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Yield (path, before, after) for each difference. An added or removed key is one path, with None on one side."""
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if old == new:
            continue
        if isinstance(old, dict) and isinstance(new, dict):
            yield from diff_fields(old, new, f"{prefix}{key}.")
        else:
            yield prefix + key, old, new


def get_path(fields: Json, path: str) -> Any:
    value: Any = fields
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def set_path(fields: Json, path: str, value: Any) -> Json:
    """Return a copy of `fields` with `path` set to `value`, or removed if `value` is None."""
    key, _, rest = path.partition(".")
    if rest:
        value = set_path(fields.get(key) or {}, rest, value)
    if value is None:
        return {other_key: other_value for other_key, other_value in fields.items() if other_key != key}
    return fields | {key: value}


def apply_merge_patch(fields: Json, patch: Json) -> Json:
    """Return a copy of `fields` with `patch` applied as in RFC 7396: objects merge, and None removes a key."""
    result = dict(fields)
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            old = result.get(key)
            result[key] = apply_merge_patch(old if isinstance(old, dict) else {}, value)
        else:
            result[key] = value
    return result


def paths_overlap(first: str, second: str) -> bool:
    """Return whether two paths are equal, or one is an ancestor of the other."""
    return f"{first}.".startswith(f"{second}.") or f"{second}.".startswith(f"{first}.")


def get_field_label(path: str, fields: Json | None = None) -> str:
    """Return a path's display label: "Parts: left arm injury" for `parts.left_arm.injury`.

    The key of a map's item, which may be random, is replaced by the item's `name` in `fields`.
    """
    first, *keys = path.split(".")
    words = [key.replace("_", " ") for key in keys]
    if keys and isinstance(name := get_path(fields or {}, f"{first}.{keys[0]}.name"), str) and name:
        words[0] = name
    return f"{humanize_key(first)}: {' '.join(words)}" if words else humanize_key(first)
