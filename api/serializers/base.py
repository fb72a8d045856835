"""The base class of response schemas, and the schemas that all resources share."""

from typing import Self

from pydantic import BaseModel, ConfigDict

from api.serializers.components import component


class ResponseSchema(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, json_schema_serialization_defaults_required=True)

    @classmethod
    def from_object(cls, instance: object) -> Self:
        """Build the schema from `instance`, which has an attribute for each field."""
        return cls.model_validate(instance, from_attributes=True)


@component("Error")
class ErrorSchema(ResponseSchema):
    """An error response. The request has changed nothing."""

    code: str
    """Machine-readable: `bad_input`, `faces_needed`, `forbidden`, `not_found`, `conflict`, `rule_off` and others."""
    detail: str
    """A human-readable message."""
    fields: dict[str, list[str]]
    """Error messages for each invalid field, keyed by its dotted path."""


class Page[T](ResponseSchema):
    next: str | None
    """The URL of the next page, or null on the last page."""
    results: list[T]


UPLOAD_SCHEMA = {"type": "object", "properties": {"file": {"type": "string", "format": "binary"}}, "required": ["file"]}
"""The OpenAPI schema of the body that `BaseAPIView.get_uploaded_file` reads."""
