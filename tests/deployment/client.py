"""HTTP client helpers for a campaign on a real server."""

import http.client
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from threading import Barrier

from tests.support.factories import AZURE_SKY


def assert_created(response):
    assert response.status_code == 201, response.text
    return response.json()


def run_concurrently(count, function):
    """Runs `job(0)`, `job(1)` and so on in threads that start together, and gives their results."""
    barrier = Barrier(count)

    def run(number):
        barrier.wait()
        return function(number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


class RemoteCampaign:
    """Gwen runs an Exalted campaign, with Azure Sky in it."""

    def __init__(self, server, **sheet):
        self.server = server
        self.gwen = server.get_account("gwen")
        self.api = server.create_api_client(self.gwen)
        self.id = assert_created(self.api.post("campaigns/", json={"name": "The Long Noon", "system": "exalted"}))["id"]
        azure = {"name": "Azure Sky", "sheet": AZURE_SKY | sheet}
        self.azure = assert_created(self.api.post(f"campaigns/{self.id}/characters/", json=azure))["id"]

    def with_server(self, server):
        """Return a client for the same campaign on another server."""
        campaign = copy(self)
        campaign.server = server
        campaign.api = server.create_api_client(self.gwen)
        return campaign

    def run_action(self, action, *, key=None, **data):
        headers = {"Idempotency-Key": key} if key else {}
        return self.api.post(f"characters/{self.azure}/actions/{action}/", json=data, headers=headers)

    def roll(self, **options):
        return self.run_action("roll", **{"dice": 5} | options)

    def award_experience(self, key=None):
        award = {"points": 1, "note": key or ""}
        headers = {"Idempotency-Key": key} if key else {}
        return self.api.post(f"campaigns/{self.id}/actions/award-experience/", json=award, headers=headers)

    def get_sheet(self):
        return self.api.get(f"characters/{self.azure}/").json()["sheet"]

    def get_log(self):
        entries = []
        url = f"campaigns/{self.id}/log/?after=0"
        while url:
            page_data = self.api.get(url).json()
            entries += page_data["results"]
            url = page_data["next"]
        return entries

    def open_stream(self, connection=None):
        connection = connection or http.client.HTTPConnection("127.0.0.1", self.server.port, timeout=30)
        self.server.cleanups.callback(connection.close)
        headers = {"Authorization": f"Bearer {self.gwen.token}", "Accept-Encoding": "gzip"}
        connection.request("GET", f"/api/v1/campaigns/{self.id}/stream/", headers=headers)
        return EventStream(connection.getresponse())

    def assert_consistent(self):
        """The chain verifies, has no gap, and its changes add up to the sheet."""
        verified = self.server.run_command("verify")
        assert verified.returncode == 0, verified.stdout + verified.stderr
        log = self.get_log()
        replayed = {}
        assert [entry["number"] for entry in log] == list(range(1, len(log) + 1))
        for change in (change for entry in log for change in entry["changes"] if change["character"] == self.azure):
            for field, before in _flatten_fields(change["before"], change["field"]).items():
                assert replayed.pop(field) == before
            replayed |= _flatten_fields(change["after"], change["field"])
        sheet = self.get_sheet()
        assert {field: value for field, value in replayed.items() if field.split(".")[0] in sheet} == _flatten_fields(
            sheet
        )


class EventStream:
    def __init__(self, response):
        assert response.status == 200
        self.response = response

    def __iter__(self):
        return (json.loads(line[5:]) for line in self.response if line.startswith(b"data:"))

    def read_entry(self):
        return next(iter(self))


def open_small_buffer_connection(server):
    """Open a connection whose buffers fill after a few kilobytes, like a sleeping phone's."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.sock = socket.socket()
    connection.sock.settimeout(30)
    connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    connection.sock.connect(("127.0.0.1", server.port))
    return connection


def log_in(client, name, password, **headers):
    client.get("/accounts/login/")
    form = {"username": name, "password": password, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
    return client.post("/accounts/login/", data=form, headers=headers)


def _flatten_fields(value, *path):
    """Flatten `value` into a dict keyed by dotted paths that start with `path`."""
    if isinstance(value, dict):
        return {field: leaf for key, part in value.items() for field, leaf in _flatten_fields(part, *path, key).items()}
    return {} if value is None else {".".join(path): value}
