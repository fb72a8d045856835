import ipaddress
import socket
import sys
from typing import Any

import segno
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.one_time_links import create_login_link, create_setup_link
from brink.db import maintenance, migrate
from brink.server import runner
from play.demo import get_or_create_demo


class Command(BaseCommand):
    help = "Brings the database up to date, then serves Brink."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000, help="(default: 8000)")
        parser.add_argument("--lan", action="store_true", help="let phones on this network in, and show a QR code")
        parser.add_argument("--workers", type=int, default=1, metavar="N", help="server processes (default: 1)")
        parser.add_argument("--demo", action="store_true", help="open ready campaigns, and print links into them")
        parser.add_argument("--access-log", action="store_true", help="log every request, without links' secrets")

    def handle(self, host: str | None, port: int, lan: bool, workers: int, demo: bool, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        if lan and settings.BRINK_URL.startswith("https://"):
            raise CommandError("--lan serves plain HTTP, but BRINK_URL starts with https://: leave out one of them.")
        listener = runner.create_listener(host or ("0.0.0.0" if lan else "127.0.0.1"), port)
        base_url, overrides = _get_base_url(listener, lan)
        with migrate.acquire_migration_lock():
            migrate.apply_migrations()
            links = _create_login_links(demo)
        self._print_banner(base_url, links, lan)
        maintenance.start_maintenance_threads()
        runner.Server(workers, options["access_log"], overrides).serve_on(listener)

    def _print_banner(self, base_url: str, links: dict[str, str], lan: bool) -> None:
        self.stdout.write(f"Brink is at {base_url}/ (Ctrl+C stops it). Its data folder is {settings.DATA_DIR}")
        if lan:
            self.stdout.write("\nPhones on this network can scan this:")
            # The compact form uses block characters, which encodings such as cp1252 lack.
            segno.make_qr(f"{base_url}/").terminal(compact=sys.stdout.encoding.lower().startswith("utf"))
            if others := [other for other in runner.get_lan_addresses() if f"//{other}:" not in base_url]:
                self.stdout.write(f"If they cannot reach it, add --host {' or --host '.join(others)}")
        for label, path in links.items():
            self.stdout.write(f"\n{label} (the link works once):\n  {base_url}{path}")
        self.stdout.flush()


def _create_login_links(demo: bool) -> dict[str, str]:
    links = {"Make the first account": path} if (path := create_setup_link()) else {}
    if demo:
        links |= {f"{label} of the demo": create_login_link(user) for label, user in get_or_create_demo().items()}
    return links


def _get_base_url(listener: socket.socket, lan: bool) -> tuple[str, dict[str, Any]]:
    """Return the server's base URL and the settings overrides that depend on it."""
    if settings.BRINK_URL:
        return settings.BRINK_URL, {}
    host, port = listener.getsockname()[:2]
    bound_address = ipaddress.ip_address(host)
    if bound_address.is_unspecified:
        host = runner.get_lan_addresses()[0] if lan else "localhost"
    base_url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    # The host names of a machine on a network cannot be enumerated.
    overrides: dict[str, Any] = {
        "ALLOWED_HOSTS": [*settings.ALLOWED_HOSTS, host] if bound_address.is_loopback else ["*"]
    }
    if lan:
        # Invite links created through localhost must still work on a phone.
        overrides["BRINK_URL"] = base_url
    return base_url, overrides
