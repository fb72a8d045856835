"""Stores a page's content together with its revision and aliases. The caller holds the campaign's lock."""

from typing import Any

from django.utils import timezone

from journal.index.services import index_records
from journal.index.text import normalize_name
from journal.models import Alias, WikiPage, WikiRevision
from journal.models.wiki import CONTENT_FIELDS

MAX_REVISIONS = 200


def insert_pages(pages: list[WikiPage]) -> None:
    """Insert new `pages` of one campaign, each with its current version as its only revision."""
    for page in pages:
        page.name = normalize_name(page.title)
    WikiPage.objects.bulk_create(pages)
    WikiRevision.objects.bulk_create(map(_build_revision, pages))
    _insert_aliases(pages)
    index_records(pages)


def save_content(page: WikiPage, content: dict[str, Any], member_number: int) -> None:
    """Save the fields in `content` as a new version of `page`, unless they are unchanged."""
    changes = {field: value for field, value in content.items() if getattr(page, field) != value}
    if not changes:
        return
    for field, value in changes.items():
        setattr(page, field, value)
    page.name = normalize_name(page.title)
    page.version += 1
    revision = _build_revision(page)
    revision.updated_at = timezone.now()
    revision.updated_by = member_number
    revision.is_secret = changes.keys() == {"secret_text"}
    revision.save()
    # Players see the page's time and author, which must not reveal an edit of the secret part.
    if not revision.is_secret:
        page.updated_at = revision.updated_at
        page.updated_by = member_number
    page.save()
    page.revisions.filter(version__lte=page.version - MAX_REVISIONS).delete()
    if "aliases" in changes:
        Alias.objects.filter(page=page, is_former=False).delete()
        _insert_aliases([page])


def _build_revision(page: WikiPage) -> WikiRevision:
    fields = (*CONTENT_FIELDS, "version", "updated_at", "updated_by")
    return WikiRevision(page=page, **{field: getattr(page, field) for field in fields})


def _insert_aliases(pages: list[WikiPage]) -> None:
    Alias.objects.bulk_create(
        Alias(campaign_id=page.campaign_id, page=page, name=normalize_name(alias))
        for page in pages
        for alias in page.aliases
    )
