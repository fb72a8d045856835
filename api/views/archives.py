"""Export and import of a campaign archive."""

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from api.authentication import require_unrestricted_token
from api.serializers.base import UPLOAD_SCHEMA
from api.views.base import BaseAPIView
from api.views.campaigns import CampaignSchema, serialize_campaign
from archives.exporter import build_campaign_archive
from archives.importer import import_campaign
from archives.reader import MAX_ARCHIVE_BYTES
from campaigns.permissions import get_game_master_or_403, get_member_or_404
from core.http import build_streaming_attachment_response
from core.request_policy import accepts_upload, runs_in_bulk_pool


@extend_schema(tags=["Campaigns"])
@runs_in_bulk_pool
class CampaignExportView(BaseAPIView):
    @extend_schema(
        operation_id="export_campaign",
        summary="Export a campaign",
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, campaign_id: str) -> StreamingHttpResponse:
        """The whole campaign as one zip, secrets included, for a game master."""
        return build_streaming_attachment_response(build_campaign_archive(get_game_master_or_403(request, campaign_id)))


@extend_schema(tags=["Campaigns"])
@accepts_upload(MAX_ARCHIVE_BYTES)
class CampaignImportView(BaseAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="import_campaign",
        summary="Import a campaign",
        request={"multipart/form-data": UPLOAD_SCHEMA},
        responses={201: CampaignSchema},
    )
    def post(self, request: Request) -> Response:
        """You become its game master. Other members need invites. An invalid archive imports nothing."""
        require_unrestricted_token(request, "import a campaign")
        campaign_id = import_campaign(self.user, self.get_uploaded_file(), self.idempotency_key)
        return Response(serialize_campaign(get_member_or_404(request, campaign_id)), 201)
