import pytest

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from tests.rules.in_memory import PLAYER
from tests.rules.rising_legends.helpers import (
    HIT_FACES,
    create_campaign,
    create_campaign_without,
    edit_sheet,
    get_roll_names,
)

WEAPONS = {
    "mace": {"kind": "weapon", "reduction": 4, "damage": 3},
    "spear": {"kind": "weapon", "reduction": 2, "damage": 3, "damage_type": "stabbing"},
    "sling": {"kind": "weapon", "damage": 3, "ammunition": "stones"},
    "stones": {"kind": "ammunition", "quantity": 2, "durability": 2},
}


class AttackScenario:
    def __init__(self, campaign, reduction=3):
        self.campaign = campaign
        self.ana = campaign.create_character("Ana", items=WEAPONS)
        self.knight = campaign.create_character("Knight", npc=True, physical_reduction=reduction, grit={"maximum": 99})

    def run_attack(self, item, **faces):
        return self.campaign.run_action("attack", self.ana, target=self.knight, item=item, faces=HIT_FACES | faces)

    def get_item(self, key):
        return self.campaign.get_sheet(self.ana).items[key]


@pytest.mark.parametrize("rule_enabled", [True, False])
@pytest.mark.parametrize(
    ("item", "damage", "wear", "injury"),
    [("mace", [9, 9, 9], [6, 7, 12], 2), ("spear", [2, 5, 6], [12, 12, 12], 0), ("spear", [2, 5, 5], [4, 5, 9], 2)],
)
def test_w1_w2_weapon_wear_matches_worked_examples(rule_enabled, item, damage, wear, injury):
    scenario = AttackScenario(
        create_campaign("weapon_breakdown") if rule_enabled else create_campaign_without("weapon_breakdown")
    )
    entry = scenario.run_attack(item, damage=damage, wear=wear)
    assert (scenario.get_item(item).injury, "wear" in get_roll_names(entry)) == (
        injury * rule_enabled,
        bool(injury and rule_enabled),
    )


def test_w2_miss_or_unarmed_attack_rolls_no_wear():
    scenario = AttackScenario(create_campaign("weapon_breakdown"))
    assert "wear" not in get_roll_names(scenario.run_attack("mace", attack=[1])) + get_roll_names(
        scenario.run_attack(None)
    )


def test_w1_b13_wear_applies_to_each_ammunition_piece_and_not_to_launcher():
    scenario = AttackScenario(create_campaign("weapon_breakdown"))
    campaign = scenario.campaign
    ana = scenario.ana
    scenario.run_attack("sling", wear=[1, 1, 9])
    scenario.run_attack("sling", wear=[1, 9, 9])
    with pytest.raises(ConflictError, match="out of Stones"):
        scenario.run_attack("sling")
    with pytest.raises(ConflictError, match="still in Conflict"):
        campaign.run_action("gather-ammunition", ana)
    campaign.run_action("end-conflict")
    campaign.run_action("gather-ammunition", ana, by=PLAYER)
    assert (
        scenario.get_item("stones").quantity,
        scenario.get_item("stones").worn,
        scenario.get_item("sling").injury,
    ) == (1, [1], 0)
    assert "breaks" in scenario.run_attack("stones", wear=[1, 1, 9]).text


@pytest.mark.parametrize("item", ["sling", "stones"])
def test_w1_ammunition_injury_includes_wear_and_broken_piece_leaves_others_usable(item):
    scenario = AttackScenario(create_campaign("weapon_breakdown"))
    scenario.run_attack(item, wear=[9, 9, 9])
    assert (scenario.get_item("stones").injury, scenario.campaign.get_pending_items(scenario.ana)) == (3, [])
    scenario.run_attack(item, wear=[1, 1, 9])
    assert (scenario.get_item("stones").injury, scenario.get_item("sling").injury) == (4, 0)
    scenario.campaign.run_action("end-conflict")
    scenario.campaign.run_action("gather-ammunition", scenario.ana)
    assert (scenario.get_item("stones").injury, scenario.get_item("stones").quantity) == (1, 1)


