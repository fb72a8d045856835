"""A deadline for a whole HTTP exchange. The `timeout` of `requests` restarts with each byte that is received."""

import socket
import time
from contextlib import suppress
from threading import Timer

from urllib3 import HTTPConnectionPool


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._expires_at = time.monotonic() + seconds
        self._timers: list[Timer] = []
        self.is_expired = False

    def apply_to_pool(self, pool: HTTPConnectionPool) -> None:
        """Shut down the connections of `pool` at the deadline, which interrupts a blocked read or write."""
        start_timer = self._start_timer

        class Connection(pool.ConnectionCls):  # type: ignore[name-defined,misc]
            def connect(self) -> None:
                super().connect()
                start_timer(self.sock)

        pool.ConnectionCls = Connection

    def close(self) -> None:
        for timer in self._timers:
            timer.cancel()

    def _start_timer(self, connection_socket: socket.socket) -> None:
        timer = Timer(self._expires_at - time.monotonic(), self._expire, [connection_socket])
        timer.daemon = True
        self._timers.append(timer)
        timer.start()

    def _expire(self, connection_socket: socket.socket) -> None:
        self.is_expired = True
        with suppress(OSError):
            connection_socket.shutdown(socket.SHUT_RDWR)
