import pytest

from core.exceptions import ConflictError, InvalidInputError
from tests.rules.in_memory import OTHER_PLAYER, PLAYER
from tests.rules.rising_legends.helpers import (
    HEAD,
    LEFT_ARM,
    LEFT_LEG,
    TORSO,
    create_campaign,
    create_campaign_without,
    deal_injury,
    get_part_injuries,
    get_roll_names,
    get_wounded_tiers,
)


@pytest.fixture
def campaign():
    return create_campaign()


@pytest.mark.parametrize(
    ("effect", "injury"),
    [
        ({}, 1),
        ({"damage_type": "stabbing"}, 1),
        ({"damage_type": "chopping"}, 1),
        ({"damage_type": "Flowing Earth"}, 1),
        ({"damage_type": "fire"}, 3),
        ({"damage_type": "fire", "reduction": 1}, 2),
        ({"damage_type": "fire", "physical": True}, 1),
        ({"physical": False}, 3),
        ({"reduction": 0}, 3),
    ],
)
def test_b6_injury_counts_dice_of_at_least_3_plus_reduction(campaign, effect, injury):
    ana = campaign.create_character("Ana", physical_reduction=2)
    entry = campaign.run_action("damage", ana, dice=4, faces={"damage": [2, 3, 4, 5]}, **effect)
    assert (entry.get_roll("damage").result, campaign.get_sheet(ana).grit.current) == (injury, 6 - injury)


def test_b7_grit_overflows_into_energy_then_fatigued_and_knocks_out_once(campaign):
    ana = campaign.create_character("Ana", severe_threshold=50)
    deal_injury(campaign, ana, 8)
    assert (campaign.get_sheet(ana).grit.current, campaign.get_sheet(ana).energy.current) == (0, 4)
    assert campaign.get_sheet(ana).ailments == {"unconscious": 1, "fatigued": 1, "unaware": 3}
    deal_injury(campaign, ana, 6)
    assert campaign.get_sheet(ana).ailments == {"unconscious": 1, "fatigued": 3, "unaware": 3}


@pytest.mark.parametrize("pool", ["energy", "resolve"])
def test_b7_energy_and_resolve_overflow_into_fatigued_without_wounds(pool):
    campaign = create_campaign("accumulated_damage", "sanity")
    ana = campaign.create_character("Ana")
    assert get_roll_names(deal_injury(campaign, ana, 8, pool=pool)) == ["damage"]
    sheet = campaign.get_sheet(ana)
    assert (sheet.get_pool(pool).current, sheet.grit.current, sheet.resolve_injury) == (0, 6, 0)
    assert sheet.ailments == {"fatigued": 2}


def test_b7_spending_below_zero_adds_fatigued(campaign):
    ana = campaign.create_character("Ana")
    campaign.run_action("spend", ana, by=PLAYER, pool="energy", amount=7)
    assert (campaign.get_sheet(ana).energy.current, campaign.get_sheet(ana).ailments) == (0, {"fatigued": 1})


@pytest.mark.parametrize(("threshold", "wounded"), [(4, {}), (3, {"head": 1}), (0, {"head": 4}), (-2, {"head": 4})])
def test_b3_b8_injury_above_severe_threshold_adds_wounded_tiers(campaign, threshold, wounded):
    ana = campaign.create_character("Ana", severe_threshold=threshold)
    entry = deal_injury(campaign, ana, 4, [HEAD])
    assert (get_wounded_tiers(campaign.get_sheet(ana)), "part" in get_roll_names(entry)) == (wounded, bool(wounded))


def test_b9_each_face_selects_its_part(campaign):
    expected = ["left_leg"] * 2 + ["right_leg"] * 2 + ["torso"] * 3 + ["left_arm"] * 2 + ["right_arm"] * 2 + ["head"]
    for face, part in enumerate(expected, start=1):
        ana = campaign.create_character("Ana")
        deal_injury(campaign, ana, 4, [face])
        assert get_wounded_tiers(campaign.get_sheet(ana)) == {part: 1}


@pytest.mark.parametrize(
    ("options", "expected_trauma"), [({}, 2), ({"trauma_per_wounded": 2}, 4), ({"trauma_per_wounded": 0}, 0)]
)
def test_b10_trauma_follows_trauma_per_wounded_option(options, expected_trauma):
    campaign = create_campaign(**options)
    ana = campaign.create_character("Ana")
    deal_injury(campaign, ana, 5)
    assert campaign.get_sheet(ana).ailments == ({"trauma": expected_trauma} if expected_trauma else {})


