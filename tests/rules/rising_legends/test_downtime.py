"""Passing time (B21) and purchases (B18)."""

import pytest

from core.exceptions import ConflictError, InvalidInputError
from tests.rules.in_memory import PLAYER
from tests.rules.rising_legends.helpers import ALL_RULES, HEAD, LEFT_ARM, create_campaign, deal_injury, edit_sheet


@pytest.fixture
def campaign():
    return create_campaign(*ALL_RULES)


def rest(campaign, **params):
    return campaign.run_action("advance-time", **{"activity": "resting"} | params)


@pytest.mark.parametrize(
    ("params", "override", "expected"),
    [
        ({}, {}, (15, 2, 3)),
        ({"refill_pools": True}, {}, (20, 0, 0)),
        ({"refill_pools": True}, {"grit": 4}, (19, 1, 0)),
        ({"refill_pools": True}, {"activity": "active"}, (15, 2, 3)),
    ],
)
def test_rest_restores_grit_to_the_most_injured_part_first(campaign, params, override, expected):
    hero = campaign.create_character("Maren", grit={"maximum": 20})
    deal_injury(campaign, hero, 2, [HEAD])
    deal_injury(campaign, hero, 3, [LEFT_ARM])
    rest(campaign, overrides=[{"character": hero} | override], **params)
    sheet = campaign.get_sheet(hero)
    assert (sheet.grit.current, sheet.parts["head"].injury, sheet.parts["left_arm"].injury) == expected


@pytest.mark.parametrize(
    ("activity", "maintain", "expected_day"),
    [("resting", None, 9), ("resting", False, 0), ("active", None, 0), ("active", True, 9), (None, None, 0)],
)
def test_maintenance(campaign, activity, maintain, expected_day):
    hero = campaign.create_character("Maren", items={"mace": {"kind": "weapon"}})
    rest(campaign, days=9, activity=activity, overrides=[{"character": hero, "maintain": maintain}])
    assert campaign.get_sheet(hero).items["mace"].maintained_on == expected_day


def test_sanity_recovery_waits_6_days_and_is_then_daily(campaign):
    hero = campaign.create_character("Maren", resolve={"maximum": 10}, resolve_injury=6)
    (row,) = campaign.ask_question("time-preview", days=5, activity="resting").characters
    assert (row.next_sanity_roll_day, row.sanity_dl) == (6, 9)
    assert rest(campaign, days=5).rolls == []
    entry = rest(campaign, days=3, faces={"recovery": [9, 7, 7]})
    assert [(roll.difficulty, roll.outcome) for roll in entry.rolls] == [(9, "success"), (8, "failure"), (8, "success")]
    sheet = campaign.get_sheet(hero)
    assert (sheet.resolve_injury, sheet.sanity.rolled_on) == (4, 8)
    assert rest(campaign, hours=8).rolls == []
    assert len(rest(campaign, days=7, overrides=[{"character": hero, "sanity_rolls": 2}]).rolls) == 2


def test_10000_days_stop_rolling_at_recovery_or_at_the_roll_limit(campaign):
    hero = campaign.create_character("Maren", resolve={"maximum": 10}, resolve_injury=10)
    rest(campaign, days=10_000)
    assert campaign.get_sheet(hero).resolve_injury == 0
    campaign.create_character("Titan", resolve={"maximum": 100_000}, resolve_injury=40_000)
    with pytest.raises(InvalidInputError, match="more than the 1,000 rolls"):
        rest(campaign, days=10_000)


def test_skill_costs_its_new_tier_and_raises_training_limit_and_pools(campaign):
    hero = campaign.create_character("Maren", skills={"endure": 2}, energy={"current": 5})
    assert campaign.run_action("award-experience", points=4).text == "Maren earns 4 AP."
    campaign.run_action("buy-trait", hero, by=PLAYER, trait="skills.endure")
    assert campaign.run_action("decide-purchase", hero, approve=True).text == "Maren buys Endure 3 for 3 AP."
    sheet = campaign.get_sheet(hero)
    assert (sheet.skills.endure, sheet.training_limit, sheet.energy.current, sheet.energy.maximum) == (3, 4, 7, 10)
    with pytest.raises(ConflictError, match="has 1 AP left, and Poise 2 costs 2"):
        campaign.run_action("buy-trait", hero, by=PLAYER, trait="skills.poise")


def test_ability_price_is_typed_by_player_or_soulweaver(campaign):
    hero = campaign.create_character("Maren", experience={"awarded": 9})
    campaign.run_action("buy-trait", hero, by=PLAYER, trait="abilities", name="Ward", cost=2)
    campaign.run_action("buy-trait", hero, by=PLAYER, trait="abilities", name="Leap")
    campaign.run_action("decide-purchase", hero)
    with pytest.raises(InvalidInputError, match="no price for the ability Leap"):
        campaign.run_action("decide-purchase", hero)
    campaign.run_action("decide-purchase", hero, cost=4)
    sheet = campaign.get_sheet(hero)
    assert (list(sheet.abilities), sheet.experience.spent) == (["ward", "leap"], 6)


def test_edit_names_the_rating(campaign):
    entry = edit_sheet(campaign, campaign.create_character("Maren"), {"skills": {"poise": 3}, "luck": 2})
    assert "Poise rises by 2, from 1 to 3. Luck rises by 1, from 1 to 2." in entry.text
