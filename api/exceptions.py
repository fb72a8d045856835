"""Converts every exception to the same JSON error body."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from api.serializers.base import ErrorSchema
from core.exceptions import ApplicationError, PayloadTooLargeError, RateLimitError


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RequestDataTooBig):
        error = PayloadTooLargeError(
            f"The request body is too large; the maximum is {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."
        )
    if isinstance(error, ApplicationError):
        return Response(ErrorSchema(code=error.code, detail=error.detail, fields=error.fields), error.status)
    if response := exception_handler(error, context):
        code, detail = _get_custom_error(error, context["view"]) or (
            response.data["detail"].code,
            response.data["detail"],
        )
        response.data = ErrorSchema(code=code, detail=detail, fields={})
    return response


def _get_custom_error(error: Exception, view: Any) -> tuple[str, str] | None:
    """Return the code and detail that replace DRF's for `error`, or None to keep DRF's."""
    match error:
        case exceptions.NotAuthenticated():
            return "not_authenticated", "Authentication is required. Send `Authorization: Bearer TOKEN`, or log in."
        case exceptions.MethodNotAllowed():
            allowed = ", ".join(view.allowed_methods)
            return "method_not_allowed", f"The method {view.request.method} is not allowed. This URL accepts {allowed}."
        case exceptions.UnsupportedMediaType():
            return "unsupported_media_type", f"The Content-Type must be {view.parser_classes[0].media_type}."
        case exceptions.Throttled():
            limit = settings.BRINK_RATE_LIMIT
            return (
                RateLimitError.code,
                f"An account can make {limit:,} requests a minute. Retry after Retry-After seconds.",
            )
        case _:
            return None


@login_not_required
@csrf_exempt
def handle_unknown_path(request: HttpRequest) -> JsonResponse:
    hint = "Endpoints are listed at /api/v1/docs/." if request.path.endswith("/") else "Every path ends with a slash."
    error = ErrorSchema(code="not_found", detail=f"No API endpoint matches this path. {hint}", fields={})
    return JsonResponse(error.model_dump(), status=404)