@pytest.mark.parametrize(
    ("action", "params", "expected"),
    [
        ("repair", {"item": "darts", "amount": 3}, (6, [2], [4])),
        ("repair", {"item": "darts"}, (4, [], [4])),
        ("adjust", {"field": "items.darts.injury", "by_": -6}, (3, [], [3])),
        ("adjust", {"field": "items.darts.quantity", "by_": -1}, (6, [1], [4])),
    ],
)
def test_b13_ammunition_pieces_are_normalized_after_injury_or_quantity_change(action, params, expected):
    campaign = create_campaign()
    darts = {"kind": "ammunition", "quantity": 2, "injury": 9, "worn": [1, 3], "loosed": [4]}
    ana = campaign.create_character("Ana", items={"darts": darts})
    campaign.run_action(action, ana, **params)
    updated_item = campaign.get_sheet(ana).items["darts"]
    assert (updated_item.injury, updated_item.worn, updated_item.loosed) == expected


def test_b13_missed_shot_consumes_ammunition_without_weapon_breakdown():
    scenario = AttackScenario(create_campaign())
    scenario.run_attack("sling", attack=[1])
    assert (scenario.get_item("stones").quantity, scenario.get_item("stones").loosed) == (1, [0])


def test_b13_broken_weapon_cannot_attack_until_repaired():
    scenario = AttackScenario(create_campaign())
    campaign = scenario.campaign
    ana = scenario.ana
    campaign.run_action("damage", ana, item="mace", dice=11, faces={"damage": [6] + [7] * 10})
    assert campaign.get_sheet(ana).grit.current == 6
    assert [(need.kind, need.key) for need in campaign.get_pending_items(ana)] == [("broken", "mace")]
    with pytest.raises(ConflictError, match="broken"):
        scenario.run_attack("mace")
    campaign.run_action("repair", ana, by=PLAYER, item="mace", amount=1)
    scenario.run_attack("mace")
    campaign.run_action("repair", ana, item="mace")
    assert scenario.get_item("mace").injury == 0
    with pytest.raises(ConflictError, match="no Injury"):
        campaign.run_action("repair", ana, item="mace")


def count_damage_dice(campaign, character, item, dice=3):
    return len(campaign.run_action("damage", character, item=item, dice=dice).get_roll("damage").faces)


@pytest.mark.parametrize(("day", "dice"), [(6, 3), (7, 4), (13, 4), (14, 5), (9_000, 200)])
def test_n1_each_full_week_without_maintenance_adds_damage_die(day, dice):
    for campaign, expected in (create_campaign("maintenance"), dice), (create_campaign_without("maintenance"), 3):
        expected_by_kind = {"weapon": expected, "armor": expected, "technology": expected, "ammunition": 3, "other": 3}
        ana = campaign.create_character(
            "Ana", items={kind: {"kind": kind, "reduction": 10} for kind in expected_by_kind}
        )
        campaign.run_action("advance-time", days=day)
        assert {kind: count_damage_dice(campaign, ana, kind) for kind in expected_by_kind} == expected_by_kind
        assert count_damage_dice(campaign, ana, "weapon", dice=0) == 0
        assert bool(campaign.get_pending_items(ana)) == (expected > 3)


@pytest.mark.parametrize(("reduction", "dice"), [(2, [5]), (0, [])])
def test_n1_neglect_adds_dice_to_wear_roll(reduction, dice):
    scenario = AttackScenario(create_campaign("weapon_breakdown", "maintenance"), reduction)
    scenario.campaign.run_action("advance-time", days=21)
    assert [len(roll.faces) for roll in scenario.run_attack("mace").rolls if roll.name == "wear"] == dice


def test_n2_maintain_resets_neglect_and_keeps_injury():
    campaign = create_campaign("maintenance")
    items = {"axe": {"kind": "weapon", "injury": 2}, "orb": {"kind": "technology", "repairable": False}}
    ana = campaign.create_character("Ana", items=items)
    campaign.run_action("advance-time", days=14)
    with pytest.raises(ConflictError, match="could Repair"):
        campaign.run_action("maintain", ana, item="orb")
    assert not campaign.run_action("maintain", ana, by=PLAYER).rolls
    assert campaign.get_sheet(ana).items["axe"].injury == 2
    assert (count_damage_dice(campaign, ana, "axe"), count_damage_dice(campaign, ana, "orb")) == (3, 5)


