"""Permissions apply to the member and the campaign as they are once the campaign is locked."""

import pytest

from core.exceptions import ConflictError, ForbiddenError, NotFoundError
from play.services.actions import run_action
from play.services.members import change_role, remove_member


def archive_campaign(game):
    assert game.gwen.api_client.patch(f"/api/v1/campaigns/{game.id}/", {"archived": True}).status_code == 200


def demote_ana(game):
    change_role(game.get_member(game.gwen), game.get_member(game.ana).number, {"role": "spectator"})


def remove_ana(game):
    remove_member(game.get_member(game.gwen), game.get_member(game.ana).number)


@pytest.mark.parametrize(
    ("concurrent_change", "expected_error"),
    [(archive_campaign, ConflictError), (demote_ana, ForbiddenError), (remove_ana, NotFoundError)],
)
def test_change_between_authentication_and_lock_rejects_action(exalted, azure, concurrent_change, expected_error):
    member = exalted.get_member(exalted.ana)
    concurrent_change(exalted)
    head = exalted.campaign.head
    with pytest.raises(expected_error):
        run_action(member, "roll", {"dice": 3}, character_id=azure)
    assert exalted.campaign.head == head


@pytest.mark.parametrize("later_change", [archive_campaign, demote_ana])
def test_retry_returns_first_result_after_permission_is_lost(exalted, azure, later_change):
    def post_roll(key):
        path = f"/api/v1/characters/{azure}/actions/roll/"
        return exalted.ana.api_client.post(path, {"dice": 3}, headers={"Idempotency-Key": key})

    first = post_roll("first")
    later_change(exalted)
    retry = post_roll("first")
    assert (retry.status_code, retry.json()) == (201, first.json())
    assert post_roll("second").status_code in {403, 409}


def test_form_is_rejected_with_same_error_as_action(exalted, azure):
    exalted.run_action("set-status", azure, status="dead")
    path = f"/characters/{azure}/actions/roll/"
    for response in exalted.ana.client.get(path), exalted.ana.client.post(path, {"dice": 3}):
        assert response.status_code == 409
        assert "Azure Sky is dead" in response.text
