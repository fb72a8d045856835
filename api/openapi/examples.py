"""The registry of OpenAPI examples. A game's app adds its own examples when it loads."""

from typing import Any

from core.schemas import Json

EXAMPLE_CHARACTER_ID = "mrc73q25j5dv"

EXAMPLES: dict[str, Json] = {
    "CampaignUpdate": {"players_type_dice": True},
    "RollExpression": {"expression": "3d6+2", "label": "Loot"},
    "Say": {"text": "I draw my daiklave."},
    "InviteCreate": {"role": "player"},
}
"""Keyed by component name, without the suffix `Request`. Any other request gets a minimal example."""


def add_examples(examples: dict[str, Json]) -> None:
    EXAMPLES.update(examples)


def build_minimal_example(schema: Json, definitions: dict[str, Json], name: str = "") -> Any:
    """Build a value with only the fields that `schema` requires. A string field's value is its `name`."""
    match schema:
        case {"$ref": reference}:
            return build_minimal_example(definitions[reference.rpartition("/")[2]], definitions, name)
        case {"anyOf": [first, *_]}:
            return build_minimal_example(first, definitions, name)
        case {"enum": [first, *_]} | {"const": first}:
            return first
        case {"type": "object"}:
            return {
                key: build_minimal_example(schema["properties"][key], definitions, key)
                for key in schema.get("required", ())
            }
        case {"type": "array"}:
            return [build_minimal_example(schema["items"], definitions, name)]
        case {"type": "integer"}:
            return min(max(schema.get("minimum", 1), 1), schema.get("maximum", 2**31))
        case {"type": "boolean"}:
            return True
        case {"format": "character-id"}:
            return EXAMPLE_CHARACTER_ID
        case _:
            return name
