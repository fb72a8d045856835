"""The wiki's pictures, and its import and export as a zip of Markdown files."""

from django.http import HttpResponse, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import UPLOAD_SCHEMA, Page, ResponseSchema
from api.serializers.components import component
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import PageQuery, paginate_rows
from api.views.wiki import PageSummarySchema, serialize_page_summary
from campaigns.permissions import get_game_master_or_403, get_member_or_404
from characters.visibility import get_viewer_or_404
from core.http import build_cacheable_response, build_streaming_attachment_response
from core.images import IMAGE_CONTENT_TYPE
from core.request_policy import accepts_upload, runs_in_bulk_pool
from journal.vault.exporter import build_vault
from journal.vault.importer import import_vault
from journal.vault.reader import MAX_VAULT_BYTES
from journal.wiki import pictures


@component("Picture")
class PictureSchema(ResponseSchema):
    name: str
    markdown: str
    """Embeds the picture in a text. Whoever may read that text may see the picture."""
    size: int
    """In bytes."""


@accepts_upload()
@extend_schema(tags=["Wiki"])
class PictureListView(BaseAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="list_pictures",
        summary="List pictures",
        parameters=to_query_parameters(PageQuery),
        responses=Page[PictureSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """Newest first. A player gets only their own."""
        managed_pictures = pictures.get_managed_pictures(get_member_or_404(request, campaign_id))
        return paginate_rows(self, managed_pictures, PictureSchema.from_object, key="name")

    @extend_schema(
        operation_id="upload_picture",
        summary="Upload a picture",
        request={"multipart/form-data": UPLOAD_SCHEMA},
        responses={201: PictureSchema},
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        """It is scaled down and its metadata is removed. Uploading it again returns the same picture."""
        member = get_member_or_404(request, campaign_id)
        file = self.get_uploaded_file()
        return Response(PictureSchema.from_object(pictures.upload_picture(member, file, file.name or "")), 201)


@extend_schema(tags=["Wiki"])
class PictureDetailView(BaseAPIView):
    @extend_schema(
        operation_id="get_picture", summary="Get a picture", responses={(200, IMAGE_CONTENT_TYPE): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, campaign_id: str, picture_name: str) -> HttpResponse:
        viewer = get_viewer_or_404(request, campaign_id)
        return build_cacheable_response(request, pictures.get_picture_file(viewer, picture_name))

    @extend_schema(operation_id="delete_picture", summary="Delete a picture", responses={204: None})
    def delete(self, request: Request, campaign_id: str, picture_name: str) -> Response:
        pictures.delete_picture(get_member_or_404(request, campaign_id), picture_name)
        return Response(status=204)


@component("WikiImportResult")
class WikiImportResultSchema(ResponseSchema):
    pages: list[PageSummarySchema]
    not_imported: list[str]
    """A warning for each file that was skipped. Hidden files are skipped without one."""


@accepts_upload(MAX_VAULT_BYTES)
@extend_schema(tags=["Wiki"])
class WikiImportView(BaseAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="import_wiki",
        summary="Import wiki pages",
        request={"multipart/form-data": UPLOAD_SCHEMA},
        responses={201: WikiImportResultSchema},
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        """From a zip of Markdown files and pictures, such as an Obsidian vault. The pages start as the game master's.

        A page that already exists is skipped. An invalid page or picture fails the request, and nothing is imported.
        """
        result = import_vault(get_game_master_or_403(request, campaign_id), self.get_uploaded_file())
        pages = list(map(serialize_page_summary, result.pages))
        return Response(WikiImportResultSchema(pages=pages, not_imported=result.not_imported), 201)


@runs_in_bulk_pool
@extend_schema(tags=["Wiki"])
class WikiExportView(BaseAPIView):
    @extend_schema(
        operation_id="export_wiki", summary="Export the wiki", responses={(200, "application/zip"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, campaign_id: str) -> StreamingHttpResponse:
        """A zip of the pages and pictures that you may read, which Obsidian opens as a vault."""
        return build_streaming_attachment_response(build_vault(get_member_or_404(request, campaign_id)))
