"""Caches what most pages need from the journal, so that they make no query for it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from campaigns.models import Campaign
from core.caching import BoundedCache

# The approximate memory that Python's objects need for each character of their `repr`.
_BYTES_PER_CHARACTER = 10

_values = BoundedCache[tuple[object, ...], Any](max_bytes=8 * 1024 * 1024)


def cache_per_unlogged_revision[T](load: Callable[[Campaign], T]) -> Callable[[Campaign], T]:
    """Cache `load`, whose rows must change only under `lock_campaign`. The result is shared and must not be mutated."""

    @wraps(load)
    def get_or_load(campaign: Campaign) -> T:
        key = (load, campaign.pk, campaign.unlogged_revision_count)
        if (value := _values.get(key)) is None:
            value = load(campaign)
            _values.set(key, value, _BYTES_PER_CHARACTER * len(repr(value)))
        return cast("T", value)

    return get_or_load
