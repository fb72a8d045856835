"""What an edit of the sheet does to Pools, parts and later attacks."""

import pytest

from core.exceptions import InvalidInputError
from tests.rules.rising_legends.helpers import TARGET_SHEET, create_campaign, deal_injury, edit_sheet, get_terms

SWORD = {"kind": "weapon", "skill": "martial", "damage": 3, "damage_type": "chopping"}


@pytest.mark.parametrize(("typed_damage", "expected_damage"), [(3, 5), (1, 1)])
def test_repeat_attack_follows_weapon_edit_except_for_typed_overrides(typed_damage, expected_damage):
    campaign = create_campaign()
    ana = campaign.create_character("Ana", items={"sword": SWORD})
    target = campaign.create_character("Post", **TARGET_SHEET)
    campaign.run_action("attack", ana, target=target, item="sword", skill="martial", damage=typed_damage)
    edit_sheet(campaign, ana, {"items": {"sword": {"skill": "nimble", "damage": 5}}})
    entry = campaign.run_action("repeat-attack", ana)
    assert get_terms(entry.get_roll("attack")) == {"Nimble": 1}
    assert len(entry.get_roll("damage").faces) == expected_damage


def test_repeat_attack_without_keep_modifiers_drops_aim_and_modifiers():
    campaign = create_campaign()
    ana = campaign.create_character("Ana")
    target = campaign.create_character("Post", **TARGET_SHEET)
    campaign.run_action("attack", ana, target=target, part="head", modifier=4, extra_dice=1, damage=2)
    entry = campaign.run_action("repeat-attack", ana, keep_modifiers=False)
    assert (get_terms(entry.get_roll("attack")), len(entry.get_roll("damage").faces)) == ({"Martial": 1}, 2)
    assert "head" not in entry.text


@pytest.mark.parametrize(
    ("launcher", "ammunition", "expected"),
    [
        ({}, {"skill": "nimble", "damage": 4}, ({"Nimble": 1}, 4)),
        ({"skill": "tools", "damage": 2}, {"damage": 6}, ({"Tools": 1}, 6)),
        ({"skill": "tools", "damage": 2}, {}, ({"Tools": 1}, 2)),
    ],
)
def test_ammunition_values_replace_launcher_values(launcher, ammunition, expected):
    campaign = create_campaign()
    items = {
        "bow": {"kind": "weapon", "ammunition": "arrows"} | launcher,
        "arrows": {"kind": "ammunition"} | ammunition,
    }
    ana = campaign.create_character("Ana", items=items)
    entry = campaign.run_action("attack", ana, target=campaign.create_character("Post", **TARGET_SHEET), item="bow")
    assert (get_terms(entry.get_roll("attack")), len(entry.get_roll("damage").faces)) == expected


def test_removing_usual_part_of_humanoid_is_rejected_with_the_remedy():
    campaign = create_campaign()
    ana = campaign.create_character("Ana")
    with pytest.raises(InvalidInputError, match="To remove the left arm, make the body unusual"):
        edit_sheet(campaign, ana, {"luck": 2, "parts": {"left_arm": None}})
    edit_sheet(campaign, ana, {"body": "unusual", "parts": {"left_arm": None, "torso": {"faces": "5-9"}}})
    assert "left_arm" not in campaign.get_sheet(ana).parts


@pytest.mark.parametrize("injury", [0, 2])
def test_b18_pools_grow_with_skills_and_keep_amount_lost(injury):
    campaign = create_campaign("accumulated_damage")
    ana = campaign.create_character("Ana")
    deal_injury(campaign, ana, injury, part="torso")
    edit_sheet(campaign, ana, {"skills": {"endure": 3, "zeal": 3}})
    sheet = campaign.get_sheet(ana)
    pools = [(pool.current, pool.maximum) for pool in (sheet.grit, sheet.energy, sheet.resolve)]
    assert (pools, sheet.unassigned_injury) == ([(9 - injury, 9), (14, 14), (8, 8)], 0)
