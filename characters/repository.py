"""The database implementation of the `CharacterRepository` that actions use."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from django.db.models import Count, Func, IntegerField, Max, QuerySet, Sum
from pydantic_core import to_json

from campaigns.models import Campaign, generate_id
from characters.models import Character
from core.exceptions import ConflictError
from rules.engine import sheets
from rules.engine.context import CharacterRecord

MAX_CHARACTERS = 2_000

_IDENTITY_FIELDS = tuple(sheets.IdentityFields.model_fields)
# Upsert on these, not on the id: an id collision would then overwrite another campaign's character.
_UNIQUE_FIELDS = ("campaign", "number")


class SheetSizeChange(NamedTuple):
    """The bytes of a stored sheet. `before` is 0 for a new character."""

    name: str
    before: int
    after: int


class _ByteLength(Func):
    function = "OCTET_LENGTH"
    output_field = IntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        # SQLite has OCTET_LENGTH only since 3.43.
        return self.as_sql(compiler, connection, template="LENGTH(CAST(%(expressions)s AS BLOB))", **context)


def measure_characters(characters: QuerySet[Character]) -> tuple[int, int]:
    """Return the number of `characters` and the total bytes of their sheets."""
    totals = characters.aggregate(count=Count("*"), bytes=Sum(_ByteLength("stored_sheet"), default=0))
    return totals["count"], totals["bytes"]


class DatabaseCharacterRepository:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._last_number: int | None = None
        self._all_records: list[CharacterRecord] | None = None
        self._loaded_sheets: dict[int, str] = {}

    def get_by_ids(self, ids: Collection[str]) -> Iterable[CharacterRecord]:
        return self._load_records(pk__in=ids)

    def get_by_numbers(self, numbers: Collection[int]) -> Iterable[CharacterRecord]:
        return self._load_records(number__in=numbers)

    def get_all(self) -> Iterable[CharacterRecord]:
        # One action can go through all characters several times, and stores nothing until its rule has finished.
        if self._all_records is None:
            self._all_records = sorted(self._load_records(), key=lambda record: record.number)
        return self._all_records

    def allocate_identifiers(self) -> tuple[str, int]:
        if self._last_number is None:
            self._last_number = self._campaign.characters.aggregate(last=Max("number"))["last"] or 0
        if self._last_number >= MAX_CHARACTERS:
            raise ConflictError(f"A campaign can have at most {MAX_CHARACTERS:,} characters.")
        self._last_number += 1
        return generate_id(), self._last_number

    def build_rows(self, characters: Iterable[sheets.Character[Any]], version: int) -> list[Character]:
        return [
            Character(
                id=character.id,
                campaign_id=self._campaign.pk,
                number=character.number,
                system=self._campaign.system,
                stored_sheet=to_json(character.sheet.as_json()).decode(),
                version=version,
                **{field: getattr(character, field) for field in _IDENTITY_FIELDS},
            )
            for character in characters
        ]

    def save_rows(self, rows: list[Character]) -> list[SheetSizeChange]:
        """Insert or update all of `rows` in one statement."""
        columns = ["stored_sheet", "version", *_IDENTITY_FIELDS]
        Character.objects.bulk_create(rows, update_conflicts=True, unique_fields=_UNIQUE_FIELDS, update_fields=columns)
        return [
            SheetSizeChange(
                row.name, len(self._loaded_sheets.get(row.number, "").encode()), len(row.stored_sheet.encode())
            )
            for row in rows
        ]

    def _load_records(self, **lookups: Collection[str | int]) -> list[CharacterRecord]:
        rows = Character.objects.filter(campaign=self._campaign.pk, **lookups).values_list(*CharacterRecord._fields)
        records = list(map(CharacterRecord._make, rows))
        self._loaded_sheets |= {record.number: record.stored_sheet for record in records}
        return records
