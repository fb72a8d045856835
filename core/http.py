"""HTTP responses for files."""

from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header

from core.files import FileData


def build_attachment_response(file: FileData[bytes]) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, file.name)}
    return HttpResponse(file.content, file.content_type, headers=headers)


def build_streaming_attachment_response(file: FileData[Iterator[bytes]]) -> StreamingHttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(True, file.name),
        "Cache-Control": "private, no-store",
        "X-Accel-Buffering": "no",
    }
    return StreamingHttpResponse(file.content, file.content_type, headers=headers)


def build_cacheable_response(request: HttpRequest, file: FileData[bytes]) -> HttpResponse:
    """Serve `file` with an ETag, and as immutable if the query parameter `v` equals `file.digest`."""
    directives = "max-age=31536000, immutable" if request.GET.get("v") == file.digest else "no-cache"
    etag = f'"{file.digest}"'
    headers = {"ETag": etag, "Cache-Control": f"private, {directives}"}
    response = HttpResponse(file.content, file.content_type, headers=headers)
    return get_conditional_response(request, etag, response=response) or response
