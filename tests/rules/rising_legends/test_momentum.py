import pytest

from core.exceptions import ConflictError, InvalidInputError
from tests.rules.rising_legends.helpers import create_campaign, create_campaign_without


@pytest.mark.parametrize(
    ("attack", "defense", "gains"), [(11, 9, (0, 0)), (11, 8, (1, 0)), (3, 12, (0, 3)), (12, 1, (2, 0)), (5, 5, (0, 0))]
)
def test_m1_m2_each_3_of_margin_gives_1_momentum_up_to_training_limit(attack, defense, gains):
    for campaign, expected in (create_campaign("momentum"), gains), (create_campaign_without("momentum"), (0, 0)):
        ana = campaign.create_character("Ana", training_limit=2)
        bandit = campaign.create_character("Bandit", npc=True)
        campaign.run_action("attack", ana, target=bandit, faces={"attack": [attack], "defense": [defense]})
        assert (campaign.get_sheet(ana).momentum, campaign.get_sheet(bandit).momentum) == expected


def test_m2_dl_roll_and_sanity_event_give_no_momentum():
    campaign = create_campaign("momentum", "sanity")
    ana = campaign.create_character("Ana", in_conflict=True)
    campaign.run_action("skill-roll", ana, skill="martial", dl=1, faces={"skill": [12]})
    campaign.run_action("sanity-event", ana, tier=1, faces={"event": [1], "defense": [12]})
    assert campaign.get_sheet(ana).momentum == 0


@pytest.mark.parametrize("action", ["leave-conflict", "end-conflict", "end-scene", "end-story", "advance-time"])
def test_m1_b12_leaving_conflict_resets_momentum(action):
    campaign = create_campaign("momentum")
    ana = campaign.create_character("Ana", in_conflict=True, momentum=2)
    campaign.run_action(action, ana if action == "leave-conflict" else None)
    assert (campaign.get_sheet(ana).momentum, campaign.get_sheet(ana).in_conflict) == (0, False)


def create_character_with_momentum(campaign, momentum):
    return campaign.create_character("Ana", training_limit=6, momentum=momentum, in_conflict=True, resolve_injury=1)


def test_m3_removing_3_dice_costs_6_momentum_for_all_opponents():
    campaign = create_campaign("momentum", "sanity")
    ana = create_character_with_momentum(campaign, 6)
    entry = campaign.run_action(
        "luck-roll", ana, dice=2, opponents=[4, 2], remove=3, faces={"luck": [3, 9], "opposing": [8]}
    )
    assert [(roll.faces, roll.result, roll.outcome) for roll in entry.rolls] == [
        ([3, 9], 9, "success"),
        ([8], 8, "failure"),
        ([], 0, "failure"),
    ]
    assert campaign.get_sheet(ana).momentum == 0


def test_m3_removal_is_rejected_without_enough_momentum_or_opponents():
    campaign = create_campaign("momentum")
    ana = create_character_with_momentum(campaign, 5)
    assert [campaign.ask_question("momentum-price", ana, remove=dice_count).as_json() for dice_count in (2, 3)] == [
        {"price": 3, "affordable": True},
        {"price": 6, "affordable": False},
    ]
    with pytest.raises(ConflictError, match="costs 6 Momentum, and Ana has 5"):
        campaign.run_action("luck-roll", ana, opponents=[4], remove=3)
    with pytest.raises(InvalidInputError, match="no opposing roller"):
        campaign.run_action("luck-roll", ana, remove=1)


def test_luck_roll_without_momentum_rule_works_but_rejects_removal():
    campaign = create_campaign_without("momentum")
    ana = create_character_with_momentum(campaign, 6)
    entry = campaign.run_action("luck-roll", ana, opponents=[1, 1], faces={"luck": [7], "opposing": [9, 2]})
    assert (entry.get_roll("luck").difficulty, entry.get_roll("luck").outcome) == (9, "failure")
    with pytest.raises(ConflictError, match="does not use the Momentum rule"):
        campaign.run_action("luck-roll", ana, opponents=[4], remove=1)
