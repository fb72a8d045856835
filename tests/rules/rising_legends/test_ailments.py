"""The Ailment rules, B14 to B17, and Reductions by damage type."""

import pytest

from core.exceptions import ConflictError
from tests.rules.in_memory import PLAYER
from tests.rules.rising_legends.helpers import TARGET_SHEET, create_campaign, get_roll_names, get_terms

SKILL_BY_AILMENT = {
    ailment: skill
    for skill, ailments in {
        "Nature": "anosmatic blind deaf mute",
        "Nimble": "clumsy stiff",
        "Zeal": "slow",
        "Endure": "dazzled sickened trauma unsteady weak",
    }.items()
    for ailment in ailments.split()
}


@pytest.fixture
def campaign():
    return create_campaign("keeping_focus", ailment_rules=True)


def start_solo_fight(campaign, **sheet):
    """Create a character who is alone in the turn order, so that each `next-turn` ends their turn."""
    character = campaign.create_character("Ana", **sheet)
    campaign.run_action("set-turn-order", characters=[character])
    return character


def end_turn(campaign, **faces):
    return campaign.run_action("next-turn", faces=faces)


def test_b14_b15_trauma_example(campaign):
    ana = start_solo_fight(campaign, skills={"endure": 2}, ailments={"trauma": 4})
    entry = end_turn(campaign, ailment=[3, 9], damage=[5, 12])
    sheet = campaign.get_sheet(ana)
    assert (entry.get_roll("ailment").difficulty, entry.get_roll("ailment").outcome) == (10, "failure")
    assert (sheet.energy.maximum - sheet.energy.current, sheet.ailments) == (2, {"trauma": 4})
    entry = end_turn(campaign, ailment=[3, 9])
    assert (entry.get_roll("ailment").difficulty, campaign.get_sheet(ana).ailments) == (9, {"trauma": 3})
    assert entry.text == "Ana's Trauma falls to 3. Round 3 begins. It is Ana's turn."
    # The success reset the failures, so the DL is 6 + 3.
    assert end_turn(campaign).get_roll("ailment").difficulty == 9


@pytest.mark.parametrize(("ailment", "skill"), SKILL_BY_AILMENT.items())
def test_b14_each_ailment_is_rolled_off_with_its_skill(campaign, ailment, skill):
    ana = start_solo_fight(campaign, ailments={ailment: 1, "fatigued": 2, "cursed": 1})
    assert get_terms(end_turn(campaign, ailment=[7]).get_roll("ailment")) == {skill: 1}
    assert campaign.get_sheet(ana).ailments == {"fatigued": 2, "cursed": 1}


def test_b14_ongoing_ailment_is_not_rolled_for_until_its_effect_ends(campaign):
    ana = start_solo_fight(campaign)
    campaign.run_action("add-ailment", ana, ailment="Blind", tiers=2, ongoing=True)
    assert not end_turn(campaign).rolls
    with pytest.raises(ConflictError, match="Blind is already ongoing"):
        campaign.run_action("set-ailment-ongoing", ana, ailment="blind", ongoing=True)
    with pytest.raises(ConflictError, match="no Ailment called Deaf"):
        campaign.run_action("set-ailment-ongoing", ana, ailment="deaf", ongoing=True)
    campaign.run_action("set-ailment-ongoing", ana, ailment="blind", ongoing=False)
    assert get_roll_names(end_turn(campaign)) == ["ailment"]


def test_b14_failures_are_forgotten_when_ailment_is_adjusted_to_zero(campaign):
    ana = start_solo_fight(campaign, ailments={"slow": 1})
    end_turn(campaign, ailment=[1])
    campaign.run_action("adjust", ana, field="ailments.slow", by_=-1)
    campaign.run_action("add-ailment", ana, ailment="slow")
    assert end_turn(campaign).get_roll("ailment").difficulty == 7


def test_b14_only_the_conscious_creature_whose_turn_ends_rolls(campaign):
    ana, ben = (campaign.create_character(name, ailments={"slow": 9}) for name in ("Ana", "Ben"))
    campaign.run_action("set-turn-order", characters=[ana, ben])
    assert end_turn(campaign).get_roll("ailment").character == int(ana)
    campaign.run_action("add-ailment", ben, ailment="unconscious")
    assert not end_turn(campaign).rolls


def test_b14_player_rolls_by_hand_only_outside_turn_order(campaign):
    ana = start_solo_fight(campaign, ailments={"weak": 1})
    with pytest.raises(ConflictError, match="in the turn order"):
        campaign.run_action("roll-ailments", ana, by=PLAYER)
    campaign.run_action("end-conflict")
    assert campaign.run_action("roll-ailments", ana, by=PLAYER, faces={"ailment": [7]}).text == "Ana is rid of Weak."
    with pytest.raises(ConflictError, match="no Ailment to roll for"):
        campaign.run_action("roll-ailments", ana, by=PLAYER)


