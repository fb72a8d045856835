"""Adds a vault's pages and pictures to a campaign's wiki."""

from dataclasses import dataclass
from typing import IO

from campaigns.locks import lock_campaign_as_game_master
from campaigns.models import Member
from journal.index.text import normalize_name
from journal.models import Audience, Picture, WikiPage
from journal.vault.reader import Document, VaultReader
from journal.wiki.pictures import build_picture, check_picture_limits, get_embedded_picture_names
from journal.wiki.revisions import insert_pages
from journal.wiki.services import check_page_limit

PICTURE_BATCH_SIZE = 10


@dataclass(frozen=True)
class VaultImportResult:
    pages: list[WikiPage]
    not_imported: list[str]


def import_vault(game_master: Member, file: IO[bytes]) -> VaultImportResult:
    """Import every page as the game master's, in one transaction. An existing page is never replaced."""
    game_master.check_game_master()
    game_master.check_can_play()
    campaign_id = game_master.campaign_id
    reader = VaultReader(file)
    documents = reader.read_documents()
    # Decoding is slow, so it is done before the lock is taken.
    pictures = _read_pictures(reader, campaign_id, _partition_documents(campaign_id, documents)[0])

    with lock_campaign_as_game_master(game_master):
        new_documents, duplicates = _partition_documents(campaign_id, documents)
        pages = [
            WikiPage(
                campaign_id=campaign_id,
                audience=Audience.GAME_MASTER,
                updated_by=game_master.number,
                **document.content.model_dump(),
            )
            for document in new_documents
        ]
        used_names = _get_picture_names(new_documents)
        pictures = [picture for picture in pictures if picture.name in used_names]
        check_page_limit(campaign_id, len(pages))
        check_picture_limits(campaign_id, len(pictures), sum(picture.size for picture in pictures))
        Picture.objects.bulk_create(pictures, PICTURE_BATCH_SIZE)
        insert_pages(pages)
    warnings = [f"{document.path}: there is already a page with this folder and title." for document in duplicates]
    return VaultImportResult(pages, [*warnings, *reader.iter_warnings()])


def _partition_documents(campaign_id: str, documents: list[Document]) -> tuple[list[Document], list[Document]]:
    """Return the new documents, and those with the directory and title of a page or of an earlier document."""
    existing_keys = set(WikiPage.objects.filter(campaign=campaign_id).values_list("directory", "name"))
    new_documents: list[Document] = []
    duplicates: list[Document] = []
    for document in documents:
        key = document.content.directory, normalize_name(document.content.title)
        (duplicates if key in existing_keys else new_documents).append(document)
        existing_keys.add(key)
    return new_documents, duplicates


def _get_picture_names(documents: list[Document]) -> set[str]:
    texts = (text for document in documents for text in (document.content.text, document.content.secret_text))
    return {name for text in texts for name in get_embedded_picture_names(text)}


def _read_pictures(reader: VaultReader, campaign_id: str, documents: list[Document]) -> list[Picture]:
    used_names = _get_picture_names(documents)
    pictures = []
    total_bytes = 0
    for path, name in reader.picture_names.items():
        if name in used_names:
            pictures.append(picture := build_picture(campaign_id, name, reader.read_picture(path)))
            total_bytes += picture.size
            # Checked for each picture, to bound the memory that they take.
            check_picture_limits(campaign_id, len(pictures), total_bytes)
    return pictures
