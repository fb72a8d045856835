import re
import socket
import stat
from types import SimpleNamespace

import ifaddr
import pytest

from brink.server.runner import get_lan_addresses
from tests.deployment.client import run_concurrently
from tests.support.factories import PASSWORD
from tests.support.server import find_free_port, skip_or_fail, wait_until

on_sqlite = pytest.mark.only_on("sqlite")


def assert_exits_with(message, process):
    assert process.returncode == 1
    (line,) = process.stderr.splitlines()
    assert message in line


def record_unknown_migration():
    from django.db import connection
    from django.db.migrations.recorder import MigrationRecorder

    MigrationRecorder(connection).record_applied("audit", "9999_from_a_later_version")


def get_sqlite_pragmas():
    from django.db import connection

    with connection.cursor() as cursor:
        return [cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous", "fullfsync")]


def test_setup_link_is_printed_until_the_first_account_exists(new_server):
    server = new_server().start()
    link = re.search(r"first account.*\n\s*(\S+)", server.output)[1]
    browser = server.create_client()
    browser.get(link)
    form = {"username": "gwen", "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}

    assert browser.post(link, data=form).status_code == 302
    assert server.stop() == 0
    assert "first account" not in server.start().output
    assert browser.get("/accounts/").status_code == 200


@on_sqlite
def test_concurrent_first_starts_in_one_directory_succeed(new_server):
    first = new_server()
    second = new_server(BRINK_DATA_DIR=str(first.data))
    first.launch()
    second.launch()
    wait_until(lambda: first.is_healthy() and second.is_healthy())

    assert (
        second.create_client(cookies={"sessionid": first.get_account("gwen").session}).get("/accounts/").status_code
        == 200
    )


@on_sqlite
def test_only_the_owner_can_read_the_key_and_the_database(server):
    files = [server.data / name for name in ("secret_key", "brink.sqlite3", "brink.sqlite3-wal")]

    assert [stat.S_IMODE(path.stat().st_mode) for path in (server.data, *files)] == [0o700, 0o600, 0o600, 0o600]


@on_sqlite
def test_sqlite_syncs_its_journal_at_every_commit(server):
    assert server.call(get_sqlite_pragmas) == ["wal", 2, 1]


@on_sqlite
@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"BRINK_URL": "brink.example.org"}, "start it with https://"),
        ({"BRINK_RATE_LIMIT": "lots"}, "0 for no limit"),
        ({"BRINK_DATA_DIR": f"{__file__}/data"}, "set BRINK_DATA_DIR"),
        ({"BRINK_PROXIES": "my-proxy"}, "IP addresses"),
        ({"DATABASE_URL": f"postgresql://127.0.0.1:{find_free_port()}/brink"}, "check that PostgreSQL is running"),
    ],
)
def test_invalid_setting_exits_with_a_remedy(new_server, variables, message):
    assert_exits_with(message, new_server(**variables).run_command("serve", "--port", 0))


@on_sqlite
def test_port_in_use_exits_with_a_remedy(new_server):
    server = new_server()
    with socket.create_server(("127.0.0.1", server.port)):
        assert_exits_with(f"--port {server.port + 1}", server.run_command("serve", "--port", server.port))


@on_sqlite
def test_corrupt_database_exits_with_a_remedy(new_server):
    server = new_server()
    server.data.mkdir()
    (server.data / "brink.sqlite3").write_text("Not a database. " * 100)

    assert_exits_with("restore a backup", server.run_command("serve", "--port", 0))


def test_adduser_runs_concurrently_before_the_first_start(new_server):
    server = new_server()

    added = run_concurrently(
        3, lambda number: server.run_command("adduser", f"gm{number}", "--password-stdin", stdin=PASSWORD)
    )

    assert [command.stdout for command in added] == [f"Made the account gm{number}.\n" for number in range(3)]


def test_database_from_a_newer_version_is_rejected(new_server):
    server = new_server()
    server.call(record_unknown_migration)

    assert_exits_with("upgrade Brink", server.run_command("serve", "--port", 0))


@on_sqlite
def test_invite_url_uses_the_lan_address_with_lan_option(new_server):
    if all(ip.ip.startswith("127.") for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4):
        skip_or_fail("This test needs a machine that is on a network.")
    server = new_server().start("--lan", "--workers", "2")
    address = f"{get_lan_addresses()[0]}:{server.port}"
    api = server.create_api_client(server.get_account("gwen"))
    campaign = api.post("campaigns/", json={"name": "The Long Noon", "system": "exalted"}).json()["id"]

    invite = api.post(f"campaigns/{campaign}/invites/", json={"role": "player"}).json()

    assert invite["url"] == f"http://{address}/join/{invite['code']}/"
    assert server.anonymous_client.get("/accounts/login/", headers={"Host": address}).status_code == 200
    assert address in server.output
    assert "▀" in server.output


def test_home_network_address_sorts_before_vpn_and_docker(monkeypatch):
    addresses = ["127.0.0.1", "172.17.0.1", "169.254.3.3", "10.8.0.2", "192.168.1.20"]
    adapters = [SimpleNamespace(ips=[ifaddr.IP(address, 24, "adapter")]) for address in addresses]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)

    assert get_lan_addresses() == ["192.168.1.20", "10.8.0.2", "172.17.0.1"]
