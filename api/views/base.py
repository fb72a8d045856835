"""The base class of every REST view.

A view first calls a permission helper, such as `get_viewer_or_404`, which applies the token's restrictions. It
validates input with a `Schema`, returns a `ResponseSchema` in a `Response`, and raises `ApplicationError` on failure.
"""

import hashlib
from collections.abc import Callable
from typing import Any, cast

from django.core.files.uploadedfile import UploadedFile
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.models import User
from api.renderers import JSONRenderer
from core.exceptions import InvalidInputError
from core.schemas import Json, validate_input
from play.idempotency import IdempotencyKey, run_idempotently
from play.services.actions import acquire_write_lock


class BaseAPIView(APIView):
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    action_name = ""
    """The name of the action whose input schema describes this view's POST body in OpenAPI."""

    @property
    def user(self) -> User:
        return cast("User", self.request.user)

    @property
    def body(self) -> Json:
        """The parsed request body. An empty body is an empty object."""
        return dict(self.request.data.items())

    @property
    def query_params(self) -> dict[str, str]:
        """The query parameters except `as`. An empty value counts as absent, as in a form."""
        return {name: value for name, value in self.request.query_params.dict().items() if value and name != "as"}

    def validate_query[T: BaseModel](self, schema: type[T]) -> T:
        """Validate the query string. An unknown parameter is an error, or a misspelt filter would match everything."""
        return validate_input(schema, self.query_params)

    def get_patch_data(self, current: BaseModel, update_schema: type[BaseModel]) -> Json:
        """Return the PATCH body without the read-only fields that equal `current`, so a client can send back a GET."""
        read_only = current.model_dump(
            mode="json", include=type(current).model_fields.keys() - update_schema.model_fields.keys()
        )
        return {name: value for name, value in self.body.items() if (name, value) not in read_only.items()}

    def get_uploaded_file(self) -> UploadedFile:
        """Return the part named `file`. The view must set `parser_classes = [MultiPartParser]`."""
        if not isinstance(file := self.request.data.get("file"), UploadedFile):
            raise InvalidInputError.for_field(
                "file", "The body must be multipart/form-data, with the file in a part named `file`."
            )
        return file

    @property
    def idempotency_key(self) -> IdempotencyKey | None:
        if self.request.method != "POST" or "Idempotency-Key" not in self.request.headers:
            return None
        return IdempotencyKey.from_request(
            self.request, {name: _hash_if_file(value) for name, value in self.body.items()}
        )

    def create_idempotently(self, create: Callable[[], str]) -> str:
        """Call `create`, which returns the id of what it created. A repeated Idempotency-Key returns the first id."""
        idempotency_key = self.idempotency_key
        with acquire_write_lock():
            return run_idempotently(idempotency_key, create, self.kwargs.get("campaign_id", ""))

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[JSONRenderer, str]:
        # Ignore the Accept header: streams and downloads also report errors as JSON.
        return JSONRenderer(), JSONRenderer.media_type


def to_query_parameters(schema: type[BaseModel]) -> list[Any]:
    """Wrap `schema` for `extend_schema(parameters=...)`, which supports pydantic but is annotated for serializers."""
    return [schema]


def _hash_if_file(value: Any) -> Any:
    """Return an uploaded file's SHA-256, or any other `value` unchanged, to compare idempotent requests."""
    if not isinstance(value, UploadedFile):
        return value
    sha256 = hashlib.sha256()
    for chunk in value.chunks():
        sha256.update(chunk)
    value.seek(0)
    return sha256.hexdigest()