def test_b10_ailment_tiers_are_summed_and_removed_at_zero(campaign):
    ana = campaign.create_character("Ana", ailments={"bleeding_out": 1})
    campaign.run_action("add-ailment", ana, by=PLAYER, ailment="Bleeding out", tiers=2)
    assert campaign.get_sheet(ana).ailments == {"bleeding_out": 3}
    campaign.run_action("adjust", ana, field="ailments.bleeding_out", by_=-9)
    assert campaign.fields[int(ana)]["ailments"] == {}


def test_b11_heal_takes_amount_or_counts_dice_of_at_least_6(campaign):
    ana = campaign.create_character("Ana", grit={"maximum": 10, "current": 1})
    ben = campaign.create_character("Ben", by=OTHER_PLAYER)
    campaign.run_action("heal", ben, by=OTHER_PLAYER, target=ana, dice=4, faces={"healing": [5, 6, 8, 1]})
    assert campaign.get_sheet(ana).grit.current == 3
    campaign.run_action("heal", ana, amount=99)
    assert campaign.get_sheet(ana).grit.current == 10
    for params in {}, {"amount": 1, "dice": 1}:
        with pytest.raises(InvalidInputError, match="either an amount or a number of dice"):
            campaign.run_action("heal", ana, **params)


def test_b11_unconscious_can_be_lifted_after_healing_above_zero(campaign):
    ana = campaign.create_character("Ana", severe_threshold=9)
    deal_injury(campaign, ana, 6)
    assert [need.kind for need in campaign.get_pending_items(ana)] == ["unconscious"]
    with pytest.raises(ConflictError, match="healed above 0"):
        campaign.run_action("wake", ana, by=PLAYER)
    campaign.run_action("heal", ana, amount=1)
    assert [need.kind for need in campaign.get_pending_items(ana)] == ["waking"]
    campaign.run_action("wake", ana, by=PLAYER)
    assert campaign.get_sheet(ana).ailments == {"fatigued": 1, "unaware": 3}


def test_b11_rest_restores_submitted_amounts():
    campaign = create_campaign("accumulated_damage")
    ana = campaign.create_character("Ana", grit={"current": 2}, energy={"current": 0}, parts={"head": {"injury": 1}})
    with pytest.raises(InvalidInputError, match="must name a part"):
        campaign.run_action("rest", ana, grit=2)
    campaign.run_action("rest", ana, energy=2, parts={"head": 5, "general": 1})
    assert (campaign.get_sheet(ana).grit.current, campaign.get_sheet(ana).energy.current) == (4, 2)


LEFT_ARM_STEPS = [
    ("damage", {"dice": 4, "faces": {"damage": [2, 3, 7, 12]}}, 3, 0),
    ("damage", {"dice": 2, "faces": {"damage": [5, 9]}}, 5, 2),
    ("heal", {"dice": 4, "faces": {"healing": [5, 6, 8, 11]}}, 2, 2),
    ("damage", {"dice": 4, "faces": {"damage": [3, 4, 8, 10]}}, 6, 3),
    ("heal", {"amount": 7}, 0, 3),
    ("damage", {"dice": 4, "faces": {"damage": [3, 4, 8, 10]}}, 4, 4),
]


@pytest.mark.parametrize("rule_enabled", [True, False])
def test_a2_a3_accumulated_damage_matches_worked_example(rule_enabled):
    campaign = create_campaign("accumulated_damage") if rule_enabled else create_campaign_without("accumulated_damage")
    ana = campaign.create_character("Ana", grit={"maximum": 10}, severe_threshold=5)
    for action, params, injury, wounded in LEFT_ARM_STEPS:
        campaign.run_action(action, ana, part="left_arm", **params)
        sheet = campaign.get_sheet(ana)
        arm = sheet.parts["left_arm"]
        assert (arm.injury, arm.wounded, sheet.grit.current) == (
            injury * rule_enabled,
            wounded * rule_enabled,
            10 - injury,
        )


