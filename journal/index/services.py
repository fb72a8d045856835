"""Keeps `SearchDocument` and `Link` in step with the records that they index."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from django.db.models import Model
from django.db.models.signals import post_delete, post_save

from audit.search_text import join_words
from campaigns.models import Campaign
from core.markdown_links import WikiLink, iter_links, substitute_links
from journal.index.sources import SOURCES, IndexedText, TextSource
from journal.index.text import get_candidate_names
from journal.models import Link, SearchDocument

MAX_LINKS_PER_TEXT = 1_000


def register_source(source: TextSource[Any]) -> None:
    SOURCES[source.kind] = source
    # Signals, because some indexed models belong to apps that must not import this one.
    if source.has_search_documents:
        post_save.connect(_index_saved_record, source.model)
        post_delete.connect(_unindex_deleted_record, source.model)


def index_records(records: Sequence[Model]) -> None:
    """Replace the index rows of `records`, which must have the same model and campaign."""
    if not records:
        return
    source = _get_source(records[0])
    texts = {str(record.pk): source.get_text(record) for record in records}
    SearchDocument.objects.bulk_create(
        (SearchDocument(**build_document_fields(source.kind, record_id, text)) for record_id, text in texts.items()),
        update_conflicts=True,
        unique_fields=["campaign", "kind", "record_id"],
        update_fields=["title_words", "words", "secret_words"],
    )
    replace_link_rows(next(iter(texts.values())).campaign_id, source.kind, texts)


def replace_link_rows(campaign_id: str, kind: str, texts: Mapping[str, IndexedText]) -> None:
    """`texts` is by record id."""
    Link.objects.filter(campaign=campaign_id, kind=kind, record_id__in=texts).delete()
    Link.objects.bulk_create(
        Link(**fields) for record_id, text in texts.items() for fields in iter_link_fields(kind, record_id, text)
    )


def get_link_targets(text: str) -> list[str]:
    """Return the first MAX_LINKS_PER_TEXT distinct targets in `text`. Later ones are not indexed or resolved."""
    return list(islice(dict.fromkeys(link.target for link in iter_links(text)), MAX_LINKS_PER_TEXT))


def build_document_fields(kind: str, record_id: str, text: IndexedText) -> dict[str, str]:
    return {
        "campaign_id": text.campaign_id,
        "kind": kind,
        "record_id": record_id,
        "title_words": join_words(text.title),
        "words": join_words(f"{text.title} {substitute_links(text.text, _get_link_words)}"),
        "secret_words": join_words(substitute_links(text.secret_text, _get_link_words)),
    }


def iter_link_fields(kind: str, record_id: str, text: IndexedText) -> Iterator[dict[str, Any]]:
    record_fields = {"campaign_id": text.campaign_id, "kind": kind, "record_id": record_id}
    for part, is_secret in ((text.text, False), (text.secret_text, True)):
        for target in get_link_targets(part):
            for name in get_candidate_names(target):
                yield record_fields | {"name": name, "target": target, "is_secret": is_secret}


def _get_link_words(link: WikiLink) -> str:
    """Omit an embed's target, because a picture's name ends with random letters."""
    return f" {'' if link.is_embed else link.target} {link.label} "


def _get_source(record: Model) -> TextSource[Any]:
    return next(source for source in SOURCES.values() if isinstance(record, source.model))


def _index_saved_record(instance: Model, **_: Any) -> None:
    index_records([instance])


def _unindex_deleted_record(instance: Model, origin: object, **_: Any) -> None:
    # Deleting a campaign cascades to its index rows.
    if not isinstance(origin, Campaign):
        source = _get_source(instance)
        campaign_id = source.get_text(instance).campaign_id
        for model in (SearchDocument, Link):
            model.objects.filter(campaign=campaign_id, kind=source.kind, record_id=instance.pk).delete()
