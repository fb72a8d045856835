"""Streams the wiki as a vault, with the pages and pictures that one member may read."""

from collections.abc import Iterator
from itertools import batched, count
from pathlib import PurePosixPath

from django.utils.text import slugify

from campaigns.models import Member
from core.files import FileData
from core.zipfiles import ZipEntry, stream_zip
from journal.models import Picture, WikiPage
from journal.vault.documents import format_document, sanitize_file_name
from journal.vault.reader import EXPORT_COMMENT
from journal.wiki.pictures import get_embedded_picture_names
from journal.wiki.selectors import get_visible_pages, redact_content

PICTURE_DIRECTORY = "attachments"
PAGE_BATCH_SIZE = 50


def build_vault(member: Member) -> FileData[Iterator[bytes]]:
    name = f"{slugify(member.campaign.name, allow_unicode=True) or 'campaign'}-wiki.zip"
    return FileData(name=name, content_type="application/zip", content=stream_zip(_iter_files(member), EXPORT_COMMENT))


def _iter_files(member: Member) -> Iterator[ZipEntry]:
    """Loads rows in batches, so that no cursor stays open while a slow client reads the response."""
    pages = get_visible_pages(member).order_by("created_at", "pk")
    used_paths = set[str]()
    picture_names = set[str]()
    for page_ids in batched(pages.values_list("pk", flat=True), PAGE_BATCH_SIZE, strict=False):
        for page in pages.filter(pk__in=page_ids):
            redact_content(member, page)
            path = _allocate_path(page, used_paths)
            picture_names |= get_embedded_picture_names(page.text) | get_embedded_picture_names(page.secret_text)
            yield ZipEntry(str(path), [format_document(page, path).encode()])
    pictures = Picture.objects.filter(campaign=member.campaign_id)
    for name in sorted(picture_names & set(pictures.values_list("name", flat=True))):
        for image in pictures.filter(name=name).values_list("image", flat=True):
            yield ZipEntry(f"{PICTURE_DIRECTORY}/{name}", [bytes(image)])


def _allocate_path(page: WikiPage, used_paths: set[str]) -> PurePosixPath:
    """Return a path that is not in `used_paths` on a case-insensitive file system, and add it to them."""
    directory = PurePosixPath(*(sanitize_file_name(segment) for segment in page.directory.split("/") if segment))
    stem = sanitize_file_name(page.title)
    paths = (directory / (f"{stem} {number}.md" if number > 1 else f"{stem}.md") for number in count(1))
    path = next(path for path in paths if str(path).casefold() not in used_paths)
    used_paths.add(str(path).casefold())
    return path
