"""Changing the turn order during a round gives each fighter exactly one turn in that round."""

from itertools import permutations

import pytest

from core.exceptions import ConflictError
from rules.registry import GAMES
from tests.rules.in_memory import InMemoryCampaign


@pytest.fixture(params=GAMES)
def campaign(request):
    return InMemoryCampaign(GAMES[request.param])


def finish_round(campaign):
    """Return the ids of the characters whose turns begin before the next round does."""
    round_number = campaign.state.round
    ids = []
    while campaign.run_action("next-turn") and campaign.state.round == round_number:
        ids.append(str(campaign.state.turn))
    return ids


@pytest.mark.parametrize("passed_turn_count", range(3))
@pytest.mark.parametrize("new_order", list(permutations("123")))
def test_reorder_neither_skips_nor_repeats_turns(campaign, new_order, passed_turn_count):
    ids = [campaign.create_character(name) for name in "ABC"]
    campaign.run_action("set-turn-order", characters=ids)
    for _ in range(passed_turn_count):
        campaign.run_action("next-turn")
    campaign.run_action("set-turn-order", characters=list(new_order))
    assert finish_round(campaign) == [id for id in new_order if id in ids[passed_turn_count + 1 :]]
    assert (str(campaign.state.turn), *finish_round(campaign)) == new_order


def test_latecomer_ranked_before_current_fighter_acts_in_same_round(campaign):
    first, second, third, late = (campaign.create_character(name) for name in "ABCD")
    roll_name = "initiative" if campaign.game.key == "exalted" else "priority"
    campaign.run_action("roll-turn-order", characters=[first, second, third], faces={roll_name: [8, 5, 2]})
    campaign.run_action("next-turn")
    campaign.run_action("roll-turn-order", characters=[late], faces={roll_name: [10]})
    assert finish_round(campaign) == [late, third]


def test_removing_current_fighter_after_reorder_passes_turn_to_one_who_has_not_acted(campaign):
    first, second, third = (campaign.create_character(name) for name in "ABC")
    campaign.run_action("set-turn-order", characters=[first, second, third])
    campaign.run_action("set-turn-order", characters=[second, third, first])
    campaign.run_action("set-turn-order", characters=[third, second])
    assert (campaign.state.round, str(campaign.state.turn), finish_round(campaign)) == (1, third, [second])


def test_fight_larger_than_join_limit_can_be_reordered(campaign):
    for _ in range(4):
        campaign.run_action("create-character", name="Guard", npc=True, copies=50)
    ids = [str(number) for number in range(1, 201)]
    with pytest.raises(ConflictError, match="At most 100 can join"):
        campaign.run_action("set-turn-order", characters=ids)
    campaign.run_action("roll-turn-order", characters=ids[:100])
    campaign.run_action("roll-turn-order", characters=ids[100:])
    campaign.run_action("set-turn-order", characters=ids[::-1])
    assert [str(slot.character) for slot in campaign.state.order] == ids[::-1]
