import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone
from django.utils.http import http_date
from standardwebhooks import Webhook as Reference

from integrations.webhooks.models import Delivery, Webhook
from integrations.webhooks.queue import enqueue_next_batch
from tests.support.server import wait_until


def skip_backoff():
    """Make the next attempt due now, and return the seconds of backoff that remained."""
    remaining = Webhook.objects.get().next_attempt_at - timezone.now()
    Webhook.objects.update(next_attempt_at=timezone.now())
    return remaining.total_seconds()


def test_entries_are_delivered_in_order_signed_and_filtered_for_spectator(
    exalted, azure, campaign_url, create_webhook, receiver, deliver_webhooks
):
    guard = exalted.create_character("Guard", npc=True)
    create_webhook()
    for _ in range(25):
        exalted.run_action("roll", azure, dice=2)
    exalted.run_action("roll", azure, dice=2, audience="private")
    exalted.run_action("roll", guard, attribute="wits", ability="melee", difficulty=3, audience="table")
    deliver_webhooks()
    verified = [Reference(receiver.secret).verify(message.body, message.headers) for message in receiver.received]
    assert [message["data"] for message in verified] == exalted.sam.api_client.get(
        campaign_url + "log/?after=2"
    ).json()["results"]
    assert receiver.get_entry_numbers() == [*range(3, 28), 29]


def test_blind_roll_is_delivered_after_reveal(exalted, azure, create_webhook, receiver, deliver_webhooks):
    create_webhook(events=["rolls"])
    blind = exalted.run_action("roll", azure, dice=2, audience="blind").number
    deliver_webhooks()
    assert receiver.received == []
    exalted.run_action("reveal", entry=blind)
    deliver_webhooks()
    assert receiver.get_entry_numbers() == [blind]


@pytest.mark.parametrize("roll_count", [0, 25])
def test_entry_revealed_while_webhook_is_behind_is_delivered_once(
    exalted, azure, create_webhook, receiver, deliver_webhooks, roll_count
):
    create_webhook(events=["rolls"])
    blind = exalted.run_action("roll", azure, dice=2, audience="blind").number
    public_numbers = [exalted.run_action("roll", azure, dice=2).number for _ in range(roll_count)]
    exalted.run_action("reveal", entry=blind)
    deliver_webhooks()
    assert receiver.get_entry_numbers() == [*public_numbers, blind]


@pytest.mark.parametrize(("event", "numbers"), [("rolls", [2]), ("changes", [3, 4]), ("moments", [4])])
def test_only_subscribed_topics_are_delivered(
    exalted, azure, create_webhook, receiver, deliver_webhooks, event, numbers
):
    create_webhook(events=[event])
    exalted.run_action("roll", azure, dice=2)
    exalted.run_action("end-scene")
    exalted.run_action("end-story")
    deliver_webhooks()
    assert receiver.get_entry_numbers() == numbers


def test_failed_delivery_is_retried_with_same_id_and_blocks_later_ones(
    exalted, create_webhook, receiver, deliver_webhooks
):
    create_webhook()
    receiver.queued_responses = [(500, {}, b""), (307, {"Location": receiver.url}, b"")]
    exalted.run_action("end-scene")
    exalted.run_action("end-scene")
    for seconds in (5, 30):
        deliver_webhooks()
        deliver_webhooks()
        assert seconds - 4 < skip_backoff() <= seconds
    deliver_webhooks()
    assert receiver.get_entry_numbers() == [1, 1, 1, 2]
    assert len({message.headers["webhook-id"] for message in receiver.received}) == 2


@pytest.mark.parametrize("response", [(429, {}, b'{"retry_after": 90.5}'), (429, {"Retry-After": "90"}, b"[")])
def test_429_delays_retry_without_counting_failure(exalted, create_webhook, receiver, deliver_webhooks, response):
    path = create_webhook("discord")
    receiver.queued_responses = [response]
    exalted.run_action("end-scene")
    deliver_webhooks()
    assert 80 < skip_backoff() <= 90.5
    assert exalted.gwen.api_client.get(path).json()["failures"] == 0


def test_retry_after_accepts_http_date(exalted, create_webhook, receiver, deliver_webhooks):
    create_webhook()
    receiver.queued_responses = [(429, {"Retry-After": http_date(time.time() + 600)}, b"")]
    exalted.run_action("end-scene")
    deliver_webhooks()
    assert 500 < skip_backoff() <= 600


@pytest.mark.parametrize("seconds", [90.5, 12 * 3_600])
def test_retry_after_accepts_fractional_and_12_hour_delays(
    exalted, create_webhook, receiver, deliver_webhooks, seconds
):
    create_webhook()
    receiver.queued_responses = [(429, {"Retry-After": str(seconds)}, b"")]
    exalted.run_action("end-scene")
    deliver_webhooks()
    assert seconds - 10 < skip_backoff() <= seconds


def test_manual_retries_do_not_increase_failure_count(exalted, create_webhook, receiver, deliver_webhooks):
    path = create_webhook()
    receiver.default_status = 500
    for _ in range(15):
        assert exalted.gwen.api_client.post(path + "test/").status_code == 202
        deliver_webhooks()
    webhook = exalted.gwen.api_client.get(path).json()
    assert (len(receiver.received), webhook["failures"], webhook["enabled"]) == (15, 1, True)


