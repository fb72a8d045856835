"""Reads settings from environment variables. Each error message says how to correct the value."""

import os
import secrets
import sqlite3
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "django.db.backends.postgresql"
KEY_FILE = "secret_key"
LOCK_TIMEOUT_SECONDS = 10
MAX_WAL_BYTES = 4 * 1024 * 1024


def get_variable(name: str) -> str:
    """Compose files and `.env` files leave a variable empty to mean unset."""
    return os.environ.get(name, "").strip()


def get_data_directory() -> Path:
    directory = Path(get_variable("BRINK_DATA_DIR") or user_data_path("brink", appauthor=False)).expanduser().resolve()
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot make {directory} ({error.strerror}): set BRINK_DATA_DIR to another."
        ) from None
    if not os.access(directory, os.W_OK):
        raise ImproperlyConfigured(f"Cannot write in {directory}: run Brink as its owner, or set BRINK_DATA_DIR.")
    return directory


def get_public_url() -> str:
    """Return BRINK_URL normalized like an Origin header, or "" if it is unset."""
    url = get_variable("BRINK_URL").rstrip("/").lower()
    if not url:
        return ""
    if not url.startswith(("http://", "https://")):
        raise ImproperlyConfigured("BRINK_URL has no scheme: start it with https://")
    try:
        parts = urlsplit(url)
        is_default_port = parts.port == {"http": 80, "https": 443}[parts.scheme]
        is_origin = parts.hostname and not parts.username and url == f"{parts.scheme}://{parts.netloc}"
    except ValueError:
        is_origin = False
    if not is_origin:
        raise ImproperlyConfigured("BRINK_URL takes a host and no path: write it like https://brink.example.org")
    return url.rpartition(":")[0] if is_default_port else url


def get_rate_limit() -> int:
    limit = get_variable("BRINK_RATE_LIMIT") or "1200"
    if not limit.isdecimal():
        raise ImproperlyConfigured("BRINK_RATE_LIMIT is not a whole number: give requests a minute, or 0 for no limit.")
    return int(limit)


def get_discord_api_url() -> str:
    """Return BRINK_DISCORD_API_URL or Discord's address, with the path of API version 10."""
    url = get_variable("BRINK_DISCORD_API_URL").rstrip("/") or "https://discord.com"
    if not url.startswith(("http://", "https://")):
        raise ImproperlyConfigured("BRINK_DISCORD_API_URL has no scheme: start it with https://")
    return url if url.endswith("/v10") else f"{url.removesuffix('/api')}/api/v10"


def get_list_variable(name: str) -> list[str]:
    return get_variable(name).lower().replace(",", " ").split()


def get_trusted_proxies() -> list[str]:
    """Return the networks of proxies that are trusted to set X-Forwarded-For."""
    try:
        return [
            str(ip_network(proxy, strict=False)) for proxy in get_list_variable("BRINK_PROXIES") or ["127.0.0.1", "::1"]
        ]
    except ValueError:
        raise ImproperlyConfigured("BRINK_PROXIES takes IP addresses: write it like 10.0.0.5,10.1.0.0/16") from None


def get_secret_key(directory: Path) -> str:
    if key := get_variable("BRINK_SECRET_KEY"):
        return key
    file = directory / KEY_FILE
    with FileLock(directory / "key.lock"):
        try:
            key = file.read_text(encoding="utf-8").strip("\0 \t\r\n") if file.exists() else ""
        except OSError, UnicodeError:
            raise ImproperlyConfigured(
                f"Cannot read {file}: fix its permissions, or delete it, which logs everyone out."
            ) from None
        # An empty file, as a crash can leave, has no key to preserve.
        if not key:
            key = secrets.token_urlsafe(48)
            write_secret_key(directory, key)
        return key


def write_secret_key(directory: Path, key: str) -> None:
    temporary_file = directory / f"{KEY_FILE}.part"
    temporary_file.touch(mode=0o600)
    with temporary_file.open("w", encoding="utf-8") as file:
        print(key, file=file, flush=True)
        os.fsync(file.fileno())
    temporary_file.replace(directory / KEY_FILE)


def get_database_config(directory: Path) -> dict[str, Any]:
    url = get_variable("DATABASE_URL")
    config = _get_postgresql_config(url) if url else _get_sqlite_config(directory / "brink.sqlite3")
    return config | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def has_wal_reset_bug() -> bool:
    """Whether a commit during a checkpoint can corrupt the database: https://sqlite.org/wal.html#walresetbug."""
    version = sqlite3.sqlite_version_info
    return not (version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45))


def _get_sqlite_config(file: Path) -> dict[str, Any]:
    # SQLite would create the file world-readable, and copies its mode to the journal files.
    if not file.exists():
        file.touch(mode=0o600)
    # On macOS, a commit reaches the drive only with fullfsync.
    pragmas = ["synchronous=FULL", "fullfsync=ON", f"journal_size_limit={MAX_WAL_BYTES}"]
    if has_wal_reset_bug():
        pragmas.append("wal_autocheckpoint=0")  # `brink.db.sqlite.run_checkpoints` replaces them.
    return {
        "ENGINE": SQLITE,
        "NAME": str(file),
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": LOCK_TIMEOUT_SECONDS,
            "init_command": "; ".join(f"PRAGMA {pragma}" for pragma in pragmas),
        },
    }


def _get_postgresql_config(url: str) -> dict[str, Any]:
    try:
        config = environ.Env.db_url_config(url) if url.startswith(("postgres://", "postgresql://")) else {}
    except ValueError:
        config = {}
    if not config.get("NAME"):
        raise ImproperlyConfigured(
            "DATABASE_URL names no PostgreSQL database: write it like postgresql://USER:PASSWORD@HOST:5432/NAME, "
            "with any punctuation in the password percent-encoded, or unset it to use SQLite."
        )
    timeout_options = {"connect_timeout": 5}
    # Use prepared statements: planning a roll's small queries takes longer than executing them.
    plan_cache_options = {"server_side_binding": True, "prepare_threshold": 5}
    return {**config, "ENGINE": POSTGRESQL, "OPTIONS": timeout_options | plan_cache_options | config.get("OPTIONS", {})}
