from pathlib import Path

import pytest

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from rules.rising_legends.body import HUMANOID_FACES
from rules.rising_legends.game import RisingLegends
from tests.rules.in_memory import PLAYER
from tests.rules.rising_legends.helpers import (
    ALL_RULES,
    create_campaign,
    create_campaign_without,
    deal_injury,
    edit_sheet,
)

SKILL_TIERS = {"athletics": 2, "endure": 3, "martial": 4, "elude": 2, "poise": 3, "zeal": 2, "magic": 4, "guile": 2}


def create_sheet(**sheet):
    campaign = create_campaign(*ALL_RULES)
    return campaign.get_sheet(campaign.create_character("Ana", **sheet))


def test_b1_b3_new_sheet_has_default_values():
    sheet = create_sheet()
    assert list(sheet.skills.as_json().values()) == [1] * 12
    assert (sheet.severe_threshold, sheet.physical_reduction, sheet.training_limit) == (3, 0, 3)
    assert (sheet.luck, sheet.size, sheet.defense) == (1, 0, "elude")


def test_b1_attribute_is_sum_of_skill_tiers():
    skills = create_sheet(skills=SKILL_TIERS).skills
    assert [skills.get_attribute(name) for name in ("might", "finesse", "charisma", "wit")] == [9, 4, 7, 6]


@pytest.mark.parametrize(("size", "grit"), [(-1, 14), (0, 14), (1, 14), (2, 23), (3, 32)])
def test_b2_pools_are_derived_from_skills_and_size(size, grit):
    sheet = create_sheet(skills=SKILL_TIERS, size=size)
    assert [(pool.maximum, pool.current) for pool in (sheet.grit, sheet.energy, sheet.resolve)] == [
        (grit, grit),
        (18, 18),
        (13, 13),
    ]


def test_b2_overridden_maximum_persists_until_cleared():
    campaign = create_campaign()
    ana = campaign.create_character("Ana", grit={"maximum": 20})
    edit_sheet(campaign, ana, {"skills": {"endure": 3}})
    assert (campaign.get_sheet(ana).grit.maximum, campaign.get_sheet(ana).energy.maximum) == (20, 10)
    edit_sheet(campaign, ana, {"grit": {"maximum": None}, "energy": {"maximum": 4}})
    sheet = campaign.get_sheet(ana)
    assert (sheet.grit.maximum, sheet.grit.current, sheet.energy.maximum, sheet.energy.current) == (8, 8, 4, 4)


def test_raising_maximum_keeps_current_value():
    campaign = create_campaign()
    ana = campaign.create_character("Ana", grit={"maximum": 10, "current": 2})
    edit_sheet(campaign, ana, {"grit": {"maximum": 2}})
    edit_sheet(campaign, ana, {"grit": {"maximum": 10}})
    assert campaign.get_sheet(ana).grit.current == 2


def test_partial_sheet_uses_defaults_for_missing_fields():
    sheet = create_sheet(parts={"left_arm": {"injury": 2}}, items={"mace": {"kind": "weapon", "reduction": 4}})
    assert {key: part.faces for key, part in sheet.parts.items()} == HUMANOID_FACES
    assert (sheet.parts["left_arm"].injury, sheet.items["mace"].name, sheet.items["mace"].is_broken) == (
        2,
        "Mace",
        False,
    )


def test_b9_custom_part_removes_its_faces_from_default_parts():
    parts = create_sheet(parts={"Tail": {"faces": [7]}}).parts
    assert (parts["tail"].faces, parts["torso"].faces) == ([7], [5, 6])


@pytest.mark.parametrize("notation", ["5-7, 12", " 5 – 7 12 ", "7-5;12", "5,6,7,12"])
def test_b9_faces_accept_range_notation(notation):
    assert create_sheet(parts={"tail": {"faces": notation}}).parts["tail"].faces == [5, 6, 7, 12]


