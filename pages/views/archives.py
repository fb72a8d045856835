"""Views that export a campaign to an archive and import one."""

import json
from collections.abc import Iterator
from typing import IO, cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_http_methods

from accounts.models import User
from archives.exporter import build_campaign_archive, get_archive_name
from archives.importer import CampaignImporter
from archives.reader import MAX_ARCHIVE_BYTES
from audit.verification import format_head
from campaigns.permissions import get_game_master_or_403
from campaigns.services.campaigns import check_can_create_campaign
from characters.visibility import Viewer
from core.exceptions import ApplicationError, InvalidInputError
from core.http import build_streaming_attachment_response
from core.request_policy import accepts_upload, runs_in_bulk_pool
from core.schemas import Json
from pages.shortcuts import render_campaign_page


@require_GET
def campaign_export(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = Viewer(get_game_master_or_403(request, campaign_id))
    context = {"file_name": get_archive_name(viewer.campaign), "head": format_head(viewer.campaign)}
    return render_campaign_page(request, viewer, "archives/export.html", **context)


@require_GET
@runs_in_bulk_pool
def campaign_download(request: HttpRequest, campaign_id: str) -> StreamingHttpResponse:
    return build_streaming_attachment_response(build_campaign_archive(get_game_master_or_403(request, campaign_id)))


@require_http_methods(["GET", "POST"])
@accepts_upload(MAX_ARCHIVE_BYTES)
def campaign_import(request: HttpRequest) -> HttpResponseBase:
    user = cast("User", request.user)
    check_can_create_campaign(user)
    if request.method == "GET":
        return render(request, "archives/import.html")
    if "file" not in request.FILES:
        raise InvalidInputError.for_field("file", "Choose a file to import.")
    lines = (
        f"{json.dumps(progress)}\n" for progress in _stream_import_progress(user, request.FILES.getlist("file")[0])
    )
    return StreamingHttpResponse(lines, "application/x-ndjson", headers={"X-Accel-Buffering": "no"})


def _stream_import_progress(user: User, file: IO[bytes]) -> Iterator[Json]:
    try:
        importer = CampaignImporter(user, file)
        for imported_count in importer.run_steps():
            yield {"done": imported_count, "total": importer.entry_count}
        yield {"url": reverse("members", args=[importer.campaign_id])}
    except ApplicationError as error:
        yield {"detail": error.detail}