@pytest.mark.parametrize(
    ("campaign", "wounded"),
    [(create_campaign("accumulated_damage"), 5), (create_campaign_without("accumulated_damage"), 2)],
)
def test_a1_a2_serious_and_accumulated_wounds_apply_to_same_part(campaign, wounded):
    ana = campaign.create_character("Ana", grit={"maximum": 12}, severe_threshold=5)
    deal_injury(campaign, ana, 7, [LEFT_LEG])
    assert (get_wounded_tiers(campaign.get_sheet(ana)), campaign.get_sheet(ana).ailments) == (
        {"left_leg": wounded},
        {"trauma": wounded},
    )


def test_a3_adjusting_part_injury_to_zero_resets_accumulated():
    campaign = create_campaign("accumulated_damage")
    ana = campaign.create_character("Ana", parts={"head": {"injury": 4, "wounded": 2, "accumulated": 2}})
    campaign.run_action("adjust", ana, field="parts.head.injury", by_=-4)
    assert (campaign.get_sheet(ana).parts["head"].accumulated, get_wounded_tiers(campaign.get_sheet(ana))) == (
        0,
        {"head": 2},
    )


def test_a4_healing_requires_part_and_is_capped_at_its_injury():
    campaign = create_campaign("accumulated_damage")
    ana = campaign.create_character("Ana", grit={"maximum": 10})
    deal_injury(campaign, ana, 2, [TORSO])
    deal_injury(campaign, ana, 3, area="untargeted")
    with pytest.raises(InvalidInputError, match="must name a part"):
        campaign.run_action("heal", ana, amount=9)
    for part, grit in ("head", 5), ("general", 8), ("general", 8), ("torso", 10):
        campaign.run_action("heal", ana, amount=9, part=part)
        assert campaign.get_sheet(ana).grit.current == grit
    campaign.run_action("heal", ana, amount=1, pool="energy")


def test_a4_grit_lowered_by_adjust_is_healed_as_general():
    campaign = create_campaign("accumulated_damage")
    ana = campaign.create_character("Ana")
    campaign.run_action("adjust", ana, field="grit.current", by_=-4)
    campaign.run_action("heal", ana, amount=9, part="general")
    assert campaign.get_sheet(ana).grit.current == 6


