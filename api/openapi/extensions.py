"""Converts pydantic models to OpenAPI components.

drf-spectacular's own extension names components after Python classes, and describes input in serialization mode.
"""

from copy import deepcopy
from functools import cache
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ComponentIdentity, ResolvedComponent
from drf_spectacular.utils import Direction
from pydantic import BaseModel
from pydantic.json_schema import CoreModeRef, DefsRef, GenerateJsonSchema

from api.openapi.examples import EXAMPLES, build_minimal_example
from api.serializers.base import Page
from api.serializers.components import COMPONENT_NAMES
from core.schemas import Json
from rules.registry import GAMES


class PydanticModelExtension(OpenApiSerializerExtension):
    target_class = "pydantic.BaseModel"
    match_subclasses = True
    priority = 1
    target: Any

    def get_name(self, auto_schema: AutoSchema, direction: Direction) -> str:
        return _get_component_name(self.target)

    def get_identity(self, auto_schema: AutoSchema, direction: Direction) -> ComponentIdentity:
        return _get_identity(_generate_schema(self.target, direction)[0])

    def map_serializer(self, auto_schema: AutoSchema, direction: Direction) -> Json:
        schema, definitions = deepcopy(_generate_schema(self.target, direction))
        # Only campaign schemas allow extra fields: the game's options, which are top-level fields in the JSON.
        for game in GAMES.values() if self.target.model_config.get("extra") == "allow" else ():
            options, option_definitions = deepcopy(_generate_schema(game.options, direction))  # type: ignore[arg-type]
            definitions |= option_definitions
            for name, option in options["properties"].items():
                option.pop("default", None)
                schema["properties"][name] = option | {"description": f"{game.title}. {option.get('description', '')}"}
        for name, definition in definitions.items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, definition, _get_identity(definition))  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
        if example := EXAMPLES.get(COMPONENT_NAMES.get(self.target, "")):
            return schema | {"examples": [example]}
        return schema | {"examples": [build_minimal_example(schema, definitions)]} if direction == "request" else schema


class _JSONSchemaGenerator(GenerateJsonSchema):
    def get_defs_ref(self, core_mode_ref: CoreModeRef) -> DefsRef:
        reference, mode = core_mode_ref
        unique = super().get_defs_ref(core_mode_ref)
        # Pydantic ends a type's reference with the type's id, and uses the first choice of name that is unique.
        suffix = "Request" if mode == "validation" else ""
        names = [
            DefsRef(name + suffix) for type_, name in COMPONENT_NAMES.items() if reference.endswith(f":{id(type_)}")
        ]
        self._prioritized_defsref_choices[unique] = [*names, unique]
        return unique

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


@cache
def _generate_schema(model: type[BaseModel], direction: Direction) -> tuple[Json, dict[str, Json]]:
    """Return the JSON schema of `model`, and the named definitions that it references."""
    schema = model.model_json_schema(
        ref_template="#/components/schemas/{model}",
        schema_generator=_JSONSchemaGenerator,
        mode="validation" if direction == "request" else "serialization",
    )
    definitions = schema.pop("$defs", {})
    for node in (schema, *definitions.values()):
        node.pop("title", None)
    names = set(COMPONENT_NAMES.values())
    unnamed = {name: definitions.pop(name) for name in list(definitions) if name.removesuffix("Request") not in names}
    return _inline_references(schema, unnamed), _inline_references(definitions, unnamed)


def _inline_references(node: Any, definitions: dict[str, Json]) -> Any:
    """Replace each `$ref` to one of `definitions` with a copy. A recursive type therefore needs a component name."""
    if isinstance(node, list):
        return [_inline_references(item, definitions) for item in node]
    if not isinstance(node, dict):
        return node
    if (name := node.get("$ref", "").rpartition("/")[2]) in definitions:
        node = definitions[name] | {key: value for key, value in node.items() if key != "$ref"}
        if "$ref" in definitions[name]:
            return _inline_references(node, definitions)
    return {key: _inline_references(value, definitions) for key, value in node.items()}


def _get_identity(schema: Json) -> ComponentIdentity:
    """Identify a component by its content, so that a duplicate name is reported only if the schemas differ."""
    return ComponentIdentity(schema)  # type: ignore[no-untyped-call]


def _get_component_name(model: type[BaseModel]) -> str:
    """Return the registered name of `model`. A page is named after its item type, as in `EntryPage`."""
    if model in COMPONENT_NAMES:
        return COMPONENT_NAMES[model]
    generic = model.__pydantic_generic_metadata__
    if generic["origin"] is Page:
        return f"{_get_component_name(generic['args'][0])}Page"
    raise ImproperlyConfigured(f"{model.__qualname__} has no OpenAPI component name. Call register_component().")
