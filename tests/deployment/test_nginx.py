"""Behind nginx with TLS, set up just as docs/hosting.md says."""

import http.client
import re
import ssl
import subprocess
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from accounts.throttling import MAX_FAILURES_PER_CLIENT_AND_ACCOUNT
from tests.deployment.client import RemoteCampaign, assert_created, log_in
from tests.support.factories import PASSWORD
from tests.support.server import ROOT, Server, find_free_port, find_program, wait_until

MAIN_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    access_log access.log;
    include brink.conf;
}
"""


@dataclass
class Proxy:
    server: Server
    directory: Path
    port: int
    trust: ssl.SSLContext

    def create_client(self, address="127.0.0.1"):
        transport = httpx.HTTPTransport(verify=self.trust, local_address=address)
        return self.server.create_client(base_url=self.url, transport=transport, headers={"Origin": self.url})

    @property
    def url(self):
        return f"https://localhost:{self.port}"


@pytest.fixture(scope="module")
def proxy(new_shared_server, tmp_path_factory):
    nginx = find_program("nginx")
    openssl = find_program("openssl")
    directory = tmp_path_factory.mktemp("nginx")
    port = find_free_port()
    server = new_shared_server(BRINK_URL=f"https://localhost:{port}").start("--access-log")
    server.run_command("adduser", "ana", "--password-stdin", stdin=PASSWORD).check_returncode()
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem"
    subprocess.run([openssl, *request.split()], cwd=directory, capture_output=True, check=True)

    documented = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)[1]
    (directory / "brink.conf").write_text(
        documented.replace("443", f"127.0.0.1:{port}")
        .replace(":8000", f":{server.port}")
        .replace("/etc/letsencrypt/live/brink.example.org/", "")
    )
    (directory / "nginx.conf").write_text(MAIN_CONFIGURATION)
    with subprocess.Popen([nginx, "-p", directory, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            wait_until((directory / "nginx.pid").exists, seconds=20)
            yield Proxy(server, directory, port, ssl.create_default_context(cafile=directory / "fullchain.pem"))
        finally:
            process.terminate()


def test_login_works_and_its_cookies_need_https(proxy):
    browser = proxy.create_client()

    response = log_in(browser, "ana", PASSWORD)

    assert response.status_code == 302
    assert {cookie.name: cookie.secure for cookie in browser.cookies.jar}.items() >= {("sessionid", True)}
    assert all(cookie.secure for cookie in browser.cookies.jar)
    assert browser.get("/accounts/").status_code == 200
    assert response.headers["Strict-Transport-Security"] == "max-age=31536000"


def test_cross_origin_form_is_rejected(proxy):
    assert log_in(proxy.create_client(), "ana", PASSWORD, Origin="https://elsewhere.example").status_code == 403


def test_streams_are_not_buffered(proxy):
    campaign = RemoteCampaign(proxy.server)
    stream = campaign.open_stream(http.client.HTTPSConnection("localhost", proxy.port, timeout=15, context=proxy.trust))

    for _ in range(3):
        assert assert_created(campaign.roll()) == stream.read_entry()


def test_login_throttle_uses_the_forwarded_client_address(proxy):
    stranger = proxy.create_client("127.0.0.2")
    for _ in range(MAX_FAILURES_PER_CLIENT_AND_ACCOUNT):
        log_in(stranger, "ana", "a guess")

    assert log_in(stranger, "ana", PASSWORD, **{"X-Forwarded-For": "127.0.0.9"}).status_code == 429
    assert log_in(proxy.create_client("127.0.0.3"), "ana", PASSWORD).status_code == 302


def test_invite_uses_the_public_url_and_is_redacted_from_logs(proxy):
    campaign = RemoteCampaign(proxy.server)
    invite = assert_created(campaign.api.post(f"campaigns/{campaign.id}/invites/", json={"role": "player"}))

    assert invite["url"].startswith(proxy.url)
    assert proxy.create_client().get(invite["url"]).status_code == 200
    assert "GET /join/***/" in proxy.server.output
    logs = proxy.server.output + "".join(log.read_text() for log in proxy.directory.glob("*.log"))
    assert invite["code"] not in logs


def test_http_redirects_to_https(proxy):
    assert proxy.server.anonymous_client.get("/accounts/login/").headers["Location"] == f"{proxy.url}/accounts/login/"


def test_the_deployment_check_is_clean(proxy):
    process = proxy.server.run_command("check", "--deploy", "--fail-level", "WARNING")

    assert (process.stderr, process.stdout) == ("", "System check identified no issues (2 silenced).\n")
