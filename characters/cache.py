"""An in-process cache of each campaign's characters, so that a request loads only those that changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from sys import getsizeof
from threading import Lock

from campaigns.models import Campaign
from characters.models import Character
from core.caching import BoundedCache

MAX_CACHE_BYTES = 64 * 1024 * 1024
_MODEL_INSTANCE_BYTES = 1_000


@dataclass
class _CharacterCache:
    head: int = 0
    head_hash: str = ""
    characters: dict[int, Character] = field(default_factory=dict)
    lock: Lock = field(default_factory=Lock)


_caches = BoundedCache[str, _CharacterCache](MAX_CACHE_BYTES)


def get_cached_characters(campaign: Campaign) -> Mapping[int, Character]:
    """Return the characters by number, at least as recent as `campaign.head`.

    Characters change only with a log entry, so the head of the log is the cache's version.
    """
    cache = _caches.get(campaign.pk) or _CharacterCache()
    with cache.lock:
        if cache.head_hash == campaign.head_hash:
            return cache.characters
        if campaign.head <= cache.head:
            if campaign.entries.filter(number=cache.head, hash=cache.head_hash).exists():
                return cache.characters
            # The cached head is no longer in the log, as after a restore from backup.
            cache.head = 0
            cache.head_hash = ""
            cache.characters = {}
        changed = Character.objects.filter(campaign=campaign.pk, version__gt=cache.head)
        by_number = {character.number: character for character in changed}
        cache.characters = cache.characters | dict(sorted(by_number.items()))
        cache.head = campaign.head
        cache.head_hash = campaign.head_hash
        byte_count = sum(_MODEL_INSTANCE_BYTES + getsizeof(row.stored_sheet) for row in cache.characters.values())
        # A campaign from before the quota on sheets can exceed the whole cache. One shared copy of it takes less
        # memory than a copy for each request.
        _caches.set(campaign.pk, cache, min(byte_count, MAX_CACHE_BYTES * 2 // 3))
        return cache.characters


def advance_cache(campaign: Campaign, previous_hash: str) -> None:
    """Record that the head entry, which follows `previous_hash`, changed no character. This saves the next query."""
    if cache := _caches.get(campaign.pk):
        with cache.lock:
            if cache.head_hash == previous_hash:
                cache.head = campaign.head
                cache.head_hash = campaign.head_hash
