from datetime import timedelta

import pytest
from django.utils import timezone

from integrations.webhooks.models import Webhook
from tests.webhooks.mock_discord import RESET_AFTER_SECONDS, MockDiscord


@pytest.fixture
def discord(receiver):
    return MockDiscord(receiver)


@pytest.mark.parametrize(
    ("site_url", "has_link"),
    [("http://nas:8000", False), ("http://[::1]:8000", False), ("http://192.168.1.20:8000", True)],
)
def test_test_message_and_entries_are_accepted_for_any_site_url(
    exalted, create_webhook, discord, deliver_webhooks, settings, site_url, has_link
):
    settings.BRINK_URL = site_url
    exalted.gwen.api_client.post(create_webhook("discord") + "test/")
    exalted.run_action("end-scene")
    deliver_webhooks()
    assert ["url" in message["embeds"][0]["author"] for message in discord.messages] == [has_link] * 2


@pytest.mark.parametrize("prefix", ["/api/", "/api/v6/", "/api/v10/"])
def test_version_10_is_called(exalted, create_webhook, receiver, discord, deliver_webhooks, prefix):
    discord.is_forum = True
    create_webhook("discord", url=receiver.url.replace("/api/", prefix) + "?thread_id=7")
    exalted.run_action("end-scene")
    deliver_webhooks()
    assert len(discord.messages) == 1


def test_forum_without_thread_id_disables_webhook_with_remedy(exalted, create_webhook, discord, deliver_webhooks):
    discord.is_forum = True
    path = create_webhook("discord")
    exalted.run_action("end-scene")
    deliver_webhooks()
    assert "?thread_id=" in exalted.gwen.api_client.get(path).json()["stopped"]
    assert exalted.gwen.api_client.get(path + "deliveries/").json()["results"][0]["state"] == "waiting"


def test_no_request_is_sent_until_exhausted_rate_limit_resets(
    exalted, create_webhook, receiver, discord, deliver_webhooks
):
    discord.remaining_requests = 2
    path = create_webhook("discord")
    for _ in range(3):
        exalted.run_action("end-scene")
    started_at = timezone.now()
    deliver_webhooks()
    exalted.gwen.api_client.post(path + "test/")
    deliver_webhooks()
    assert len(receiver.received) == 2
    assert Webhook.objects.get().next_attempt_at >= started_at + timedelta(seconds=RESET_AFTER_SECONDS)

    discord.remaining_requests = 5
    Webhook.objects.update(next_attempt_at=timezone.now())
    deliver_webhooks()
    assert len(discord.messages) == len(receiver.received) == 4
