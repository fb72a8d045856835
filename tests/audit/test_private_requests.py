"""The entry that resolves a private request is private too."""

import pytest

from core.exceptions import InvalidInputError
from tests.support.factories import CampaignFixture

pytestmark = pytest.mark.django_db


def get_viewer_names(game, entry):
    path = f"/api/v1/campaigns/{game.id}/log/{entry.number}/"
    return [
        account.name for account in (game.ana, game.ben, game.sam) if account.api_client.get(path).status_code == 200
    ]


@pytest.mark.parametrize(
    ("action", "params", "expected"),
    [
        ("decide-proposal", {"allow": True}, ["ana", "ben"]),
        ("decide-proposal", {"allow": False}, ["ana"]),
        ("decide-proposal", {"allow": True, "audience": "table"}, ["ana", "ben", "sam"]),
        ("withdraw-proposal", {}, ["ana"]),
    ],
)
def test_private_request_is_visible_to_target_only_if_allowed(action, params, expected):
    game = CampaignFixture("rising_legends")
    ana = game.create_character("Ana")
    ben = game.create_character("Ben", actor=game.ben)
    assert get_viewer_names(game, game.run_action("attack", ana, actor=game.ana, target=ben, audience="private")) == [
        "ana"
    ]
    assert get_viewer_names(game, game.run_action(action, ana, **params)) == expected


@pytest.mark.parametrize(("revealed", "expected"), [(False, ["ana"]), (True, ["ana", "ben", "sam"])])
def test_claim_decision_inherits_current_audience_of_claim(exalted, azure, revealed, expected):
    claim = exalted.run_action("claim-reduction", azure, actor=exalted.ana, deed="Spared him", audience="private")
    if revealed:
        exalted.run_action("reveal", entry=claim.number)
    assert get_viewer_names(exalted, exalted.run_action("decide-reduction", azure, points=1)) == expected


def test_roll_request_rejects_private_audience(exalted, azure):
    with pytest.raises(InvalidInputError, match="sheets that everyone can read"):
        exalted.run_action("ask-circle", dice=3, audience="private")


def test_player_gets_no_link_to_hidden_entry(exalted, azure):
    path = f"/characters/{azure}/actions/roll/"
    log_url = f"/campaigns/{exalted.id}/log/"
    blind_html = exalted.ana.client.post(path, {"dice": 3, "audience": "blind"}, headers={"HX-Request": "true"}).text
    assert "only the Storyteller sees it" in blind_html
    assert log_url not in blind_html
    private_number = exalted.run_action("roll", azure, actor=exalted.ana, dice=3, audience="private").number
    undo_number = exalted.run_action("undo", entry=private_number).number
    html = exalted.ana.client.get(f"{log_url}{private_number}/").text
    assert f"Entry {undo_number} has put back" in html
