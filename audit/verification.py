"""Verification of the log's hash chain. Entries are streamed, so memory use does not grow with the log."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ValidationError

from audit.bodies import BODY_PREFIX, load_body
from audit.payload import FORMAT_VERSION, EntryPayload, HashedEntry, decode_payload, hash_text
from audit.search import QuerySchema
from campaigns.models import Campaign
from core.exceptions import InvalidInputError
from core.schemas import Text

type ChainErrorKind = Literal["altered", "removed", "reordered", "added"]

HEAD_NOT_FOUND_MESSAGE = (
    "Your head is not in this chain. If you copied it exactly, and from this campaign, then the log has been"
    " rewritten or restored from an older backup since."
)
_ERROR_MESSAGES = {
    "altered": "has been altered",
    "removed": "has been removed",
    "reordered": "is out of order",
    "added": "has been added after the end of the log",
}
_DERIVED_COLUMNS = ("number", "audience", "member", "action", "story", "scene")


class HashChainError(InvalidInputError):
    code = "broken_chain"

    def __init__(self, number: int, fault: ChainErrorKind) -> None:
        super().__init__(f"Entry {number} {_ERROR_MESSAGES[fault]}.")
        self.number = number
        self.fault = fault


def iter_verified_entries(texts: Iterable[str | bytes], *, head: int, head_hash: str) -> Iterator[HashedEntry]:
    """Yield each of `texts` parsed, and raise `HashChainError` at the first invalid one. Uses no database.

    An entry is confirmed only by the next entry's `previous` hash, so trust none until the iterator is exhausted.
    """
    remaining_entries = map(_parse_entry, texts)
    number = 0
    previous_hash = ""
    for number, entry in enumerate(remaining_entries, 1):
        if number > head:
            raise HashChainError(number, "added")
        if entry is None:
            raise HashChainError(number, "altered")
        if entry.body.format > FORMAT_VERSION:
            raise InvalidInputError(f"Entry {number} was written by a newer Brink. Upgrade this one to read it.")
        if entry.body.number != number or entry.body.previous != previous_hash:
            raise _diagnose_mismatch(number, previous_hash, entry, remaining_entries, head_hash)
        yield entry
        previous_hash = entry.hash
    if number < head:
        raise HashChainError(number + 1, "removed")
    if previous_hash != head_hash:
        raise HashChainError(head, "altered")


def verify_campaign(campaign: Campaign) -> None:
    """Raise `HashChainError` unless the stored chain is intact and each row's columns match its payload."""
    current_row: list[tuple[object, ...]] = []

    def iter_texts() -> Iterator[str]:
        for prefix, number, *values in _iter_stored_rows(campaign):
            current_row[:] = [(number, *values)]
            yield load_body(campaign.pk, number, prefix)

    for body, _, hash in iter_verified_entries(iter_texts(), head=campaign.head, head_hash=campaign.head_hash):
        if current_row[0] != (*_get_derived_values(body), hash):
            raise HashChainError(body.number, "altered")


def _iter_stored_rows(campaign: Campaign, batch_size: int = 1_000) -> Iterator[tuple[Any, ...]]:
    """Use short queries, so that no snapshot stays open. Entries may be appended after `campaign.head` meanwhile."""
    rows = campaign.entries.order_by("number").values_list(BODY_PREFIX, *_DERIVED_COLUMNS, "hash")
    for start in range(0, campaign.head, batch_size):
        yield from rows.filter(number__gt=start, number__lte=min(start + batch_size, campaign.head))
    yield from rows.filter(number__gt=Campaign.objects.filter(pk=campaign.pk).values("head"))[:1]


def _get_derived_values(body: EntryPayload) -> list[object]:
    return [getattr(body, column) for column in _DERIVED_COLUMNS]


def _parse_entry(stored: str | bytes) -> HashedEntry | None:
    try:
        text = stored if isinstance(stored, str) else stored.decode()
        return HashedEntry(decode_payload(text), text, hash_text(text))
    except ValidationError, UnicodeError:
        return None


def _diagnose_mismatch(
    number: int, previous_hash: str, entry: HashedEntry, remaining_entries: Iterator[HashedEntry | None], head_hash: str
) -> HashChainError:
    """Return the error for `entry`, which is at position `number` but does not link to the previous entry."""
    if entry.body.number == number:
        # Either the previous entry or this entry's link to it was altered. The next entry's link shows which.
        next_entry = next(remaining_entries, None)
        is_intact = entry.hash == (next_entry.body.previous if next_entry else head_hash)
        return HashChainError(number - 1 if is_intact and number > 1 else number, "altered")
    if entry.body.previous == previous_hash:
        return HashChainError(number, "altered")
    exists_later = any(other and other.body.number == number for other in remaining_entries)
    return HashChainError(number, "reordered" if exists_later else "removed")


class ChainCheckQuery(QuerySchema):
    kept: Text = ""
    """A head that you noted earlier, or any entry's hash."""


@dataclass(frozen=True)
class ChainCheckResult:
    holds: bool
    verdict: str
    bad_entry: int | None = None
    fault: ChainErrorKind | None = None
    kept_entry: int | None = None


def format_head(campaign: Campaign) -> str:
    return f"{campaign.head}:{campaign.head_hash}" if campaign.head else ""


def parse_head_hash(text: str) -> str:
    """Return the SHA-256 hash in `text`, or an empty string if `text` is empty."""
    if match := re.search(r"\b[0-9a-f]{64}\b", text.lower()):
        return match[0]
    if text:
        raise InvalidInputError.for_field(
            "kept", "That is not a whole head: it ends in 64 digits and letters from a to f."
        )
    return ""


def check_chain(campaign: Campaign, query: ChainCheckQuery) -> ChainCheckResult:
    expected_hash = parse_head_hash(query.kept)
    try:
        verify_campaign(campaign)
    except HashChainError as error:
        return ChainCheckResult(False, f"The chain is broken. {error.detail}", error.number, error.fault)
    summary = f"The chain is whole, from the first entry to entry {campaign.head}."
    if not expected_hash:
        return ChainCheckResult(True, summary if campaign.head else "The log is empty, so there is nothing to check.")
    if entry_number := campaign.entries.filter(hash=expected_hash).values_list("number", flat=True).first():
        return ChainCheckResult(
            True,
            f"{summary} Your head is entry {entry_number}, so nothing up to there has changed.",
            kept_entry=entry_number,
        )
    return ChainCheckResult(False, HEAD_NOT_FOUND_MESSAGE)
