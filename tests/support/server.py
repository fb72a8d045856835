"""Runs `brink serve` as a subprocess on a free loopback port, with its own data directory and database."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from multiprocessing import get_context
from pathlib import Path
from urllib.parse import urlsplit

import django
import httpx
import psycopg
import pytest

pytest.register_assert_rewrite("tests.deployment.client")

ROOT = Path(__file__).resolve().parents[2]
BRINK_COMMAND = [sys.executable, str(ROOT / "manage.py")]


def pytest_collection_modifyitems(items):
    database = "postgresql" if os.environ.get("DATABASE_URL") else "sqlite"
    items[:] = [item for item in items if all(mark.args == (database,) for mark in item.iter_markers("only_on"))]


def skip_or_fail(reason):
    """Skip a test whose prerequisite is missing, or fail it in CI."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def find_program(*names):
    """Return the path of the first installed program in `names`. Debian installs some outside the PATH."""
    directories = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    for name in names:
        if path := shutil.which(name, path=os.pathsep.join(directories)):
            return path
    return skip_or_fail(f"This test needs {names[0]} on the PATH.")


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Timed out after {seconds} seconds."
        time.sleep(0.02)
    return result


@dataclass(frozen=True)
class Account:
    name: str
    token: str
    session: str


class Server:
    def __init__(self, directory, **variables):
        self.data = directory / "data"
        self.log = directory / "output.txt"
        self.port = find_free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.variables = {"BRINK_DATA_DIR": str(self.data), "BRINK_RATE_LIMIT": "0", **variables}
        self.process = None
        self.cleanups = ExitStack()
        self.cleanups.callback(self._print_tracebacks)
        self.cleanups.callback(self.stop, signal.SIGKILL)

    @property
    def environment(self):
        return os.environ | self.variables

    @property
    def output(self):
        """The output of the latest start."""
        return self.log.read_text()

    def launch(self, *options, command=BRINK_COMMAND):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "serve", "--port", str(self.port), *options],
                env=self.environment,
                cwd=self.log.parent,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    def start(self, *options, command=BRINK_COMMAND):
        self.launch(*options, command=command)
        wait_until(self.is_healthy)
        return self

    def is_healthy(self):
        assert self.process.poll() is None, self.output
        try:
            return self.anonymous_client.get("/healthz").status_code == 200
        except httpx.TransportError:
            return False

    def stop(self, signal_number=signal.SIGTERM):
        """Signal the server and its workers, and return the exit status."""
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal_number)
            return self.process.wait(timeout=30)
        return None

    def run_command(self, *arguments, stdin=""):
        """Runs `brink ARGUMENTS` in this installation."""
        arguments = [*BRINK_COMMAND, *map(str, arguments)]
        return subprocess.run(arguments, env=self.environment, input=stdin, capture_output=True, text=True, timeout=120)

    def call(self, function, *arguments):
        """Call a module-level function in a process with Django set up for this installation."""
        return self._django_process.submit(_call_and_close_connection, function, *arguments).result()

    def get_account(self, name):
        """Get or create the account and log it in. A new account may create campaigns."""
        return self.call(_log_in_account, name)

    def create_client(self, **options):
        # No test uses this client for TLS, and loading the certificate store is slow.
        defaults = {"base_url": self.url, "timeout": 60, "trust_env": False, "verify": False}
        client = httpx.Client(**defaults | options)
        self.cleanups.callback(client.close)
        return client

    def create_api_client(self, account):
        """A REST client whose paths start after /api/v1/."""
        headers = {"Authorization": f"Bearer {account.token}"}
        if self.variables.get("BRINK_URL", "").startswith("https://"):
            headers["X-Forwarded-Proto"] = "https"
        return self.create_client(base_url=f"{self.url}/api/v1/", headers=headers)

    def _print_tracebacks(self):
        """Print tracebacks for pytest's failure report, where a 500 status alone would not show the cause."""
        if self.process and "Traceback" in self.output:
            print(self.output)

    @cached_property
    def anonymous_client(self):
        return self.create_client()

    @cached_property
    def _django_process(self):
        pool = ProcessPoolExecutor(1, get_context("spawn"), initializer=_set_up_django, initargs=[self.variables])
        return self.cleanups.enter_context(pool)


def _set_up_django(variables):
    os.environ.update(variables, DJANGO_SETTINGS_MODULE="brink.settings")
    django.setup()


def _call_and_close_connection(function, *arguments):
    from django.db import connection

    try:
        return function(*arguments)
    finally:
        connection.close()


def _log_in_account(name):
    from django.conf import settings
    from django.test import Client

    from accounts.models import Token, User

    user = User.objects.filter(username=name).first() or User.objects.create_user(name, may_create_campaigns=True)
    client = Client()
    client.force_login(user)
    return Account(
        name, Token.objects.create_token(user, "Tests")[1], client.cookies[settings.SESSION_COOKIE_NAME].value
    )


@contextmanager
def create_database(server_url):
    """Yield the URL of a new empty database on the server of `server_url`."""
    name = f"brink_test_{secrets.token_hex(6)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    yield server_url.replace(
        f"{urlsplit(server_url).netloc}{urlsplit(server_url).path}", f"{urlsplit(server_url).netloc}/{name}"
    )
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def _create_server_factory(tmp_path_factory):
    with ExitStack() as cleanups:

        def create_server(**variables):
            if "DATABASE_URL" not in variables and (url := os.environ.get("DATABASE_URL")):
                variables["DATABASE_URL"] = cleanups.enter_context(create_database(url))
            server = Server(tmp_path_factory.mktemp("server"), **variables)
            cleanups.enter_context(server.cleanups)
            return server

        yield create_server


@pytest.fixture
def new_server(tmp_path_factory):
    """`new_server(BRINK_URL=...).start("--demo")` is an installation for one test alone."""
    with _create_server_factory(tmp_path_factory) as create_server:
        yield create_server


@pytest.fixture(scope="module")
def new_shared_server(tmp_path_factory):
    """As `new_server`, for a fixture that a whole module shares."""
    with _create_server_factory(tmp_path_factory) as create_server:
        yield create_server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One running server for the whole run. Each test makes its own campaign on it."""
    with _create_server_factory(tmp_path_factory) as create_server:
        yield create_server().start()
