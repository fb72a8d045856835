"""Format field values from the log for display."""

import re
from typing import Any

from audit.visibility import LogViewer

# The fields that hold a character's number.
_CHARACTER_NUMBER_FIELD = re.compile(
    r"turn|waiting|(aim|last_attack|proposals\.\d+)\.target|incoming_attacks\.\d+\.(attacker|next_attackers)"
)


def format_value(value: Any) -> str:
    match value:
        case None | "" | [] | {} if not value:
            return "none"
        case bool():
            return "yes" if value else "no"
        case dict():
            return ", ".join(f"{key.replace('_', ' ')} {format_value(child)}" for key, child in value.items())
        case list():
            return "; ".join(map(format_value, value))
    return str(value)


def resolve_names(field: str, value: Any, viewer: LogViewer) -> Any:
    """Return `value` with character and member numbers replaced by the names that `viewer` can see."""
    match value:
        case int() if field == "player":
            return viewer.campaign.members.filter(number=value).values_list("name", flat=True).first()
        case int() if _CHARACTER_NUMBER_FIELD.fullmatch(field):
            return viewer.get_character_name(value)
        case {"character": number} if field == "order":
            return viewer.get_character_name(number) + (f" ({value['score']})" if "score" in value else "")
        case dict():
            return {key: resolve_names(f"{field}.{key}", child, viewer) for key, child in value.items()}
        case list():
            return [resolve_names(field, child, viewer) for child in value]
    return value
