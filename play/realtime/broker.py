"""In-process publish and subscribe for campaign changes."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from threading import RLock

type Listener = Callable[[str], None]

ALL_CAMPAIGNS = "*"


class ChangeBroker:
    """Calls listeners with a campaign's id, on any thread. A listener must not block: it should only set a flag."""

    def __init__(self) -> None:
        self.closed = False
        self._listeners: dict[str, set[Listener]] = {}
        self._revisions: dict[str, int] = {}
        self._lock = RLock()  # Reentrant, because a signal handler may call `close` while the lock is held.

    @contextmanager
    def subscribe(self, campaign_ids: Collection[str], listener: Listener) -> Iterator[None]:
        with self._lock:
            for campaign_id in campaign_ids:
                self._listeners.setdefault(campaign_id, set()).add(listener)
        try:
            yield
        finally:
            with self._lock:
                for campaign_id in campaign_ids:
                    self._listeners[campaign_id].discard(listener)

    def publish_change(self, campaign_id: str, revision: int) -> None:
        with self._lock:
            # This process's own changes arrive twice: on commit, and from the database listener.
            if self._revisions.get(campaign_id) == revision:
                return
            self._revisions[campaign_id] = revision
            listeners = [*self._listeners.get(campaign_id, ()), *self._listeners.get(ALL_CAMPAIGNS, ())]
        for listener in listeners:
            listener(campaign_id)

    def notify_all_listeners(self) -> None:
        with self._lock:
            subscriptions = [
                (campaign_id, listener) for campaign_id, group in self._listeners.items() for listener in group
            ]
        for campaign_id, listener in subscriptions:
            listener(campaign_id)

    def close(self) -> None:
        """End every stream, so that the server does not wait for them at shutdown."""
        self.closed = True
        self.notify_all_listeners()


broker = ChangeBroker()
