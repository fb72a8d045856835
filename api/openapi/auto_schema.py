"""Adds what all operations share: token authentication, error responses and the Idempotency-Key header."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter

from api.openapi import extensions  # noqa: F401  The import registers the extension.
from api.openapi.hooks import get_action_input_model
from api.serializers.base import ErrorSchema
from core.schemas import Json

ERROR_DESCRIPTIONS = {
    "400": "Invalid input.",
    "401": "The token or session is missing or invalid.",
    "403": "Your role or your token's scope does not allow this.",
    "404": "The resource does not exist, or you may not see it.",
    "409": "The request conflicts with the rules or the current state.",
    "429": "Too many requests. Wait for Retry-After seconds.",
    "503": "The database is busy or unavailable. Retry the request.",
}
BODY_ERROR_DESCRIPTIONS = {"413": "The request body is too large.", "415": "Unsupported Content-Type."}
IDEMPOTENCY_KEY_HEADER = OpenApiParameter(
    "Idempotency-Key",
    {"type": "string", "maxLength": 255},
    "header",
    description="A retry with the same key returns the first result. The same key with another body is a 409.",
)


class BearerTokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "api.authentication.BearerTokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> Json:
        return {"type": "http", "scheme": "bearer", "description": "From your account page, or `brink token NAME`."}


class BrinkAutoSchema(AutoSchema):
    view: Any

    def get_operation(self, *args: Any, **kwargs: Any) -> Json | None:
        if operation := super().get_operation(*args, **kwargs):
            errors = (
                ERROR_DESCRIPTIONS | BODY_ERROR_DESCRIPTIONS
                if self.method in {"POST", "PUT", "PATCH"}
                else ERROR_DESCRIPTIONS
            )
            operation["responses"] |= {
                status: self._register_error_response(status, description) for status, description in errors.items()
            }
        return operation

    def get_override_parameters(self) -> list[Any]:
        return [IDEMPOTENCY_KEY_HEADER] if self.method == "POST" else []

    def get_request_serializer(self) -> Any:
        return get_action_input_model(self.view.action_name) if self.view.action_name else None

    def _register_error_response(self, status: str, description: str) -> Json:
        content = {"application/json": {"schema": self.resolve_serializer(ErrorSchema, "response").ref}}  # type: ignore[arg-type]
        response = {"description": description, "content": content}
        component = ResolvedComponent(f"Error{status}", ResolvedComponent.RESPONSE, response, ErrorSchema)  # type: ignore[no-untyped-call]
        self.registry.register_on_missing(component)
        return component.ref
