"""Tests URL validation and the private-address filter. DNS and socket connections are mocked."""

import socket
from io import BytesIO
from zipfile import ZipFile

import pytest

from integrations.webhooks.schemas import PRIVATE_ADDRESS_MESSAGE, generate_secret


def post_webhook(exalted, campaign_url, url, **fields):
    return exalted.gwen.api_client.post(
        campaign_url + "webhooks/", {"kind": "signed", "url": url, "secret": generate_secret()} | fields
    )


@pytest.fixture
def mock_dns(mock_network, monkeypatch):
    """A function that queues IP addresses. Each mocked lookup of a `.invalid` host returns the next one."""
    queued_addresses = []

    def getaddrinfo(host, port, *args, **kwargs):
        address = queued_addresses.pop(0) if host.endswith(".invalid") else host
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return [(family, socket.SOCK_STREAM, 6, "", (address, port or 0))]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return lambda *addresses: queued_addresses.extend(addresses)


@pytest.fixture
def send_test_message(exalted, campaign_url, deliver_webhooks, monkeypatch):
    """A function that creates a webhook, sends a test message, and returns the webhook and the delivery."""
    # On reconnecting, PostgreSQL's driver would resolve its host through the mock.
    monkeypatch.setattr("django.db.connection.close", lambda: None)

    def create_and_send():
        path = f"{campaign_url}webhooks/{post_webhook(exalted, campaign_url, 'https://bot.invalid/hook').json()['id']}/"
        exalted.gwen.api_client.post(path + "test/")
        deliver_webhooks()
        return exalted.gwen.api_client.get(path).json(), exalted.gwen.api_client.get(path + "deliveries/").json()[
            "results"
        ][0]

    return create_and_send


@pytest.mark.parametrize("address", ["127.0.0.1", "10.0.0.7", "169.254.0.7", "100.64.0.7", "::1", "::ffff:10.0.0.7"])
def test_host_resolving_to_private_address_is_not_connected_to(send_test_message, mock_dns, mock_network, address):
    mock_dns(address)
    assert send_test_message()[0]["stopped"] == PRIVATE_ADDRESS_MESSAGE
    assert mock_network == []


def test_connection_uses_the_validated_address(send_test_message, mock_dns, mock_network, caplog):
    mock_dns("93.184.216.7", "10.0.0.7")
    assert send_test_message()[1]["detail"] == "It could not be reached."
    assert mock_network == [("93.184.216.7", 443)]
    assert "/hook" not in caplog.text


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "2130706433", "0x7f.1", "[::1]", "10.0.0.7\\@bot.lan"])
def test_literal_private_address_is_rejected_on_creation(exalted, campaign_url, mock_network, settings, host):
    settings.BRINK_WEBHOOK_HOSTS = ["bot.lan"]
    assert post_webhook(exalted, campaign_url, f"http://{host}/").json()["detail"] == PRIVATE_ADDRESS_MESSAGE


@pytest.mark.parametrize(
    ("fields", "expected_detail"),
    [
        ({"url": "file:///hush"}, "whole web address"),
        ({"url": "https://discord.invalid/channels/1/hush", "kind": "discord"}, "not a Discord webhook"),
        ({"secret": ""}, "needs a secret"),
        ({"secret": "whsec_hush"}, "24 to 64"),
        ({"mention": "@gwen"}, "user ID"),
        ({"events": []}, "at least one event"),
    ],
)
def test_validation_error_gives_reason_without_credentials(
    exalted, campaign_url, mock_network, fields, expected_detail
):
    response = post_webhook(exalted, campaign_url, **{"url": "https://bot.invalid/hush"} | fields)
    assert response.status_code == 400
    assert expected_detail in response.json()["detail"]
    assert "hush" not in response.text


def test_url_and_secret_are_absent_from_responses_and_exports(exalted, campaign_url, mock_network):
    secret = generate_secret()
    created = post_webhook(exalted, campaign_url, "https://hush.invalid/hush", secret=secret)
    path = f"{campaign_url}webhooks/{created.json()['id']}/"
    responses = [
        created,
        exalted.gwen.api_client.post(path + "test/"),
        exalted.gwen.api_client.patch(path, {"name": "Bot"}),
    ]
    responses += [exalted.gwen.api_client.get(url) for url in (campaign_url + "webhooks/", path, path + "deliveries/")]
    responses.append(exalted.gwen.client.get(f"/campaigns/{exalted.id}/webhooks/"))
    for response in responses:
        assert response.status_code < 300
        assert "hush" not in response.text
        assert secret not in response.text
    export = ZipFile(BytesIO(exalted.gwen.api_client.get(campaign_url + "export/").getvalue()))
    exported = b"".join(map(export.read, export.namelist())).decode()
    assert "The Long Noon" in exported
    assert "hush" not in exported
    assert secret not in exported


def test_webhooks_require_game_master(exalted, campaign_url):
    for user, status in ((exalted.ana, 403), (exalted.sam, 403), (exalted.olga, 404)):
        assert user.api_client.get(campaign_url + "webhooks/").status_code == status
        assert user.client.get(f"/campaigns/{exalted.id}/webhooks/").status_code == status
