"""CSV export of the log."""

import csv
from collections.abc import Iterator
from io import StringIO

from django.utils.text import slugify

from audit.search import LogFilters, iter_matching_entries
from audit.visibility import LogViewer, VisibleEntry
from core.batching import iter_batches
from core.files import FileData
from rules.engine.records import Roll

COLUMN_HEADERS = (
    *("Number", "Time (UTC)", "Story", "Scene", "Day", "Player", "Character", "Action", "Audience", "Text", "Note"),
    *("Rolls", "Outcome", "Changes", "Undone by", "Hash"),
)
# Characters that start a spreadsheet formula, including the full-width forms that East Asian locales accept.
_FORMULA_PREFIXES = tuple("=+-@\t\r\n＝＋－＠")
_MAX_CELL_LENGTH = 32_000


def export_log_csv(viewer: LogViewer, filters: LogFilters) -> FileData[Iterator[bytes]]:
    """Return the entries that match `filters` as a lazily generated CSV file, oldest first."""
    chunks = _iter_csv_chunks(viewer, filters.model_copy(update={"after": filters.after or 0}))
    return FileData(
        content=(chunk.encode() for chunk in chunks),
        content_type="text/csv; charset=utf-8",
        name=f"{slugify(viewer.campaign.name, allow_unicode=True) or 'campaign'}-log.csv",
    )


def _iter_csv_chunks(viewer: LogViewer, filters: LogFilters) -> Iterator[str]:
    # Excel needs the byte order mark to detect UTF-8.
    yield f"\ufeff{','.join(COLUMN_HEADERS)}\r\n"
    for batch in iter_batches(iter_matching_entries(viewer, filters), lambda entry: entry.body_length):
        buffer = StringIO()
        csv.writer(buffer, quoting=csv.QUOTE_STRINGS).writerows(
            map(_sanitize_cell, _build_row(entry)) for entry in batch
        )
        yield buffer.getvalue()


def _build_row(entry: VisibleEntry) -> tuple[object, ...]:
    body = entry.body
    get_name = entry.viewer.get_character_name
    changes = (
        f"{get_name(change.character) if change.character else 'Campaign'} {change.field}:"
        f" {change.before} → {change.after}"
        for change in body.changes
        if isinstance(change.before, int | str) and isinstance(change.after, int | str)
    )
    return (
        *(entry.number, f"{body.at:%Y-%m-%d %H:%M:%S}", body.story, body.scene, body.day, body.actor),
        get_name(body.character) if body.character else ", ".join(map(get_name, body.involved)) or None,
        *(body.action, body.audience, entry.text, body.note),
        "; ".join(map(_format_roll, body.rolls)),
        next((roll.outcome for roll in body.rolls if roll.outcome), None),
        *("; ".join(changes), entry.undone_by, entry.hash),
    )


def _format_roll(roll: Roll) -> str:
    parts = (
        f"{roll.label or roll.name} ({'typed ' if roll.typed else ''}d{roll.sides}):",
        *map(str, roll.faces),
        "" if roll.result is None else f"→ {roll.result}",
        "" if roll.difficulty is None else f"against {roll.difficulty}",
        roll.outcome,
    )
    return " ".join(filter(None, parts))


def _sanitize_cell(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return (f"'{cell}" if cell.startswith(_FORMULA_PREFIXES) else cell)[:_MAX_CELL_LENGTH]
