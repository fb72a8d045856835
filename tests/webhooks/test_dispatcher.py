"""Tests the dispatcher thread in a real `serve` process."""

from tests.support.server import wait_until


def create_campaign_with_webhooks(server, *receivers):
    api = server.create_api_client(server.get_account("gwen"))
    campaign_url = f"campaigns/{api.post('campaigns/', json={'name': 'Hooks', 'system': 'exalted'}).json()['id']}/"
    webhook_ids = [
        api.post(campaign_url + "webhooks/", json=receiver.build_webhook_data()).json()["id"] for receiver in receivers
    ]
    return api, campaign_url, [f"{campaign_url}webhooks/{webhook_id}/" for webhook_id in webhook_ids]


def test_two_workers_send_each_entry_once_while_another_receiver_hangs(new_server, receiver_factory):
    server = new_server(BRINK_WEBHOOK_HOSTS="127.0.0.1").start("--workers", "2")
    blocked = receiver_factory()
    responsive = receiver_factory()
    blocked.can_respond.clear()
    api, campaign_url, _ = create_campaign_with_webhooks(server, blocked, responsive)
    for _ in range(30):
        # Use a new connection each time, so that both workers receive requests.
        api.post(
            campaign_url + "actions/roll-dice/", json={"dice": 1}, headers={"Connection": "close"}
        ).raise_for_status()
    wait_until(lambda: 30 in responsive.get_entry_numbers() and blocked.received)
    assert (responsive.get_entry_numbers(), set(blocked.get_entry_numbers())) == (list(range(1, 31)), {1})
    blocked.can_respond.set()
    wait_until(lambda: 30 in blocked.get_entry_numbers())
    assert list(dict.fromkeys(blocked.get_entry_numbers())) == responsive.get_entry_numbers()


def test_retries_survive_a_restart_and_no_url_is_logged(new_server, receiver_factory):
    server = new_server(BRINK_WEBHOOK_HOSTS="127.0.0.1").start()
    receiver = receiver_factory()
    receiver.default_status = 503
    api, campaign_url, (webhook_url,) = create_campaign_with_webhooks(server, receiver)
    api.post(campaign_url + "actions/end-scene/")
    api.post(campaign_url + "actions/end-scene/")
    wait_until(lambda: api.get(webhook_url).json()["failures"])
    server.stop()
    first_output = server.output
    receiver.default_status = 200
    server.start()
    wait_until(lambda: 2 in receiver.get_entry_numbers())
    assert receiver.get_entry_numbers()[-3:] == [1, 1, 2]
    assert "a-secret-path" not in first_output + server.output
