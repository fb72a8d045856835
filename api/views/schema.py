"""The OpenAPI document and Swagger UI. Neither requires authentication."""

from functools import cache
from threading import Lock

from django.http import HttpResponse
from django.shortcuts import render
from drf_spectacular.generators import SchemaGenerator
from rest_framework.request import Request
from rest_framework.response import Response

from api.views.base import BaseAPIView
from core.schemas import Json

_generation_lock = Lock()


@cache
def get_openapi_document() -> Json:
    schema: Json = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return schema


class PublicAPIView(BaseAPIView):
    schema = None
    authentication_classes = permission_classes = throttle_classes = ()


class OpenAPIDocumentView(PublicAPIView):
    def get(self, request: Request) -> Response:
        with _generation_lock:
            return Response(get_openapi_document())


class SwaggerUIView(PublicAPIView):
    def get(self, request: Request) -> HttpResponse:
        return render(request._request, "api/docs.html")