@pytest.mark.parametrize(
    ("kind", "status", "attempt_count"),
    [("signed", 410, 1), ("discord", 410, 1), ("discord", 404, 1), ("signed", 404, 12)],
)
def test_permanent_failure_disables_webhook_and_keeps_deliveries(
    exalted, create_webhook, receiver, deliver_webhooks, kind, status, attempt_count
):
    path = create_webhook(kind)
    receiver.default_status = status
    exalted.run_action("end-scene")
    for _ in range(attempt_count + 1):
        deliver_webhooks()
        skip_backoff()
    assert len(receiver.received) == attempt_count
    assert str(status) in exalted.gwen.api_client.get(path).json()["stopped"]

    receiver.default_status = 204
    exalted.run_action("end-scene")
    exalted.gwen.api_client.patch(path, {"enabled": True})
    deliver_webhooks()
    deliveries = exalted.gwen.api_client.get(path + "deliveries/").json()["results"]
    assert [(delivery["entry"], delivery["state"]) for delivery in deliveries] == [(2, "delivered"), (1, "delivered")]


def test_delivery_rejected_by_discord_does_not_block_later_ones(exalted, create_webhook, receiver, deliver_webhooks):
    path = create_webhook("discord")
    receiver.queued_responses = [(400, {}, b"")]
    exalted.run_action("end-scene")
    exalted.run_action("end-scene")
    deliver_webhooks()
    assert [row["state"] for row in exalted.gwen.api_client.get(path + "deliveries/").json()["results"]] == [
        "delivered",
        "failed",
    ]


def test_webhook_leased_by_another_process_is_skipped_until_lease_expires(
    exalted, create_webhook, receiver, deliver_webhooks
):
    create_webhook()
    exalted.run_action("end-scene")
    Webhook.objects.update(lease_owner="another", leased_until=timezone.now() + timedelta(minutes=1))
    deliver_webhooks()
    assert receiver.received == []
    Webhook.objects.update(leased_until=timezone.now())
    deliver_webhooks()
    assert receiver.get_entry_numbers() == [1]


def test_webhook_is_disabled_when_its_owner_is_removed(
    exalted, campaign_url, create_webhook, receiver, deliver_webhooks
):
    path = create_webhook()
    exalted.gwen.api_client.patch(campaign_url + "members/2/", {"role": "game_master"})
    exalted.ana.api_client.delete(campaign_url + "members/1/")
    exalted.run_action("end-scene", actor=exalted.ana)
    deliver_webhooks()
    assert receiver.received == []
    assert "no longer runs" in exalted.ana.api_client.get(path).json()["stopped"]


def test_test_message_can_be_resent_and_old_deliveries_are_pruned(
    exalted, create_webhook, receiver, deliver_webhooks, monkeypatch
):
    monkeypatch.setattr("integrations.webhooks.queue.DELIVERY_RETENTION_COUNT", 1)
    path = create_webhook()
    original = exalted.gwen.api_client.post(path + "test/").json()
    deliver_webhooks()
    resent = exalted.gwen.api_client.post(f"{path}deliveries/{original['id']}/resend/").json()
    deliver_webhooks()
    sent = [(message.json["type"], message.headers["webhook-id"]) for message in receiver.received]
    assert sent == [("test", original["message_id"])] * 2
    assert [row["id"] for row in exalted.gwen.api_client.get(path + "deliveries/").json()["results"]] == [resent["id"]]


def test_entry_number_reused_after_restore_gets_new_message_id(exalted, create_webhook, receiver, deliver_webhooks):
    create_webhook()
    with transaction.atomic():
        reused_number = exalted.run_action("end-scene").number
        enqueue_next_batch(Webhook.objects.get())
        first_message_id = Delivery.objects.get().message_id
        transaction.set_rollback(True)
    exalted.run_action("end-story")
    deliver_webhooks()
    assert receiver.get_entry_numbers() == [reused_number]
    assert receiver.received[0].headers["webhook-id"] != first_message_id


def test_page_offers_resend_for_every_retained_delivery(exalted, create_webhook, deliver_webhooks):
    create_webhook()
    for _ in range(10):
        exalted.run_action("end-scene")
    deliver_webhooks()
    assert exalted.gwen.client.get(f"/campaigns/{exalted.id}/webhooks/").text.count("/resend/") == 10


@pytest.mark.only_on("postgresql")
@pytest.mark.parametrize("whole_campaign", [False, True])
def test_deletion_waits_for_delivery_being_recorded(
    exalted, campaign_url, create_webhook, deliver_webhooks, whole_campaign
):
    webhook = create_webhook()
    futures = []
    path = f"{campaign_url}?name={exalted.campaign.name}" if whole_campaign else webhook
    exalted.run_action("end-scene")

    def send_delete():
        with closing(connection):
            return exalted.gwen.api_client.delete(path).status_code

    def delete_during_update(execute, sql, *args):
        if sql.startswith(f'UPDATE "{Delivery._meta.db_table}"'):
            futures.append(pool.submit(send_delete))
            blocked_count_sql = "SELECT count(*) FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            wait_until(lambda: connection.connection.execute(blocked_count_sql).fetchone()[0])
        return execute(sql, *args)

    with ThreadPoolExecutor(1) as pool, connection.execute_wrapper(delete_during_update):
        deliver_webhooks()
    assert [future.result() for future in futures] == [204]
    assert not Webhook.objects.exists()
