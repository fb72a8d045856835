"""Reads of the link index."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import batched
from typing import Any, NamedTuple

from characters.visibility import Viewer
from journal.index.sources import SOURCES, TextSource
from journal.models import Link

RECORD_BATCH_SIZE = 100
ID_BATCH_SIZE = 250
MAX_LINKS_PER_NAME = 5_000


class LinkRow(NamedTuple):
    kind: str
    record_id: str
    target: str


def get_links(viewer: Viewer, names: Collection[str]) -> list[LinkRow]:
    """Return the links to `names`, last saved first. `iter_linking_records` checks who may read their records."""
    links = Link.objects.filter(campaign=viewer.campaign.pk, name__in=names)
    if not viewer.is_game_master:
        links = links.filter(is_secret=False)
    return list(map(LinkRow._make, links.order_by("-pk").values_list(*LinkRow._fields)[:MAX_LINKS_PER_NAME]))


def iter_linking_records(viewer: Viewer, links: Iterable[LinkRow]) -> Iterator[tuple[TextSource[Any], Any]]:
    """Yield each record that has one of `links` and that `viewer` may read."""
    ids_by_kind = defaultdict[str, dict[str, None]](dict)
    for link in links:
        ids_by_kind[link.kind][link.record_id] = None
    for kind, source in SOURCES.items():
        for record in iter_visible_records(source, viewer, list(ids_by_kind[kind])):
            yield source, record


def iter_visible_records(source: TextSource[Any], viewer: Viewer, record_ids: list[str]) -> Iterator[Any]:
    """Yield those of `record_ids` that `viewer` may read, in order, loading them in batches."""
    for id_batch in batched(record_ids, RECORD_BATCH_SIZE, strict=False):
        records = source.load_visible_records(viewer, id_batch)
        yield from (records[record_id] for record_id in id_batch if record_id in records)


def filter_visible_ids(source: TextSource[Any], viewer: Viewer, record_ids: list[str]) -> Iterator[str]:
    """As `iter_visible_records`, without loading the records."""
    primary_keys = source.get_visible_records(viewer).values_list("pk", flat=True)
    for id_batch in batched(record_ids, ID_BATCH_SIZE, strict=False):
        visible_ids = set(map(str, primary_keys.filter(pk__in=id_batch)))
        yield from (record_id for record_id in id_batch if record_id in visible_ids)
