"""The wiki in an archive: pictures, pages, their earlier versions, and the former names that links still use."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Annotated, Self

from django.db.models import F
from pydantic import AwareDatetime, Field, PrivateAttr, StringConstraints, model_validator

from archives.reader import ArchiveReader
from archives.schemas import Number
from archives.sections.base import ImportContext, Section, build_record, iter_in_batches
from archives.snapshot import CampaignSnapshot
from core.exceptions import InvalidInputError
from core.images import MAX_IMAGE_BYTES, normalize_exported_image
from core.schemas import Schema
from core.zipfiles import ZipEntry
from journal.index.text import MAX_NAME_LENGTH
from journal.models import Alias, Audience, Picture, WikiPage, WikiReader, WikiRevision
from journal.wiki.pictures import PICTURE_SIDE_PIXELS, build_picture, check_picture_limits
from journal.wiki.revisions import insert_pages
from journal.wiki.schemas import MemberNumbers, PageContent, PictureName
from journal.wiki.services import check_page_limit

PageId = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]{1,12}$")]
Timestamp = Annotated[AwareDatetime, Field(gt=datetime(2, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))]


class ArchivedPicture(Schema):
    name: PictureName
    owner: Number | None
    _image: bytes = PrivateAttr(b"")


class PictureSection(Section[ArchivedPicture]):
    file_name = "pictures.jsonl"
    schema = ArchivedPicture
    batch_size = 1

    def export_records(self, snapshot: CampaignSnapshot) -> Iterator[ArchivedPicture]:
        pictures = snapshot.campaign.pictures.defer("image").order_by("pk")
        return (build_record(ArchivedPicture, picture) for picture in pictures)

    def export_attachments(self, snapshot: CampaignSnapshot) -> Iterator[ZipEntry]:
        for picture in iter_in_batches(Picture.objects.filter(campaign=snapshot.campaign), batch_size=5):
            yield ZipEntry(_get_picture_path(picture.name), [bytes(picture.image)])

    def read_records(self, reader: ArchiveReader) -> Iterator[ArchivedPicture]:
        for record in super().read_records(reader):
            # A picture that was deleted during the export has a record and no file.
            if content := reader.read_optional_file(_get_picture_path(record.name), MAX_IMAGE_BYTES):
                record._image = normalize_exported_image(content, PICTURE_SIDE_PIXELS)
                yield record

    def store_records(self, context: ImportContext, records: Sequence[ArchivedPicture]) -> None:
        for record in records:
            picture = build_picture(context.campaign.pk, record.name, record._image)
            picture.owner = record.owner if record.owner in context.member_numbers else None
            check_picture_limits(context.campaign.pk, 1, picture.size)
            picture.save()


class _ArchivedVersion(PageContent):
    version: Number
    updated_at: Timestamp
    updated_by: Number


class ArchivedPage(_ArchivedVersion):
    id: PageId
    created_at: Timestamp
    audience: Audience
    readers: MemberNumbers
    owner: Number | None
    players_can_edit: bool
    shared_version: Number
    character: Number | None


class PageSection(Section[ArchivedPage]):
    file_name = "wiki.jsonl"
    schema = ArchivedPage

    def export_records(self, snapshot: CampaignSnapshot) -> Iterator[ArchivedPage]:
        pages = WikiPage.objects.filter(campaign=snapshot.campaign).order_by("created_at", "pk")
        for page in iter_in_batches(pages.prefetch_related("readers")):
            if page.pk in snapshot.wiki_page_versions:
                readers = sorted(reader.member for reader in page.readers.all())
                character = snapshot.character_numbers.get(page.character_id or "")
                yield build_record(ArchivedPage, page, readers=readers, character=character)

    def store_records(self, context: ImportContext, records: Sequence[ArchivedPage]) -> None:
        check_page_limit(context.campaign.pk, len(records))
        pages = []
        readers = []
        for record in records:
            page = WikiPage(
                campaign=context.campaign,
                character_id=context.get_character_id(record.character) if record.character else None,
                owner=record.owner if record.owner in context.member_numbers else None,
                **record.model_dump(exclude={"id", "readers", "character", "owner"}),
            )
            context.page_ids[record.id] = page.pk
            pages.append(page)
            readers += [WikiReader(page=page, member=number) for number in context.member_numbers & {*record.readers}]
        insert_pages(pages)
        WikiReader.objects.bulk_create(readers)


class ArchivedRevision(_ArchivedVersion):
    page_id: PageId
    is_secret: bool


class RevisionSection(Section[ArchivedRevision]):
    """The versions before each page's current one."""

    file_name = "wiki-revisions.jsonl"
    schema = ArchivedRevision

    def export_records(self, snapshot: CampaignSnapshot) -> Iterator[ArchivedRevision]:
        revisions = WikiRevision.objects.filter(page__campaign=snapshot.campaign, version__lt=F("page__version"))
        for revision in iter_in_batches(revisions.order_by("page", "version")):
            if revision.version < snapshot.wiki_page_versions.get(revision.page_id, 0):
                yield build_record(ArchivedRevision, revision)

    def store_records(self, context: ImportContext, records: Sequence[ArchivedRevision]) -> None:
        revisions = WikiRevision.objects.bulk_create(
            WikiRevision(**record.model_dump() | {"page_id": context.get_page_id(record.page_id)}) for record in records
        )
        # The next edit of the page would collide with such a revision.
        stored = WikiRevision.objects.filter(pk__in=[revision.pk for revision in revisions])
        if stored.filter(version__gt=F("page__version")).exists():
            raise InvalidInputError(f"{self.file_name} has a version that is later than its page.")


class ArchivedFormerName(Schema):
    name: Annotated[str, StringConstraints(max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00]*$")]
    page_id: PageId | None
    character: Number | None
    is_secret: bool

    @model_validator(mode="after")
    def _check_target(self) -> Self:
        if (self.page_id is None) == (self.character is None):
            raise ValueError("A former name needs either a page or a character.")
        return self


class FormerNameSection(Section[ArchivedFormerName]):
    file_name = "former-names.jsonl"
    schema = ArchivedFormerName

    def export_records(self, snapshot: CampaignSnapshot) -> Iterator[ArchivedFormerName]:
        for alias in Alias.objects.filter(campaign=snapshot.campaign, is_former=True).order_by("pk"):
            character = snapshot.character_numbers.get(alias.character_id or "")
            if character or alias.page_id in snapshot.wiki_page_versions:
                yield build_record(ArchivedFormerName, alias, character=character)

    def store_records(self, context: ImportContext, records: Sequence[ArchivedFormerName]) -> None:
        Alias.objects.bulk_create(
            Alias(
                campaign=context.campaign,
                name=record.name,
                page_id=context.get_page_id(record.page_id) if record.page_id else None,
                character_id=context.get_character_id(record.character) if record.character else None,
                is_former=True,
                is_secret=record.is_secret,
            )
            for record in records
        )


def _get_picture_path(name: str) -> str:
    return f"pictures/{name}"
