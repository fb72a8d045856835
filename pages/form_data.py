"""Parse submitted form data into the JSON that the REST API takes for the same input."""

import re
from typing import Any

from django.http import QueryDict

from core.exceptions import InvalidInputError
from core.schemas import Json

MAX_NESTING_DEPTH = 8


def parse_form_data(form: QueryDict, *, keep_blanks: bool = False) -> Json:
    """Parse `form`: `sheet.virtues.valor` nests, `targets[]` is a list, `decisions[0].points` is in a list of objects.

    The last value of a repeated name wins. A blank value is omitted, or is None if `keep_blanks` is true.
    """
    data: Json = {}
    for name, values in form.lists():
        value: Any = [value for value in values if value] if name.endswith("[]") else values[-1] or None
        if name == "csrfmiddlewaretoken" or (value is None and not keep_blanks):
            continue
        *parents, leaf_key = re.split(r"\.|(?=\[\d+\])", name.removesuffix("[]"))
        parent = data
        for key in parents:
            parent = parent.setdefault(key, {})
            if not isinstance(parent, dict) or len(parents) > MAX_NESTING_DEPTH:
                raise InvalidInputError("The form's fields do not fit together.")
        parent[leaf_key] = value
    return {key: _convert_indexed_dicts(value) for key, value in data.items()}


def _convert_indexed_dicts(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    converted = {key: _convert_indexed_dicts(child) for key, child in value.items()}
    return list(converted.values()) if all(key.startswith("[") for key in converted) else converted
