"""A loopback TCP proxy that adds latency. Chromium's own throttling does not apply to a shared worker's stream."""

import socket
import socketserver
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from threading import Thread


@contextmanager
def run_delaying_proxy(upstream_port: int, delay_seconds: float) -> Iterator[str]:
    """Yield the URL of a proxy for 127.0.0.1:`upstream_port` that delays each direction by `delay_seconds`."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", upstream_port)) as upstream:
                Thread(target=_forward_bytes, args=(upstream, self.request, delay_seconds), daemon=True).start()
                _forward_bytes(self.request, upstream, delay_seconds)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.daemon_threads = True
        Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()


def _forward_bytes(source: socket.socket, destination: socket.socket, delay_seconds: float) -> None:
    """Read on a separate thread, so that the delays of consecutive chunks overlap."""
    chunks = SimpleQueue[tuple[float, bytes]]()

    def read_chunks() -> None:
        with suppress(OSError):
            while data := source.recv(65_536):
                chunks.put((time.monotonic() + delay_seconds, data))
        chunks.put((0, b""))

    Thread(target=read_chunks, daemon=True).start()
    with suppress(OSError):
        destination.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for send_time, data in iter(chunks.get, (0, b"")):
            time.sleep(max(send_time - time.monotonic(), 0))
            destination.sendall(data)
        destination.shutdown(socket.SHUT_RDWR)
