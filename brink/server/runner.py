"""Runs the ASGI application on uvicorn."""

import errno
import gc
import signal
import socket
import sys
from contextlib import suppress
from ipaddress import IPv4Address
from types import FrameType
from typing import Any

import ifaddr
import uvicorn
from django.conf import settings
from django.core.management import CommandError
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.supervisors import Multiprocess

from brink.server import request_limits
from play.realtime.broker import broker

OPEN_FILE_LIMIT = 10_000


class HeaderLimitProtocol(HttpToolsProtocol):
    """Limits the size of request headers, which uvicorn's httptools protocol does not."""

    header_bytes: int | None = None

    def on_message_begin(self) -> None:
        self.header_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self.header_bytes = None
        super().on_headers_complete()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self.header_bytes is not None:
            self.header_bytes += len(data)
            if self.header_bytes > request_limits.MAX_HEADER_BYTES:
                self.send_400_response(
                    f"A request's headers may take at most {request_limits.MAX_HEADER_BYTES // 1024} KiB."
                )


class Server(uvicorn.Server):
    """`overrides` are the settings that depend on where `serve` listens. Each worker process gets a copy."""

    def __init__(self, workers: int, access_log: bool, overrides: dict[str, Any]) -> None:
        self.overrides = overrides
        super().__init__(
            uvicorn.Config(
                "brink.asgi:application",
                workers=workers,
                access_log=access_log,
                forwarded_allow_ips=settings.BRINK_PROXIES,
                http=HeaderLimitProtocol,
                lifespan="off",
                log_config=None,
                server_header=False,
                timeout_graceful_shutdown=1,
                # Longer than proxies' idle timeouts, or a proxy could reuse a connection just as it closes.
                timeout_keep_alive=130,
                ws="none",
            )
        )

    def serve_on(self, listener: socket.socket) -> None:
        _raise_open_file_limit()
        # uvicorn re-raises the signal after stopping. A normal exit lets SQLite checkpoint its WAL.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            if self.config.workers > 1:
                Multiprocess(self.config, self.run, [listener]).run()
            else:
                self.run([listener])

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        for name, value in self.overrides.items():
            setattr(settings, name, value)
        self.config.load()
        # Exclude start-up objects from garbage collection, which shortens its pauses and the exit.
        gc.freeze()
        super().run(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        broker.close()
        super().handle_exit(sig, frame)


def create_listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OverflowError:
        raise CommandError(f"There is no port {port}: give --port a number up to 65535.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use: stop what is using it, or try --port {port + 1}.") from None
        if error.errno == errno.EACCES:
            raise CommandError(f"You may not use port {port}: give --port a number above 1023.") from None
        raise CommandError(f"Cannot listen on {host}: give --host an address of this machine, or use --lan.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # Closing a connection waits for unsent data, so the kernel must time out a client that reads none.
        listener.setsockopt(
            socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 2 * request_limits.CLIENT_TIMEOUT_SECONDS * 1000
        )
    return listener


def get_lan_addresses() -> list[str]:
    """Return this machine's IPv4 addresses, those of a typical home network before those of a VPN or Docker."""
    addresses = [IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    usable = [str(address) for address in addresses if not address.is_loopback and not address.is_link_local]
    if not usable:
        raise CommandError("This machine is on no network: join the one that the phones use, or leave out --lan.")
    return sorted(usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))


def _raise_open_file_limit() -> None:
    """Each stream holds a file descriptor, and the default soft limit on macOS is 256."""
    if sys.platform != "win32":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft_limit, min(OPEN_FILE_LIMIT, hard_limit)), hard_limit))
