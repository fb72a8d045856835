"""The in-process cache. It is bounded in bytes, because one value can be 1,000 times as large as another."""

from collections.abc import Hashable
from operator import itemgetter
from threading import Lock

from cachetools import LRUCache

# The approximate memory that the cache needs for one item and a short key.
_ITEM_OVERHEAD_BYTES = 400


class BoundedCache[Key: Hashable, Value]:
    """A thread-safe cache that evicts the least recently used values to stay within `max_bytes`."""

    def __init__(self, max_bytes: int) -> None:
        self._items = LRUCache[Key, tuple[Value, int]](max_bytes, getsizeof=itemgetter(1))
        self._lock = Lock()

    def get(self, key: Key) -> Value | None:
        with self._lock:
            item = self._items.get(key)
        return item[0] if item else None

    def set(self, key: Key, value: Value, byte_count: int) -> None:
        """Store `value`, which occupies `byte_count` bytes. A value larger than the whole cache is not stored."""
        byte_count += _ITEM_OVERHEAD_BYTES
        with self._lock:
            self._items.pop(key, None)
            if byte_count <= self._items.maxsize:
                self._items[key] = (value, byte_count)