def test_n2_neglect_starts_when_item_is_added_or_daily_maintenance_stops():
    campaign = create_campaign("maintenance")
    ana = campaign.create_character("Ana", items={"axe": {"kind": "weapon", "maintained_daily": True}})
    campaign.run_action("advance-time", days=30)
    assert count_damage_dice(campaign, ana, "axe") == 3
    edit_sheet(campaign, ana, {"items": {"axe": {"maintained_daily": False}, "club": {"kind": "weapon"}}})
    campaign.run_action("advance-time", days=7)
    assert (count_damage_dice(campaign, ana, "axe"), count_damage_dice(campaign, ana, "club")) == (4, 4)


class TestCamouflage:
    @pytest.fixture(autouse=True)
    def crafter(self):
        self.campaign = create_campaign("camouflage")
        self.ana = self.campaign.create_character("Ana", skills={"nature": 2})

    def craft_camouflage(self, concealment, face=12, **params):
        params = {"environment": "forest", "by": PLAYER, "faces": {"craft": [face]}} | params
        return self.campaign.run_action("craft-camouflage", self.ana, concealment=concealment, **params)

    @property
    def sheet(self):
        return self.campaign.get_sheet(self.ana)

    @pytest.mark.parametrize("concealment", [4, 5])
    def test_c1_craft_tier_is_half_of_concealment(self, concealment):
        entry = self.craft_camouflage(concealment, face=8)
        (item,) = self.sheet.items.values()
        assert (entry.get_roll("craft").difficulty, item.kind, item.craft_tier, item.bulk) == (8, "camouflage", 2, 1)
        assert item.camouflage.as_json() == {"concealment": concealment, "environment": "forest", "sense": "vision"}
        assert f"{concealment} minutes" in entry.text

    def test_c1_plan_question_returns_tier_dl_and_minutes(self):
        assert self.campaign.ask_question("camouflage-plan", self.ana, concealment=5).as_json() == {
            "craft_tier": 2,
            "dl": 8,
            "minutes": 5,
        }

    def test_c1_failed_roll_changes_nothing(self):
        assert self.craft_camouflage(4, face=7).changes == []

    def test_c1_c3_concealment_is_limited_by_nature(self):
        with pytest.raises(ConflictError, match="Craft Tier 3, above Ana's Nature of 2"):
            self.craft_camouflage(6)
        with pytest.raises(ConflictError, match="at most Concealment 4"):
            self.craft_camouflage(5, item="cloak", craft_tier=1)

    def test_c2_crafting_consumes_stock_of_same_environment_first(self):
        for environment in "Forest", "desert":
            self.campaign.run_action("gather-material", self.ana, environment=environment, bulk=3)
        self.craft_camouflage(2)
        assert self.sheet.materials == {"forest": 2, "desert": 3}
        assert "find 3 Bulk" in self.craft_camouflage(2, size=2, bulk=5).text
        assert (self.sheet.materials, len(self.sheet.items)) == ({"desert": 3}, 2)

    def test_c2_nonzero_size_requires_bulk(self):
        with pytest.raises(InvalidInputError, match="how much Bulk"):
            self.craft_camouflage(2, size=1)

    @pytest.mark.parametrize("params", [{"sense": "smell"}, {"material": "mud"}])
    def test_c2_only_game_master_can_set_sense_or_material(self, params):
        with pytest.raises(ForbiddenError):
            self.craft_camouflage(2, **params)
        entry = self.campaign.run_action(
            "craft-camouflage", self.ana, concealment=2, environment="bog", modifier=9, **params
        )
        assert next(iter(params.values())) in entry.text

    def test_c3_replacement_is_logged_and_camouflage_item_is_rejected_as_base(self):
        self.craft_camouflage(4, item="cloak", craft_tier=1, environment="desert")
        assert "replaces the desert Camouflage" in self.craft_camouflage(2, item="cloak", environment="snow").text
        self.craft_camouflage(2, environment="snow")
        with pytest.raises(InvalidInputError, match="Camouflage itself"):
            self.craft_camouflage(1, item="Snow camouflage", craft_tier=1)

    def test_c3_item_craft_tier_increases_by_full_concealment(self):
        with pytest.raises(InvalidInputError, match="Craft Tier of Cloak"):
            self.craft_camouflage(4, item="cloak")
        assert self.craft_camouflage(4, item="cloak", craft_tier=1).get_roll("craft").difficulty == 11
        assert self.sheet.items["cloak"].craft_tier == 5
        assert self.craft_camouflage(2, item="cloak", environment="snow").get_roll("craft").difficulty == 9