def test_b9_unusual_body_has_no_default_parts():
    campaign = create_campaign()
    worm = campaign.create_character(
        "Worm", body="unusual", parts={"maw": {"faces": [12]}, "coils": {"faces": list(range(1, 12))}}
    )
    deal_injury(campaign, worm, 4, [12])
    assert {key: part.wounded for key, part in campaign.get_sheet(worm).parts.items()} == {"maw": 1, "coils": 0}


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ({"grit": {"maximum": 5, "current": 6}}, "Grit is full at 5"),
        ({"resolve": {"maximum": 10, "current": 8}, "resolve_injury": 3}, "Resolve is full at 7"),
        ({"momentum": 1}, "out of Conflict"),
        ({"momentum": 4, "in_conflict": True}, "Training Limit of 3"),
        ({"body": "unusual", "parts": {"maw": {"faces": [1]}}}, "2 lands on none"),
        ({"parts": {"tail": {"faces": [1]}, "wing": {"faces": [1]}}}, "1 lands on Tail and Wing"),
        ({"parts": {"tail": {"faces": "1 to 3"}}}, "numbers or ranges"),
        ({"parts": {"tail": {"faces": "13"}}}, "at most 12"),
        ({"parts": {"general": {}}}, "general"),
        ({"items": {"bow": {"ammunition": "arrows"}}}, "not ammunition on this sheet"),
        ({"items": {"axe": {"maintained_on": 3}}}, "It is day 0"),
        ({"items": {"axe": {"maintained_daily": True, "repairable": False}}}, "could Repair"),
        ({"skills": {"juggling": 2}}, "Juggling"),
        ({"ailments": {"!!": 2}}, "not a name"),
    ],
)
def test_invalid_sheet_is_rejected_with_cause(sheet, message):
    with pytest.raises(InvalidInputError, match=message):
        create_sheet(**sheet)


@pytest.mark.parametrize(
    "patch",
    [
        {"grit": {"current": 6}},
        {"grit": {"current": None}},
        {"grit": None},
        {"momentum": 1, "in_conflict": True},
        {"resolve_injury": 0},
        {"focused": True},
        {"ailments": {"trauma": None}},
        {"sanity": {"failures": 5}},
        {"parts": {"left_arm": {"injury": 0}}},
        {"parts": {"left_arm": None}},
        {"parts": None},
        {"parts": {"tail": None}},
        {"parts": {"wing": {"wounded": 1}}},
        {"items": {"mace": {"injury": 0}}},
        {"items": {"mace": {"maintained_on": None}}},
    ],
)
def test_edit_cannot_change_action_only_fields(patch):
    campaign = create_campaign(*ALL_RULES)
    ana = campaign.create_character(
        "Ana",
        grit={"current": 3},
        resolve_injury=1,
        ailments={"trauma": 1},
        parts={"left_arm": {"injury": 2}, "tail": {"wounded": 1}},
        items={"mace": {"injury": 2}},
    )
    with pytest.raises(InvalidInputError):
        edit_sheet(campaign, ana, patch)


def test_lowering_training_limit_clamps_momentum():
    campaign = create_campaign("momentum")
    ana = campaign.create_character("Ana", momentum=3, in_conflict=True)
    edit_sheet(campaign, ana, {"training_limit": 1})
    assert campaign.get_sheet(ana).momentum == 1


def test_only_game_master_can_add_camouflage_by_edit():
    campaign = create_campaign("camouflage")
    ana = campaign.create_character("Ana")
    cloak = {"items": {"cloak": {"camouflage": {"concealment": 9, "environment": "forest"}}}}
    with pytest.raises(ForbiddenError, match="crafted"):
        edit_sheet(campaign, ana, cloak, by=PLAYER)
    edit_sheet(campaign, ana, cloak)
    edit_sheet(campaign, ana, {"items": {"cloak": {"name": "Old cloak"}}}, by=PLAYER)
    assert campaign.get_sheet(ana).items["cloak"].camouflage.concealment == 9


@pytest.mark.parametrize("ability", [{"cause_insanity": {}}, {"dread": {"name": "Cause insanity"}}])
def test_s5_cause_insanity_ability_requires_sanity_rule(ability):
    campaign = create_campaign_without("sanity")
    with pytest.raises(ConflictError, match="Sanity rule"):
        campaign.create_character("Ana", abilities=ability)
    with pytest.raises(ConflictError, match="Sanity rule"):
        edit_sheet(campaign, campaign.create_character("Ana"), {"abilities": ability})
    assert create_sheet(abilities=ability).can_cause_insanity


