"""Views for the wiki's pictures, and its import and export as a zip of Markdown files."""

from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_http_methods

from campaigns.permissions import get_member_or_404
from characters.visibility import get_viewer_or_404
from core.exceptions import InvalidInputError
from core.http import build_cacheable_response, build_streaming_attachment_response
from core.request_policy import accepts_upload, runs_in_bulk_pool
from journal.vault.exporter import build_vault
from journal.vault.importer import import_vault
from journal.vault.reader import MAX_VAULT_BYTES
from journal.wiki import pictures
from pages.shortcuts import render_campaign_page

PICTURES_PER_PAGE = 24


@accepts_upload()
@require_http_methods(["GET", "POST"])
def picture_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """A POST uploads a picture, and returns the Markdown that embeds it."""
    viewer = get_viewer_or_404(request, campaign_id)
    if request.method == "POST":
        file = _get_uploaded_file(request)
        return JsonResponse({"markdown": pictures.upload_picture(viewer.member, file, file.name or "").markdown})
    paginator = Paginator(pictures.get_managed_pictures(viewer.member), PICTURES_PER_PAGE)
    page_obj = paginator.get_page(request.GET.get("page"))
    return render_campaign_page(request, viewer, "wiki/picture_list.html", page_obj=page_obj)


@require_http_methods(["GET", "HEAD", "POST"])
def picture_detail(request: HttpRequest, campaign_id: str, picture_name: str) -> HttpResponse:
    """A POST deletes the picture."""
    viewer = get_viewer_or_404(request, campaign_id)
    if request.method == "POST":
        pictures.delete_picture(viewer.member, picture_name)
        return redirect("wiki-pictures", campaign_id)
    return build_cacheable_response(request, pictures.get_picture_file(viewer, picture_name))


@accepts_upload(MAX_VAULT_BYTES)
@require_http_methods(["GET", "POST"])
def vault_import(request: HttpRequest, campaign_id: str) -> HttpResponse:
    viewer = get_viewer_or_404(request, campaign_id)
    viewer.member.check_game_master()
    if request.method == "GET":
        return render_campaign_page(request, viewer, "wiki/import.html", max_bytes=MAX_VAULT_BYTES)
    result = import_vault(viewer.member, _get_uploaded_file(request))
    return render_campaign_page(request, viewer, "wiki/import.html#result", result=result)


@runs_in_bulk_pool
@require_GET
def vault_export(request: HttpRequest, campaign_id: str) -> StreamingHttpResponse:
    return build_streaming_attachment_response(build_vault(get_member_or_404(request, campaign_id)))


def _get_uploaded_file(request: HttpRequest) -> UploadedFile:
    if "file" not in request.FILES:
        raise InvalidInputError.for_field("file", "Choose a file.")
    return request.FILES.getlist("file")[0]
