from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import UPLOAD_SCHEMA
from api.views.base import BaseAPIView
from characters.selectors import get_portrait_file
from characters.services.portraits import remove_portrait, set_portrait
from characters.visibility import get_viewer_and_character_or_404
from core.http import build_cacheable_response
from core.images import IMAGE_CONTENT_TYPE
from core.request_policy import accepts_upload


@extend_schema(tags=["Portraits"])
@accepts_upload()
class PortraitView(BaseAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="get_portrait",
        summary="Get a portrait",
        responses={(200, IMAGE_CONTENT_TYPE): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, character_id: str) -> HttpResponse:
        return build_cacheable_response(
            request, get_portrait_file(get_viewer_and_character_or_404(request, character_id)[1])
        )

    @extend_schema(
        operation_id="set_portrait",
        summary="Set a portrait",
        request={"multipart/form-data": UPLOAD_SCHEMA},
        responses={204: None},
    )
    def post(self, request: Request, character_id: str) -> Response:
        """From a JPEG, PNG, WebP, GIF, AVIF or HEIC image. It is scaled down and its metadata is removed."""
        set_portrait(*get_viewer_and_character_or_404(request, character_id), self.get_uploaded_file())
        return Response(status=204)

    @extend_schema(operation_id="delete_portrait", summary="Remove a portrait", responses={204: None})
    def delete(self, request: Request, character_id: str) -> Response:
        remove_portrait(*get_viewer_and_character_or_404(request, character_id))
        return Response(status=204)