@pytest.mark.parametrize(
    ("field", "delta"),
    [("resolve_injury", -1), ("momentum", 1), ("ailments.unconscious", -1), ("items.orb.injury", -1)],
)
def test_player_cannot_adjust_field_in_restricted_direction(field, delta):
    campaign = create_campaign(*ALL_RULES)
    orb = {"injury": 1, "repairable": False}
    sheet = {"grit": {"current": 0}, "ailments": {"unconscious": 1}, "items": {"orb": orb}}
    ana = campaign.create_character("Ana", resolve_injury=2, in_conflict=True, **sheet)
    with pytest.raises(ForbiddenError):
        campaign.run_action("adjust", ana, by=PLAYER, field=field, by_=delta)
    assert campaign.run_action("adjust", ana, field=field, by_=delta).changes


def test_adjust_clamps_to_bounds_and_triggers_no_rule():
    campaign = create_campaign(*ALL_RULES)
    ana = campaign.create_character("Ana", focused=True, resolve={"maximum": 10})
    assert not campaign.run_action("adjust", ana, field="grit.current", by_=-99).rolls
    campaign.run_action("adjust", ana, field="momentum", by_=2)
    campaign.run_action("adjust", ana, field="resolve_injury", by_=3)
    sheet = campaign.get_sheet(ana)
    assert (sheet.grit.current, sheet.ailments, sheet.focused, sheet.momentum) == (0, {}, True, 0)
    assert sheet.resolve.current == 7


def test_copy_resets_momentum_and_last_attack():
    campaign = create_campaign(*ALL_RULES)
    ana = campaign.create_character("Ana")
    bandit = campaign.create_character("Bandit", npc=True)
    campaign.run_action("attack", bandit, target=ana, damage=0, faces={"attack": [12], "defense": [1]})
    copy = campaign.get_sheet(max(campaign.run_action("copy-character", bandit).involved))
    assert (campaign.get_sheet(bandit).momentum, copy.momentum, copy.last_attack) == (3, 0, None)


def test_copy_of_unconscious_npc_is_reset_unless_keep_wounds_is_set():
    campaign = create_campaign(*ALL_RULES)
    bandit = campaign.create_character("Bandit", npc=True)
    initial_sheet = campaign.get_sheet(bandit).as_json()
    campaign.run_action("damage", bandit, dice=9, part="head", faces={"damage": [12] * 9})
    campaign.run_action("adjust", bandit, field="resolve_injury", by_=3)
    reset_copy, wounded_copy = (
        max(campaign.run_action("copy-character", bandit, keep_wounds=keep_wounds).involved)
        for keep_wounds in (False, True)
    )
    assert campaign.get_sheet(reset_copy).as_json() == initial_sheet
    assert (campaign.get_sheet(wounded_copy).is_unconscious, campaign.get_sheet(wounded_copy).resolve_injury) == (
        True,
        3,
    )


def test_sanity_recovery_rule_requires_sanity_rule():
    with pytest.raises(InvalidInputError, match="needs Sanity"):
        create_campaign("sanity_recovery")


def test_realistic_rules_ignore_order_and_duplicates():
    assert create_campaign("sanity", "momentum", "sanity").options == create_campaign("momentum", "sanity").options


def test_rulebook_contains_every_numbered_rule():
    counts = {"B": 21, "A": 4, "W": 2, "M": 3, "F": 1, "C": 3, "N": 2, "E": 3, "S": 5, "R": 3}
    numbers = [ruling.number for rulings in RisingLegends.rulebook.values() for ruling in rulings]
    assert numbers == [f"{letter}{index + 1}" for letter, count in counts.items() for index in range(count)]


def test_manual_matches_rulebook():
    manual = (Path(__file__).parents[3] / "docs/rising-legends.md").read_text(encoding="utf-8")
    rows = [
        f"| {ruling.number} | {ruling.text} | {ruling.source} |"
        for rulings in RisingLegends.rulebook.values()
        for ruling in rulings
    ]
    assert [row for row in rows if row not in manual] == []
