"""The registry of the kinds of record that have searchable text with `[[links]]`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from django.db.models import Model, QuerySet

from characters.visibility import Viewer

type TextRewriter = Callable[[str, bool], str]
"""Takes a text and whether only a game master reads it, and returns the new text."""


class IndexedText(NamedTuple):
    campaign_id: str
    text: str
    secret_text: str = ""
    """The part that only a game master reads, in a record that others may read."""
    title: str = ""
    """A match in it ranks first. It must not contain a name that is stored elsewhere and could change."""


@dataclass(frozen=True)
class Reference:
    """Something that a viewer may open: a search result, a backlink or a link's target."""

    kind: str
    title: str
    url: str


class TextSource[Record: Model](ABC):
    """Gives the records of `model` search, backlinks and access to the pictures that they embed.

    Pass an instance to `journal.index.services.register_source`. `save` and `delete` then update the indexes. After
    `bulk_create` or `update`, call `index_records`.
    """

    kind: ClassVar[str]
    """Stored in the indexes, and returned as a search result's `kind`."""
    label: ClassVar[str]
    """The heading of its search results."""
    model: type[Record]
    has_search_documents: ClassVar[bool] = True
    """False for records that another index searches. Their links are indexed only by `replace_link_rows`."""

    @abstractmethod
    def get_text(self, record: Record) -> IndexedText: ...

    @abstractmethod
    def get_visible_records(self, viewer: Viewer) -> QuerySet[Record]:
        """Return the records of the viewer's campaign that `viewer` may read."""

    @abstractmethod
    def get_reference(self, record: Record, viewer: Viewer) -> Reference: ...

    def rewrite_text(self, record: Record, rewrite: TextRewriter, member_number: int) -> None:  # noqa: B027
        """Save `record` with its links updated after a rename. If not overridden, they resolve by the former name."""

    def load_visible_records(self, viewer: Viewer, record_ids: Collection[str]) -> dict[str, Record]:
        return {str(record.pk): record for record in self.get_visible_records(viewer).filter(pk__in=record_ids)}


SOURCES: dict[str, TextSource[Any]] = {}
