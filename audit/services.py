"""Appending to the log, replacing the texts of messages, and deleting a campaign's log."""

from collections.abc import Iterator, Mapping
from itertools import chain

from django.db import connection, models

from audit.index import LOG_MODELS, Row, RowsByModel, build_message_row, build_rows, build_search_row
from audit.models import Entry, Message, PendingDeletion, SearchIndex
from audit.payload import EntryPayload, HashedEntry, decode_payload, hash_entry

_MIN_ROWS_FOR_COPY = 50
_INSERT_BATCH_SIZES = (1_024, 256, 64)


def append_entry(campaign_id: str, body: EntryPayload) -> HashedEntry:
    """Append one entry. The caller must hold the campaign's lock, which keeps entry numbers gapless."""
    entry = hash_entry(body)
    insert_rows(build_rows(campaign_id, [entry]))
    return entry


def replace_message_texts(
    campaign_id: str, texts: Mapping[int, tuple[str, int]], *, amended_head: int | None = None
) -> None:
    """Store and index `texts`: a text and its version, by entry number. The caller holds a transaction."""
    lookups = {"campaign": campaign_id, "number__in": list(texts)}
    rows: RowsByModel = {Message: [], SearchIndex: []}
    for body in map(decode_payload, Entry.objects.filter(**lookups).values_list("body", flat=True)):
        text, version = texts[body.number]
        rows[Message].append(build_message_row(campaign_id, body, text, version, amended_head))
        rows[SearchIndex].append(build_search_row(campaign_id, body, text))
    Message.objects.filter(**lookups).delete()
    SearchIndex.objects.filter(**lookups).delete()
    insert_rows(rows)


def delete_log(campaign_id: str, batch_size: int = 2_000) -> None:
    """Delete in batches, so that other campaigns can acquire SQLite's single write lock in between.

    The campaign's `PendingDeletion` remains, so that the caller can delete it with the campaign.
    """
    PendingDeletion.objects.get_or_create(campaign_id=campaign_id)
    for model in reversed(LOG_MODELS):
        rows = model.objects.filter(campaign=campaign_id)
        while model.objects.filter(pk__in=rows.values("pk")[:batch_size]).delete()[0]:
            pass


def insert_rows(rows_by_model: RowsByModel) -> None:
    """Bulk-insert already hashed entries. The caller holds a transaction, and updates the campaign's head."""
    with connection.cursor() as cursor:
        for model, rows in rows_by_model.items():
            if not rows:
                continue
            columns = rows[0]._fields
            target = _format_insert_target(model, columns)
            if connection.vendor == "postgresql" and len(rows) >= _MIN_ROWS_FOR_COPY:
                with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)
                continue
            # Not `executemany`, which releases the GIL for each row and then waits to reacquire it.
            row_placeholder = f"({', '.join(['%s'] * len(columns))})"
            for batch in _iter_batches(rows):
                placeholders = ", ".join([row_placeholder] * len(batch))
                cursor.execute(f"INSERT INTO {target} VALUES {placeholders}", list(chain.from_iterable(batch)))


def _iter_batches(rows: list[Row]) -> Iterator[list[Row]]:
    """Use few distinct batch sizes, because SQLite caches each distinct statement with its bound values."""
    while rows:
        size = next((size for size in _INSERT_BATCH_SIZES if size <= len(rows)), len(rows))
        yield rows[:size]
        rows = rows[size:]


def _format_insert_target(model: type[models.Model], columns: tuple[str, ...]) -> str:
    quote_name = connection.ops.quote_name
    return f"{quote_name(model._meta.db_table)} ({', '.join(map(quote_name, columns))})"
