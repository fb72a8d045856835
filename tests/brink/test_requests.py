"""Middleware and request limits, on a real server."""

import http.client
import json
import re
import socket
from contextlib import ExitStack, closing

import pytest

from brink import staticfiles
from brink.server import request_limits
from brink.server.wsgi_adapter import BULK_THREAD_COUNT, REQUEST_THREAD_COUNT
from core.request_policy import MAX_BODY_BYTES, MIB
from tests.characters.file_factories import build_image
from tests.deployment.client import RemoteCampaign, assert_created


def send_raw_request(server, request):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=15)
    connection.sendall(request.encode())
    return connection


def get_raw_response(server, request):
    with send_raw_request(server, request) as connection, closing(http.client.HTTPResponse(connection)) as response:
        response.begin()
        return response.status, response.read().decode()


def test_pages_have_security_headers(server):
    headers = server.anonymous_client.get("/accounts/login/").headers

    assert "default-src 'self'; script-src 'self';" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Frame-Options"] == "DENY"
    assert headers["Referrer-Policy"] == "same-origin"
    assert "private" in headers["Cache-Control"]


def test_responses_are_compressed_and_static_files_are_immutable(server):
    page = server.anonymous_client.get("/accounts/login/")
    styles = server.anonymous_client.get(re.search(r'"(/static/\S+\.css)"', page.text)[1])

    assert page.headers["Content-Encoding"] == styles.headers["Content-Encoding"] == "gzip"
    assert "immutable" in styles.headers["Cache-Control"]


def test_static_version_changes_with_file_content(tmp_path):
    (tmp_path / "base.css").write_text("a { color: gold }")
    first = staticfiles.compute_version([tmp_path])
    assert staticfiles.compute_version([tmp_path]) == first

    (tmp_path / "base.css").write_text("a { color: teal }")
    assert staticfiles.compute_version([tmp_path]) != first


def test_unknown_host_error_names_brink_url(server):
    response = server.anonymous_client.get("/accounts/login/", headers={"Host": "brink.example.org"})

    assert (response.status_code, "BRINK_URL" in response.text) == (400, True)


@pytest.mark.parametrize(
    ("path", "mebibytes"),
    [("campaigns/", 2), ("campaigns/abc/characters/import/", 20), ("campaigns/import/", 1024)],
)
def test_oversized_content_length_is_rejected_before_the_body_is_read(server, path, mebibytes):
    length = mebibytes * MIB + 1

    status, body = get_raw_response(server, f"POST /api/v1/{path} HTTP/1.1\r\nContent-Length: {length}\r\n\r\n")

    assert status == 413
    assert json.loads(body) == {
        "code": "too_large",
        "detail": f"That is too large: at most {mebibytes:,} MiB can be sent here.",
        "fields": {},
    }


def test_chunked_body_is_read_up_to_the_limit(server):
    campaign = RemoteCampaign(server)

    def post(*chunks):
        path = f"characters/{campaign.azure}/actions/roll/"
        return campaign.api.post(path, content=iter(chunks), headers={"Content-Type": "application/json"})

    assert len(assert_created(post(b'{"dice"', b": 7}"))["rolls"][0]["faces"]) == 7
    assert post(b" " * MAX_BODY_BYTES, b"{}").status_code == 413


def test_oversized_headers_are_rejected(server):
    status, body = get_raw_response(
        server, "GET / HTTP/1.1\r\nCookie: ".ljust(request_limits.MAX_HEADER_BYTES + 1, "a")
    )

    assert (status, "at most 256 KiB" in body) == (400, True)


@pytest.mark.parametrize("path", ["/join/a%00b/", "/accounts/login/?next=%00"])
def test_nul_in_url_is_rejected(server, path):
    assert server.anonymous_client.get(path).status_code == 400


def test_pages_and_api_calls_share_an_accounts_rate_limit(new_server):
    server = new_server(BRINK_RATE_LIMIT="3").start()
    gwen, ana = server.get_account("gwen"), server.get_account("ana")
    browser = server.create_client(cookies={"sessionid": gwen.session})

    assert [browser.get(path).status_code for path in ("/accounts/", "/api/v1/campaigns/", "/accounts/")] == [200] * 3
    response = browser.get("/accounts/")

    assert (response.status_code, "3 requests a minute" in response.text) == (429, True)
    assert server.create_client(cookies={"sessionid": ana.session}).get("/accounts/").status_code == 200


def test_slow_clients_do_not_block_a_roll(server):
    campaign = RemoteCampaign(server)
    headers = f"Host: localhost\r\nAuthorization: Bearer {campaign.gwen.token}\r\nContent-Length: 999"
    kinds = {"campaigns/": "application/json", "campaigns/import/": "multipart/form-data; boundary=x"}

    with ExitStack() as slow_clients:
        for path, kind in [*kinds.items()] * max(REQUEST_THREAD_COUNT, BULK_THREAD_COUNT):
            request = f"POST /api/v1/{path} HTTP/1.1\r\n{headers}\r\nContent-Type: {kind}\r\n\r\n"
            slow_clients.enter_context(send_raw_request(server, request))
        campaign.api.timeout = request_limits.CLIENT_TIMEOUT_SECONDS / 2

        assert_created(campaign.roll())


def test_slow_uploads_do_not_block_an_export_or_a_chain_check(server):
    campaign = RemoteCampaign(server)
    request = "POST /api/v1/campaigns/import/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n"
    request += f"Authorization: Bearer {campaign.gwen.token}\r\nContent-Type: multipart/form-data; boundary=x\r\n\r\n"

    with ExitStack() as slow_clients:
        for _ in range(2 * BULK_THREAD_COUNT):
            slow_clients.enter_context(send_raw_request(server, request))
        campaign.api.timeout = request_limits.CLIENT_TIMEOUT_SECONDS / 2

        for path in ("export/", "proof/check/"):
            assert campaign.api.get(f"campaigns/{campaign.id}/{path}").status_code == 200


@pytest.mark.parametrize(("path", "expected_status"), [("/api/v1/campaigns/import/", 401), ("/campaigns/import/", 403)])
def test_logged_out_upload_is_refused_before_its_body_is_read(server, path, expected_status):
    headers = f"Host: localhost\r\nCookie: csrftoken={'a' * 32}\r\nContent-Type: multipart/form-data; boundary=x"

    status, _ = get_raw_response(server, f"POST {path} HTTP/1.1\r\n{headers}\r\nContent-Length: {500 * MIB}\r\n\r\n")

    assert status == expected_status


@pytest.mark.parametrize("uses_session", [False, True])
def test_upload_larger_than_the_default_body_limit_arrives_whole(server, uses_session):
    campaign = RemoteCampaign(server)
    client = campaign.api
    path = f"characters/{campaign.azure}/portrait/"
    if uses_session:
        cookies = {"sessionid": campaign.gwen.session, "csrftoken": "a" * 32}
        client = server.create_client(cookies=cookies, headers={"X-CSRFToken": "a" * 32})
        path = f"/api/v1/{path}"

    assert client.post(path, files={"file": build_image() + bytes(2 * MAX_BODY_BYTES)}).status_code == 204
