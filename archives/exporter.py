"""Streams a campaign's archive."""

import hashlib
from collections.abc import Iterable, Iterator

from django.utils.text import slugify

from archives import schemas
from archives.sections import SECTIONS
from archives.sections.base import build_record, iter_in_batches
from archives.snapshot import CampaignSnapshot
from campaigns.models import Campaign, Member
from characters.models import Note, Portrait
from core.files import FileData
from core.schemas import Schema
from core.zipfiles import ZipEntry, stream_zip


def get_archive_name(campaign: Campaign) -> str:
    return f"{slugify(campaign.name, allow_unicode=True) or 'campaign'}.brink.zip"


def build_campaign_archive(game_master: Member) -> FileData[Iterator[bytes]]:
    game_master.check_game_master()
    snapshot = CampaignSnapshot.capture(game_master.campaign_id)
    return FileData(
        name=get_archive_name(snapshot.campaign),
        content_type="application/zip",
        content=stream_zip(_iter_files(snapshot, game_master)),
    )


def _iter_files(snapshot: CampaignSnapshot, exporter: Member) -> Iterator[ZipEntry]:
    digests: dict[str, str] = {}

    def record_digest(entry: ZipEntry) -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in entry.chunks:
            digest.update(chunk)
            yield chunk
        digests[entry.name] = digest.hexdigest()

    for entry in _iter_data_files(snapshot):
        yield entry._replace(chunks=record_digest(entry))
    batches = ("".join([f"{payload}\n" for payload in batch]).encode() for batch in snapshot.iter_log_batches())
    yield ZipEntry(schemas.LOG_FILE, batches, is_large=True)
    yield ZipEntry(schemas.MANIFEST_FILE, [_encode_manifest(snapshot.campaign, exporter, digests)])


def _iter_data_files(snapshot: CampaignSnapshot) -> Iterator[ZipEntry]:
    campaign = snapshot.campaign
    # Exclude characters that were created after the snapshot.
    lookups = {"character__campaign": campaign.pk, "character__number__lte": len(snapshot.characters)}
    notes = Note.objects.filter(**lookups).exclude(text="").order_by("character__number", "kind")
    journal_notes = campaign.journal_notes.exclude(text="").order_by("part", "number", "kind")
    numbers = snapshot.character_numbers
    records_by_file: dict[str, Iterable[Schema]] = {
        schemas.MEMBERS_FILE: (build_record(schemas.ArchivedMember, member) for member in snapshot.members),
        schemas.CHARACTERS_FILE: snapshot.iter_character_records(),
        schemas.NOTES_FILE: (
            build_record(schemas.ArchivedNote, note, character=numbers[note.character_id])
            for note in iter_in_batches(notes)
        ),
        schemas.JOURNAL_FILE: (
            build_record(schemas.ArchivedJournalNote, note) for note in iter_in_batches(journal_notes)
        ),
    }
    for name, records in records_by_file.items():
        yield ZipEntry(name, _encode_json_lines(records), is_large=True)
    for portrait in iter_in_batches(Portrait.objects.filter(**lookups).order_by("character__number")):
        yield ZipEntry(schemas.get_portrait_path(numbers[portrait.character_id]), [bytes(portrait.image)])
    for section in SECTIONS:
        yield ZipEntry(section.file_name, _encode_json_lines(section.export_records(snapshot)), is_large=True)
        yield from section.export_attachments(snapshot)


def _encode_json_lines(records: Iterable[Schema]) -> Iterator[bytes]:
    return (f"{record.model_dump_json()}\n".encode() for record in records)


def _encode_manifest(campaign: Campaign, exporter: Member, digests: dict[str, str]) -> bytes:
    copied_fields = ("name", "system", "players_type_dice", "archived", "head", "head_hash")
    manifest = schemas.Manifest(
        **{name: getattr(campaign, name) for name in copied_fields},
        stage=campaign.state,
        options=campaign.options.as_json(),
        exported_by=exporter.number,
        sha256=digests,
    )
    return manifest.model_dump_json(indent=2).encode()
