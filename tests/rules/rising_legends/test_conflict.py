"""When Sanity's face ends, and who may leave a Conflict."""

import pytest

from core.exceptions import ConflictError
from tests.rules.in_memory import PLAYER
from tests.rules.rising_legends.helpers import create_campaign


@pytest.fixture
def campaign():
    """Ana (id 1) is Unravelling and loses 11s, in a fight with Ben (id 2)."""
    campaign = create_campaign("sanity", "sanity_recovery")
    ana = campaign.create_character("Ana", resolve={"maximum": 10}, resolve_injury=6)
    campaign.run_action("set-turn-order", characters=[ana, campaign.create_character("Ben")], faces={"sanity": [11]})
    return campaign


@pytest.mark.parametrize(
    ("action", "params"),
    [
        ("adjust", {"field": "resolve_injury", "by_": -1}),
        ("edit-character", {"version": 0, "sheet": {"resolve": {"maximum": 12}}}),
    ],
)
def test_s3_face_is_cleared_when_injury_is_no_longer_above_half(campaign, action, params):
    campaign.run_action(action, "1", **params)
    assert campaign.get_sheet("1").sanity.face is None
    assert campaign.run_action("skill-roll", "1", skill="poise", faces={"skill": [11]}).get_roll("skill").result == 11


def test_s3_stored_face_has_no_effect_below_that_stage(campaign):
    cured = campaign.create_character("Cleo", resolve_injury=1, sanity={"face": 11})
    assert campaign.run_action("skill-roll", cured, skill="poise", faces={"skill": [11]}).get_roll("skill").result == 11


@pytest.mark.parametrize("action", ["leave-conflict", "begin-turn"])
def test_player_cannot_bypass_turn_tracker_until_dropped_from_turn_order(campaign, action):
    with pytest.raises(ConflictError, match="Ana is in the turn order"):
        campaign.run_action(action, "1", by=PLAYER)
    campaign.run_action("set-turn-order", characters=["2"])
    campaign.run_action(action, "1", by=PLAYER, faces={"sanity": [4]})
    assert campaign.get_sheet("1").sanity.face != 11


def test_game_master_can_take_fighter_out_of_conflict(campaign):
    campaign.run_action("leave-conflict", "1")
    assert not campaign.get_sheet("1").in_conflict
