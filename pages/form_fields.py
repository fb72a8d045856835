"""Form fields derived from an action's input schema, so that bounds, choices and hints are declared once."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from core.schemas import Json, Schema, humanize_key
from rules.engine.actions import ActionInput


@dataclass(frozen=True)
class FormField:
    name: str
    kind: str
    """number, text, checkbox, select, character or characters."""
    label: str
    hint: str
    required: bool
    default: Any
    schema: Json

    @property
    def choices(self) -> list[tuple[Any, str]]:
        return [(value, humanize_key(str(value))) for value in self.schema["enum"]]


@cache
def get_form_fields(model: type[Schema]) -> dict[str, FormField]:
    """Return a FormField, by name, for each field of `model` that a single form control can represent."""
    root_schema = model.model_json_schema()
    fields = {}
    for name, property_schema in root_schema["properties"].items():
        schema = _resolve_schema(property_schema, root_schema)
        if kind := _get_field_kind(schema):
            hint = model.model_fields[name].description or ""
            required = name in root_schema.get("required", ())
            fields[name] = FormField(
                name, kind, humanize_key(name), hint, required, property_schema.get("default"), schema
            )
    return fields


def get_action_specific_fields(model: type[Schema]) -> list[FormField]:
    """Return the form fields of `model`, without those that every action has."""
    return [field for name, field in get_form_fields(model).items() if name not in ActionInput.model_fields]


def _resolve_schema(schema: Json, root_schema: Json) -> Json:
    """Return `schema` without its null alternative, and with each `$ref` resolved in `root_schema`."""
    schema = schema.get("anyOf", [schema])[0]
    return (
        _resolve_schema(root_schema["$defs"][schema["$ref"].rpartition("/")[2]], root_schema)
        if "$ref" in schema
        else schema
    )


def _get_field_kind(schema: Json) -> str | None:
    if "enum" in schema:
        return "select"
    if schema.get("format") == "character-id":
        return "character"
    if schema.get("items", {}).get("format") == "character-id":
        return "characters"
    return {"integer": "number", "string": "text", "boolean": "checkbox"}.get(schema.get("type", ""))
