from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched
from typing import ClassVar

from django.db.models import Model, QuerySet

from archives.reader import ArchiveReader
from archives.snapshot import CampaignSnapshot
from campaigns.models import Campaign
from core.exceptions import InvalidInputError
from core.schemas import Schema
from core.zipfiles import ZipEntry

ROW_BATCH_SIZE = 25


@dataclass
class ImportContext:
    """The new campaign, and the new ids of what has been stored. Its members are stored last."""

    campaign: Campaign
    member_numbers: set[int]
    character_ids: dict[int, str]
    """By character number."""
    page_ids: dict[str, str] = field(default_factory=dict)
    """By the wiki page's id in the archive."""

    def get_character_id(self, number: int) -> str:
        if number not in self.character_ids:
            raise InvalidInputError(f"The export refers to character {number}, which it does not have.")
        return self.character_ids[number]

    def get_page_id(self, archived_id: str) -> str:
        if archived_id not in self.page_ids:
            raise InvalidInputError(f"The export refers to wiki page {archived_id}, which it does not have.")
        return self.page_ids[archived_id]


class Section[Record: Schema](ABC):
    """One JSON Lines file. An archive from before the section existed lacks the file, and imports with no records."""

    file_name: ClassVar[str]
    schema: type[Record]
    batch_size: ClassVar[int] = 50
    """The number of records that one transaction stores."""

    @abstractmethod
    def export_records(self, snapshot: CampaignSnapshot) -> Iterable[Record]: ...

    @abstractmethod
    def store_records(self, context: ImportContext, records: Sequence[Record]) -> None:
        """Store one batch. An `IntegrityError` is reported as a duplicate record."""

    def export_attachments(self, snapshot: CampaignSnapshot) -> Iterable[ZipEntry]:
        """Return any other files that the records refer to."""
        return ()

    def read_records(self, reader: ArchiveReader) -> Iterator[Record]:
        """Validate and yield the records, without database access."""
        return reader.iter_optional_records(self.file_name, self.schema)


def iter_in_batches[Row: Model](rows: QuerySet[Row], batch_size: int = ROW_BATCH_SIZE) -> Iterator[Row]:
    """Load `rows` in batches, so that no cursor stays open while a slow client reads the response."""
    for keys in batched(rows.values_list("pk", flat=True), batch_size, strict=False):
        yield from rows.filter(pk__in=keys)


def build_record[Record: Schema](schema: type[Record], row: Model, **fields: object) -> Record:
    """Copy each field of `schema` from `fields`, or else from the attribute of `row`."""
    return schema.model_validate(
        {name: fields[name] if name in fields else getattr(row, name) for name in schema.model_fields}
    )
