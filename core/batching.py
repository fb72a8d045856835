"""Groups items by their size, for sequences in which one item can be 1,000 times as large as another."""

from collections.abc import Callable, Iterable, Iterator

MAX_BATCH_BYTES = 1024 * 1024


def take_batch[T](items: Iterable[T], get_size: Callable[[T], int]) -> list[T]:
    """Consume `items` up to and including the one that brings their total size to MAX_BATCH_BYTES."""
    batch = []
    total_size = 0
    for item in items:
        batch.append(item)
        total_size += get_size(item)
        if total_size >= MAX_BATCH_BYTES:
            break
    return batch


def iter_batches[T](items: Iterable[T], get_size: Callable[[T], int]) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := take_batch(iterator, get_size):
        yield batch
