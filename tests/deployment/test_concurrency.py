"""Sixteen concurrent clients act on one character."""

from collections import Counter

import pytest

from tests.deployment.client import RemoteCampaign, assert_created, run_concurrently

CLIENT_COUNT = 16


@pytest.fixture(scope="module")
def two_workers(new_shared_server):
    """With one worker, an in-process lock could hide a missing database lock."""
    return new_shared_server().start("--workers", "2")


def count_statuses(responses):
    return Counter(response.status_code for response in responses)


def test_no_update_is_lost(two_workers):
    campaign = RemoteCampaign(two_workers)

    def gain_experience(_):
        return [campaign.award_experience() for _ in range(10)]

    responses = [response for responses in run_concurrently(CLIENT_COUNT, gain_experience) for response in responses]

    assert count_statuses(responses) == {201: 160}
    assert campaign.get_sheet()["experience"]["awarded"] == 160
    campaign.assert_consistent()


def test_willpower_is_never_spent_below_zero(two_workers):
    campaign = RemoteCampaign(two_workers, temporary_willpower=3)

    for remaining in (2, 1, 0, 0):
        could_pay = campaign.get_sheet()["temporary_willpower"] > 0
        assert_created(campaign.run_action("virtue-roll", virtue="valor", faces={"virtue": [8, 8, 8, 8]}))
        responses = run_concurrently(
            CLIENT_COUNT, lambda _: campaign.run_action("override-virtue", faces={"limit": [9] * 6})
        )

        assert count_statuses(responses) == ({201: 1, 409: 15} if could_pay else {409: 16})
        assert campaign.get_sheet()["temporary_willpower"] == remaining
    campaign.assert_consistent()


def test_concurrent_limit_breaks_create_one_entry(two_workers):
    campaign = RemoteCampaign(two_workers, limit=10)

    assert count_statuses(run_concurrently(CLIENT_COUNT, lambda _: campaign.run_action("limit-break"))) == {
        201: 1,
        409: 15,
    }
    assert [entry["action"] for entry in campaign.get_log()].count("limit-break") == 1
    campaign.assert_consistent()


def test_concurrent_requests_with_one_idempotency_key_roll_once(two_workers):
    campaign = RemoteCampaign(two_workers)

    responses = run_concurrently(CLIENT_COUNT, lambda _: assert_created(campaign.roll(key="one tap")))

    assert responses == [campaign.get_log()[-1]] * CLIENT_COUNT
    assert [entry["action"] for entry in campaign.get_log()].count("roll") == 1
