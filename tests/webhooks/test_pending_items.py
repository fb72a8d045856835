import pytest
from django.utils import timezone

from integrations.webhooks.models import Webhook


def get_dashboard(exalted, user=None):
    return (user or exalted.gwen).client.get(f"/campaigns/{exalted.id}/").text


def get_alert_count(exalted):
    return exalted.gwen.client.get(f"/campaigns/{exalted.id}/alerts/").json()["alerts"]


def test_failing_webhook_is_listed_from_second_failure_until_it_recovers(
    exalted, create_webhook, receiver, deliver_webhooks
):
    create_webhook(name="<Bot>")
    exalted.run_action("end-scene")
    states = []
    for receiver.default_status in (500, 500, 200):
        Webhook.objects.update(next_attempt_at=timezone.now())
        deliver_webhooks()
        states.append(("“&lt;Bot&gt;” is failing" in get_dashboard(exalted), get_alert_count(exalted)))
    assert states == [(False, 0), (True, 1), (False, 0)]


@pytest.mark.parametrize(
    ("status", "body", "expected_text"),
    [
        (404, b'{"code": 10015}', "is turned off. It was deleted in Discord."),
        (400, b'{"code": 200000}', "AutoMod blocked the message."),
        (400, b'{"code": []}', "was rejected. It answered 400."),
    ],
)
def test_discord_error_is_listed_for_game_master_only_until_webhook_is_deleted(
    exalted, create_webhook, receiver, deliver_webhooks, status, body, expected_text
):
    path = create_webhook("discord")
    assert "Needs you" not in get_dashboard(exalted)
    receiver.queued_responses = [(status, {}, body)]
    exalted.run_action("end-scene")
    deliver_webhooks()
    assert expected_text in get_dashboard(exalted)
    assert expected_text not in get_dashboard(exalted, exalted.ana)
    exalted.gwen.api_client.delete(path)
    assert "Needs you" not in get_dashboard(exalted)


def test_paused_webhook_is_not_listed(exalted, create_webhook):
    assert not exalted.gwen.api_client.patch(create_webhook(), {"enabled": False}).json()["enabled"]
    assert get_alert_count(exalted) == 0
