"""Creates a campaign from an archive.

A single transaction would hold SQLite's only write lock for the whole import. The import therefore uses short
transactions, and the campaign is inaccessible until the last one adds its members.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from itertools import batched
from typing import IO

from django.db import IntegrityError, transaction
from django.utils import timezone

from accounts.models import User
from archives.reader import ArchiveReader
from archives.sections import SECTIONS
from archives.sections.base import ImportContext
from audit.index import RowsByModel, build_rows
from audit.models import Entry
from audit.payload import HashedEntry
from audit.services import insert_rows
from campaigns.models import Campaign, Member, Role
from campaigns.services.campaigns import check_can_create_campaign
from characters.models import Note
from characters.repository import DatabaseCharacterRepository
from characters.services.portraits import save_portrait
from core.exceptions import InvalidInputError
from core.schemas import validate_input
from journal.index.services import index_records
from journal.models import JournalNote
from play.idempotency import IdempotencyKey, run_idempotently
from play.services.actions import acquire_write_lock
from play.services.campaigns import delete_campaign
from rules.engine.sheets import Character, IdentityFields

BATCH_BYTES = 500_000
NOTE_BATCH_SIZE = 50
ABANDONED_AFTER = timedelta(days=1)


def import_campaign(
    user: User, file: IO[bytes], idempotency_key: IdempotencyKey | None = None, *, limits_size: bool = True
) -> str:
    """Run the import to completion and return the new campaign's id."""
    if idempotency_key and (campaign_id := idempotency_key.get_stored_result()):
        return campaign_id
    campaign_import = CampaignImporter(user, file, idempotency_key, limits_size=limits_size)
    for _ in campaign_import.run_steps():
        pass
    return campaign_import.campaign_id


class CampaignImporter:
    def __init__(
        self, user: User, file: IO[bytes], idempotency_key: IdempotencyKey | None = None, *, limits_size: bool = True
    ) -> None:
        check_can_create_campaign(user)
        self._user = user
        self._idempotency_key = idempotency_key
        self._archive = ArchiveReader(file, limits_size=limits_size)
        manifest = self._archive.manifest
        self._campaign = Campaign(
            **manifest.model_dump(include={"name", "system", "players_type_dice", "archived"}),
            stored_options=self._archive.options.as_json(),
        )
        self.entry_count = manifest.head
        self.campaign_id = ""
        """Set once `run_steps` is exhausted."""

    def run_steps(self) -> Iterator[int]:
        """Run the import, yielding the count of entries stored after each batch. Closing early deletes the campaign."""
        delete_abandoned_imports()
        self._campaign.save(force_insert=True)
        try:
            yield from self._store_log()
            character_ids = self._store_characters()
            self._store_notes_and_portraits(character_ids)
            self._store_sections(character_ids)
            with acquire_write_lock():
                self.campaign_id = run_idempotently(self._idempotency_key, self._publish)
        finally:
            # Query the database, because a commit can succeed even though its acknowledgement is lost.
            if not self._campaign.members.exists():
                delete_campaign(self._campaign)

    def _store_log(self) -> Iterator[int]:
        stored_count = 0
        for rows in _prefetch_items(_iter_row_batches(self._campaign.pk, self._archive.iter_entries())):
            try:
                with _write_transaction():
                    insert_rows(rows)
            except IntegrityError:
                raise InvalidInputError(
                    "The log undoes or reveals the same entry twice, which Brink never does."
                ) from None
            yield (stored_count := stored_count + len(rows[Entry]))

    def _store_characters(self) -> dict[int, str]:
        """Return the new id of each character, by number."""
        archive = self._archive
        repository = DatabaseCharacterRepository(self._campaign)
        ids = {}
        for record in archive.characters:
            ids[record.number], _ = repository.allocate_identifiers()
            identity = record.model_dump(include=set(IdentityFields.model_fields))
            character = Character(
                ids[record.number], record.number, validate_input(archive.game.sheet, record.sheet), **identity
            )
            with _write_transaction():
                repository.save_rows(repository.build_rows([character], archive.replayer.versions[record.number]))
        return ids

    def _store_notes_and_portraits(self, ids: dict[int, str]) -> None:
        archive = self._archive
        campaign = self._campaign
        for notes in batched(archive.iter_notes(), NOTE_BATCH_SIZE, strict=False):
            with _write_transaction():
                stored_notes = Note.objects.bulk_create(
                    Note(character_id=ids[note.character], kind=note.kind, text=note.text, version=1) for note in notes
                )
                index_records(stored_notes)
        for journal_notes in batched(archive.iter_journal_notes(), NOTE_BATCH_SIZE, strict=False):
            with _write_transaction():
                stored_journal_notes = JournalNote.objects.bulk_create(
                    JournalNote(campaign=campaign, version=1, **note.as_json()) for note in journal_notes
                )
                index_records(stored_journal_notes)
        for number, image in archive.iter_portraits():
            with _write_transaction():
                save_portrait(ids[number], image)

    def _store_sections(self, character_ids: dict[int, str]) -> None:
        context = ImportContext(self._campaign, {member.number for member in self._archive.members}, character_ids)
        for section in SECTIONS:
            for records in batched(section.read_records(self._archive), section.batch_size, strict=False):
                try:
                    with _write_transaction():
                        section.store_records(context, records)
                except IntegrityError:
                    raise InvalidInputError(f"{section.file_name} has the same record twice.") from None

    def _publish(self) -> str:
        archive = self._archive
        manifest = archive.manifest
        members = {
            record.number: Member(campaign=self._campaign, last_read_entry=manifest.head, **record.as_json())
            for record in archive.members
        }
        own_member = members[manifest.exported_by]
        own_member.user = self._user
        own_member.name = self._user.username
        own_member.role = Role.GAME_MASTER
        own_member.removed = False
        Member.objects.bulk_create(members.values())
        Campaign.objects.filter(pk=self._campaign.pk).update(
            head=manifest.head,
            head_hash=manifest.head_hash,
            revision=manifest.head,
            stored_state=manifest.stage.as_json(),
            has_rolled=archive.replayer.has_rolled,
            last_message_entry=max(archive.message_numbers, default=0),
        )
        return self._campaign.pk


@contextmanager
def _write_transaction() -> Iterator[None]:
    with acquire_write_lock(), transaction.atomic():
        yield


def _iter_row_batches(campaign_id: str, entries: Iterator[HashedEntry]) -> Iterator[RowsByModel]:
    """Group `entries` into batches of about BATCH_BYTES. Entry sizes vary by a factor of 1,000."""

    def iter_next_batch() -> Iterator[HashedEntry]:
        size = 0
        while size < BATCH_BYTES and (entry := next(entries, None)):
            size += len(entry.text)
            yield entry

    while (rows := build_rows(campaign_id, iter_next_batch()))[Entry]:
        yield rows


def _prefetch_items[T](items: Iterator[T]) -> Iterator[T]:
    """Compute the next item in a thread. Validating a batch takes about as long as storing the previous one."""
    with ThreadPoolExecutor(1, thread_name_prefix="brink-import") as executor:
        future = executor.submit(next, items, None)
        while item := future.result():
            future = executor.submit(next, items, None)
            yield item


def delete_abandoned_imports() -> None:
    """Delete the partial campaigns left by a server that crashed during an import."""
    for campaign in Campaign.objects.filter(members=None, created_at__lt=timezone.now() - ABANDONED_AFTER):
        delete_campaign(campaign)