class TestAreaEffects:
    def deal_area_damage(self, campaign, injury, parts, **effect):
        ana = campaign.create_character("Ana", grit={"maximum": 20}, severe_threshold=5)
        self.entry = deal_injury(campaign, ana, injury, parts, area="untargeted", **effect)
        return campaign.get_sheet(ana)

    def test_e1_injury_at_threshold_rolls_no_part(self):
        sheet = self.deal_area_damage(
            create_campaign("area_effect_damage", "accumulated_damage"), 5, None, damage_type="flowing_earth"
        )
        assert (get_roll_names(self.entry), get_part_injuries(sheet), sheet.unassigned_injury) == (["damage"], {}, 5)

    def test_e1_each_point_above_threshold_adds_wounded_2_with_half_trauma(self):
        sheet = self.deal_area_damage(
            create_campaign("area_effect_damage", "accumulated_damage"), 8, [LEFT_ARM, LEFT_LEG, LEFT_ARM]
        )
        assert (get_wounded_tiers(sheet), sheet.ailments, get_part_injuries(sheet)) == (
            {"left_arm": 4, "left_leg": 2},
            {"trauma": 3},
            {},
        )

    def test_e1_e2_disabled_rule_causes_ordinary_serious_injury(self):
        sheet = self.deal_area_damage(
            create_campaign_without("area_effect_damage"), 8, [LEFT_ARM], damage_type="flowing_earth"
        )
        assert (get_wounded_tiers(sheet), sheet.ailments, get_part_injuries(sheet)) == (
            {"left_arm": 3},
            {"trauma": 3},
            {},
        )

    @pytest.mark.parametrize(
        ("parts", "shares"),
        [
            ([TORSO, LEFT_LEG, HEAD], {"torso": 3, "left_leg": 3, "head": 2}),
            ([HEAD, TORSO, HEAD], {"head": 4, "torso": 4}),
            ([HEAD, HEAD, HEAD], {"head": 8}),
        ],
    )
    def test_e2_flowing_earth_is_distributed_in_roll_order_without_accumulating(self, parts, shares):
        sheet = self.deal_area_damage(
            create_campaign("area_effect_damage", "accumulated_damage"), 8, parts, damage_type="flowing_earth"
        )
        assert (get_part_injuries(sheet), sum(get_wounded_tiers(sheet).values()), sheet.unassigned_injury) == (
            shares,
            6,
            0,
        )

    def test_e2_any_healing_clears_part_injury_without_accumulated_damage(self):
        campaign = create_campaign("area_effect_damage")
        self.deal_area_damage(campaign, 8, [TORSO, LEFT_LEG, HEAD], damage_type="flowing_earth")
        campaign.run_action("heal", "1", amount=8)
        assert get_part_injuries(campaign.get_sheet("1")) == {}

    @pytest.mark.parametrize(
        ("size", "effect", "expected_hits"),
        [
            (0, {}, 1),
            (1, {}, 1),
            (3, {}, 3),
            (3, {"area": "aura"}, 3),
            (3, {"area": "untargeted"}, 1),
            (3, {"damage_type": "fire"}, 1),
            (3, {"damage_type": "fire", "physical": True}, 3),
            (3, {"size": 2}, 2),
        ],
    )
    def test_e3_physical_burst_hits_once_per_size(self, size, effect, expected_hits):
        for campaign, hit_count in (
            (create_campaign("area_effect_damage", "keeping_focus"), expected_hits),
            (create_campaign_without("area_effect_damage"), 1),
        ):
            giant = campaign.create_character("Giant", size=size, focused=True)
            faces = {"damage": [9, 9] * hit_count, "focus": [12] * hit_count}
            entry = campaign.run_action("damage", giant, dice=2, faces=faces, **{"area": "burst"} | effect)
            assert (get_roll_names(entry), get_wounded_tiers(campaign.get_sheet(giant))) == (
                ["damage", "focus"] * hit_count,
                {},
            )

    def test_e3_only_exposed_parts_can_be_rolled(self):
        campaign = create_campaign("area_effect_damage")
        ana = campaign.create_character("Ana")
        giant = campaign.create_character("Giant", npc=True, size=4)
        exposures = {giant: {"size": 1, "parts": ["left_leg", "torso"]}}
        faces = {"damage": [1] * 5 + [9] * 5, "part": [HEAD, TORSO, LEFT_ARM, LEFT_LEG]}
        campaign.run_action("area-effect", targets=[ana, giant], dice=5, inside=exposures, faces=faces)
        assert (campaign.get_sheet(ana).grit.current, get_wounded_tiers(campaign.get_sheet(giant))) == (
            6,
            {"torso": 2, "left_leg": 2},
        )

    @pytest.mark.parametrize(
        ("params", "message"),
        [
            ({"size": 3}, "is size 2"),
            ({"parts": ["fin"]}, "no part called"),
            ({"parts": ["tail", "horn"]}, "No face"),
        ],
    )
    def test_invalid_area_exposure_is_rejected(self, params, message):
        campaign = create_campaign("area_effect_damage")
        giant = campaign.create_character("Giant", size=2, parts={"tail": {}, "horn": {}})
        with pytest.raises(InvalidInputError, match=message):
            campaign.run_action("damage", giant, dice=9, area="burst", **params)


@pytest.mark.parametrize("pool", ["grit", "energy", "resolve"])
@pytest.mark.parametrize(("faces", "keeps_focus"), [([2, 6], True), ([5, 5], False)])
def test_f1_focus_roll_dl_is_twice_the_injury(pool, faces, keeps_focus):
    for campaign, focused in (
        (create_campaign("keeping_focus"), keeps_focus),
        (create_campaign_without("keeping_focus"), True),
    ):
        ana = campaign.create_character("Ana", skills={"poise": 2})
        campaign.run_action("focus", ana, by=PLAYER)
        deal_injury(campaign, ana, 3, pool=pool, faces={"focus": faces})
        assert campaign.get_sheet(ana).focused == focused


def test_f1_no_focus_roll_without_injury_or_focus():
    campaign = create_campaign("keeping_focus")
    ana = campaign.create_character("Ana", focused=True)
    assert get_roll_names(campaign.run_action("damage", ana, dice=1, faces={"damage": [2]})) == ["damage"]
    campaign.run_action("cease-focus", ana)
    assert get_roll_names(deal_injury(campaign, ana, 1)) == ["damage"]


def test_e3_part_parameter_is_only_exposed_part_of_area_effect():
    campaign = create_campaign("area_effect_damage")
    ana = campaign.create_character("Ana", severe_threshold=1)
    assert get_roll_names(deal_injury(campaign, ana, 3, area="burst", part="head")) == ["damage"]
    assert get_wounded_tiers(campaign.get_sheet(ana)) == {"head": 4}