@pytest.mark.parametrize(("tiers", "expected_counts"), [(1, [1]), (3, [1, 1, 1]), (1_000, [1, 200, 1])])
def test_b15_trauma_damage_rounds_down_is_capped_and_tests_focus(campaign, tiers, expected_counts):
    start_solo_fight(campaign, ailments={"trauma": tiers}, focused=True)
    entry = end_turn(campaign, ailment=[1], damage=[12] * min(tiers // 2, 200))
    assert [len(roll.faces) for roll in entry.rolls] == expected_counts


@pytest.mark.parametrize(
    ("action", "params", "expected_ailments"),
    [
        ("heal", {"amount": 2}, {"trauma": 2}),
        # Only 3 Grit was lost, so only 3 is regained.
        ("heal", {"amount": 9}, {"trauma": 1}),
        ("rest", {"grit": 1}, {"trauma": 3}),
        ("heal", {"amount": 2, "pool": "energy"}, {"trauma": 4}),
    ],
)
def test_b15_regaining_grit_removes_trauma(campaign, action, params, expected_ailments):
    ana = campaign.create_character("Ana", grit={"current": 3}, energy={"current": 0}, ailments={"trauma": 4})
    campaign.run_action(action, ana, **params)
    assert campaign.get_sheet(ana).ailments == expected_ailments


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"skill": "martial"}, (7, -2, 4)),
        ({"skill": "nimble", "damage_type": "fire"}, (7, 0, 4)),
        ({"skill": "magic", "damage_type": "fire"}, (8, 0, 6)),
        ({"skill": "magic", "item": "staff"}, (8, -2, 4)),
    ],
)
def test_b16_clumsy_unsteady_and_weak_subtract_half_their_tiers(campaign, params, expected):
    ana = campaign.create_character("Ana", ailments={"clumsy": 3, "weak": 4}, items={"staff": {"kind": "weapon"}})
    target = campaign.create_character("Post", ailments={"unsteady": 5}, **TARGET_SHEET)
    entry = campaign.run_action("attack", ana, target=target, damage=6, faces={"attack": [8]}, **params)
    attack, defense, damage = entry.rolls
    assert (attack.result, defense.result, len(damage.faces)) == expected


def test_b17_ailment_damage_adds_tiers_against_reduction_of_existing_tiers(campaign):
    ana = campaign.create_character("Ana", physical_reduction=5, focused=True)
    for expected_tiers in 3, 4:
        entry = campaign.run_action("damage", ana, dice=4, damage_type="Sickened", faces={"damage": [2, 3, 5, 6]})
        assert (get_roll_names(entry), campaign.get_sheet(ana).ailments) == (["damage"], {"sickened": expected_tiers})
    assert [change.field for change in entry.changes] == ["ailments.sickened"]


def test_without_ailment_rules_ailments_are_only_counted():
    campaign = create_campaign()
    ailments = {"trauma": 4, "clumsy": 4, "weak": 4}
    ana = start_solo_fight(campaign, ailments=ailments, grit={"current": 3})
    target = campaign.create_character("Post", ailments={"unsteady": 4}, **TARGET_SHEET)
    assert not end_turn(campaign).rolls
    campaign.run_action("heal", ana, amount=2)
    campaign.run_action("damage", ana, dice=1, damage_type="weak", faces={"damage": [12]})
    assert (campaign.get_sheet(ana).ailments, campaign.get_sheet(ana).grit.current) == (ailments, 4)
    entry = campaign.run_action("attack", ana, target=target, damage=3)
    assert [get_terms(roll) for roll in entry.rolls] == [{"Martial": 1}, {}, {"Damage": 3}]
    with pytest.raises(ConflictError, match="does not use the Ailments rule"):
        campaign.run_action("roll-ailments", ana)


@pytest.mark.parametrize(
    ("params", "expected_reduction"),
    [
        ({"damage_type": "Fire"}, 4),
        ({"damage_type": "cold"}, 0),
        ({"damage_type": "bashing"}, 2),
        ({"damage_type": "stabbing"}, 0),
        ({"damage_type": "fire", "reduction": 1}, 1),
        ({"damage_type": "fire", "physical": True}, 2),
        ({"damage_type": "blind"}, 5),
    ],
)
def test_b6_stored_reduction_applies_to_its_damage_type(campaign, params, expected_reduction):
    reductions = {"Fire": 4, "stabbing": 0, "blind": 3}
    ana = campaign.create_character("Ana", physical_reduction=2, reductions=reductions, ailments={"blind": 2})
    assert campaign.run_action("damage", ana, dice=1, **params).get_roll("damage").difficulty == 3 + expected_reduction
