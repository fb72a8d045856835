"""PostgreSQL's session settings, with PgBouncer and with `?options=` in DATABASE_URL."""

import subprocess
from urllib.parse import quote

import psycopg
import pytest

from tests.deployment.client import RemoteCampaign, assert_created
from tests.deployment.conftest import OWNER
from tests.support.server import find_free_port, find_program, wait_until

pytestmark = pytest.mark.only_on("postgresql")


@pytest.fixture
def pgbouncer_url(cluster, directory):
    """The URL of a PgBouncer, to which a test appends the database name `session` or `transaction`."""
    port = find_free_port()
    target = f"host=127.0.0.1 port={cluster.port} dbname=postgres user=brink"
    (directory / "pgbouncer.ini").write_text(
        f"[databases]\nsession = {target} pool_mode=session\ntransaction = {target} pool_mode=transaction\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
    )
    url = f"postgresql://brink@127.0.0.1:{port}/"
    with subprocess.Popen([find_program("pgbouncer"), "--quiet", directory / "pgbouncer.ini"], user=OWNER) as process:
        try:
            wait_until(lambda: psycopg.pq.PGconn.ping(f"{url}session".encode()) == psycopg.pq.Ping.OK)
            yield url
        finally:
            process.kill()


def get_session_settings():
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('lock_timeout'), current_setting('jit')")
        return cursor.fetchone()


def add_options(server, options):
    url = server.variables["DATABASE_URL"]
    server.variables["DATABASE_URL"] = f"{url}{'&' if '?' in url else '?'}options={quote(options)}"


def test_session_pooling_works_and_transaction_pooling_is_rejected(pgbouncer_url, new_server):
    process = new_server(DATABASE_URL=f"{pgbouncer_url}transaction").run_command("serve", "--port", 0)
    assert (process.returncode, "pool_mode = session" in process.stderr) == (1, True)

    server = new_server(DATABASE_URL=f"{pgbouncer_url}session").start()
    campaign = RemoteCampaign(server)
    stream = campaign.open_stream()
    assert assert_created(campaign.roll()) == stream.read_entry()
    assert server.call(get_session_settings) == ("10s", "off")
    wait_until(lambda: list(server.data.glob("backups/daily-*.zip")))


@pytest.mark.parametrize(("options", "expected"), [("-c work_mem=8MB", "10s"), ("-c lock_timeout=3s", "3s")])
def test_options_in_url_override_only_the_settings_that_they_name(new_server, options, expected):
    server = new_server()
    add_options(server, options)

    assert server.call(get_session_settings) == (expected, "off")


def test_read_only_database_exits_with_a_remedy(new_server):
    server = new_server()
    server.run_command("migrate", "accounts").check_returncode()
    add_options(server, "-c default_transaction_read_only=on")

    process = server.run_command("serve", "--port", 0)

    assert (process.returncode, "primary server" in process.stderr) == (1, True)
