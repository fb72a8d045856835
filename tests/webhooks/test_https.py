"""Tests TLS through the private-address filter, which is mocked to accept loopback."""

import ssl
import subprocess

import pytest

from integrations.webhooks.backends.base import WebhookMessage
from integrations.webhooks.client import send_message
from tests.support.server import find_program


@pytest.fixture
def certificate(tmp_path):
    path = tmp_path / "localhost.pem"
    key_options = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", path]
    name_options = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(
        [find_program("openssl"), "req", "-x509", *key_options, *name_options, "-out", path],
        check=True,
        capture_output=True,
    )
    return path


@pytest.fixture
def tls_receiver(receiver_factory, certificate, monkeypatch):
    receiver = receiver_factory()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    accept = receiver.get_request

    def accept_with_tls():
        connection, address = accept()
        return context.wrap_socket(connection, server_side=True), address

    receiver.get_request = accept_with_tls
    monkeypatch.setattr("requests_hardened.ip_filter_adapter.filter_host", lambda *_, **__: "127.0.0.1")
    return receiver


def test_message_is_sent_over_tls_with_original_host_header(tls_receiver, certificate, monkeypatch):
    monkeypatch.setattr("requests.adapters.DEFAULT_CA_BUNDLE_PATH", str(certificate))
    host = f"localhost:{tls_receiver.server_port}"
    assert send_message(WebhookMessage(f"https://{host}/hook", b"{}")).status == 200
    assert tls_receiver.received[0].headers["Host"] == host


def test_untrusted_certificate_prevents_delivery(tls_receiver):
    assert (
        "certificate"
        in send_message(WebhookMessage(f"https://localhost:{tls_receiver.server_port}/hook", b"{}")).detail
    )
    assert tls_receiver.received == []
