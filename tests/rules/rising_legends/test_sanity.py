import pytest

from core.exceptions import ConflictError, InvalidInputError
from tests.rules.in_memory import PLAYER
from tests.rules.rising_legends.helpers import (
    HIT_FACES,
    create_campaign,
    create_campaign_without,
    deal_injury,
    edit_sheet,
    get_roll_names,
)


@pytest.fixture
def campaign():
    return create_campaign("sanity", "sanity_recovery", "keeping_focus")


def create_character_with_resolve_injury(campaign, injury, poise=2, **sheet):
    return campaign.create_character(
        "Ana", **{"resolve": {"maximum": 10}, "resolve_injury": injury, "skills": {"poise": poise}} | sheet
    )


def roll_poise(campaign, ana, faces):
    return campaign.run_action("skill-roll", ana, skill="poise", faces={"skill": faces}).get_roll("skill")


def test_s1_hit_adds_resolve_injury_that_healing_cannot_remove(campaign):
    ana = create_character_with_resolve_injury(campaign, 0, physical_reduction=5, focused=True)
    faces = {"event": [4, 7, 10], "defense": [5, 9], "damage": [2, 3, 11], "focus": [1, 3]}
    assert get_roll_names(campaign.run_action("sanity-event", ana, tier=3, faces=faces)) == [
        "event",
        "defense",
        "damage",
        "focus",
    ]
    campaign.run_action("heal", ana, pool="resolve", amount=9)
    sheet = campaign.get_sheet(ana)
    assert (sheet.resolve_injury, sheet.resolve.current, sheet.resolve.maximum) == (2, 8, 10)
    assert (sheet.focused, sheet.in_conflict) == (False, False)


def test_s1_current_resolve_stops_at_zero_without_fatigued(campaign):
    ana = create_character_with_resolve_injury(campaign, 0, resolve={"maximum": 10, "current": 1})
    campaign.run_action("sanity-event", ana, tier=3, faces={"event": [12] * 3, "damage": [9] * 3})
    assert (
        campaign.get_sheet(ana).resolve.current,
        campaign.get_sheet(ana).resolve_injury,
        campaign.get_sheet(ana).ailments,
    ) == (
        0,
        3,
        {},
    )


def test_s1_shared_event_is_rolled_for_each_target(campaign):
    ana = campaign.create_character("Ana")
    ben = campaign.create_character("Ben")
    faces = {"event": [5, 5], "defense": [6, 4], "damage": [3]}
    campaign.run_action("shared-sanity-event", targets=[ana, ben], tier=1, faces=faces)
    assert (campaign.get_sheet(ana).resolve_injury, campaign.get_sheet(ben).resolve_injury) == (0, 1)


@pytest.mark.parametrize(("tier", "message"), [(0, "at least 1"), (7, "at most 6")])
def test_s1_tier_outside_1_to_6_is_rejected(campaign, tier, message):
    with pytest.raises(InvalidInputError, match=f"Tier must be {message}"):
        campaign.run_action("sanity-event", campaign.create_character("Ana"), tier=tier)


@pytest.mark.parametrize(("faces", "result"), [([4, 12, 12], 4), ([3, 9, 7], 7), ([1, 3, 9], 9)])
def test_s2_dice_showing_3_times_lowest_face_are_removed(campaign, faces, result):
    roll = roll_poise(campaign, create_character_with_resolve_injury(campaign, 1, poise=3), faces)
    assert (roll.faces, roll.result) == (faces, result)
    assert roll_poise(campaign, create_character_with_resolve_injury(campaign, 0, poise=3), faces).result == max(faces)
    other_campaign = create_campaign_without("sanity")
    assert roll_poise(
        other_campaign, create_character_with_resolve_injury(other_campaign, 1, poise=3), faces
    ).result == max(faces)


def test_s2_removes_dice_from_defense_but_not_damage_or_healing(campaign):
    ana = create_character_with_resolve_injury(campaign, 1, defense="poise")
    bandit = campaign.create_character("Bandit", npc=True, resolve_injury=1)
    entry = campaign.run_action(
        "attack", bandit, target=ana, damage=2, faces=HIT_FACES | {"defense": [4, 12], "damage": [3, 9]}
    )
    assert (entry.get_roll("defense").removed, entry.get_roll("damage").result) == ([1], 2)
    assert campaign.run_action("heal", ana, dice=2, faces={"healing": [3, 9]}).get_roll("healing").result == 1


@pytest.mark.parametrize(("injury", "rolls"), [(5, []), (6, ["sanity"]), (10, ["sanity"])])
def test_s3_turn_rolls_sanity_face_when_injury_exceeds_half(campaign, injury, rolls):
    assert (
        get_roll_names(campaign.run_action("begin-turn", create_character_with_resolve_injury(campaign, injury)))
        == rolls
    )
    other_campaign = create_campaign_without("sanity")
    assert (
        get_roll_names(
            other_campaign.run_action("begin-turn", create_character_with_resolve_injury(other_campaign, injury))
        )
        == []
    )


@pytest.mark.parametrize(("face", "faces", "result"), [(11, [2, 6, 11, 4], 4), (2, [2, 6], 0)])
def test_s3_lowest_face_is_determined_before_removals(campaign, face, faces, result):
    ana = create_character_with_resolve_injury(campaign, 6, poise=len(faces))
    campaign.run_action("begin-turn", ana, faces={"sanity": [face]})
    assert roll_poise(campaign, ana, faces).result == result


def test_s3_face_rolled_at_turn_start_lasts_until_next_turn_or_conflict_end(campaign):
    ana = create_character_with_resolve_injury(campaign, 6)
    ben = campaign.create_character("Ben")
    campaign.run_action("set-turn-order", characters=[ana, ben], faces={"sanity": [7]})
    campaign.run_action("next-turn")
    assert campaign.get_sheet(ana).sanity.face == 7
    campaign.run_action("next-turn", faces={"sanity": [9]})
    assert campaign.get_sheet(ana).sanity.face == 9
    campaign.run_action("leave-conflict", ana)
    assert campaign.get_sheet(ana).sanity.face is None


def test_s4_insane_character_is_read_only_for_player(campaign):
    ana = create_character_with_resolve_injury(campaign, 9)
    entry = campaign.run_action("sanity-event", ana, tier=2, faces={"event": [12, 12], "damage": [9, 9]})
    assert "Ana is insane" in entry.text
    assert (campaign.get_sheet(ana).resolve_injury, [need.kind for need in campaign.get_pending_items(ana)]) == (
        11,
        ["insane"],
    )
    with pytest.raises(ConflictError, match="insane"):
        campaign.run_action("skill-roll", ana, by=PLAYER, skill="poise")
    with pytest.raises(ConflictError, match="insane"):
        edit_sheet(campaign, ana, {"resolve": {"maximum": 50}}, by=PLAYER)
    with pytest.raises(ConflictError, match="below 10"):
        campaign.run_action("return-control", ana)
    campaign.run_action("adjust", ana, field="resolve_injury", by_=-2)
    assert campaign.run_action("skill-roll", ana, by=PLAYER, skill="poise").rolls


def test_s4_game_master_can_take_and_return_control(campaign):
    ana = campaign.create_character("Ana")
    campaign.run_action("take-control", ana)
    with pytest.raises(ConflictError, match="taken control"):
        campaign.run_action("focus", ana, by=PLAYER)
    campaign.run_action("return-control", ana)
    assert campaign.run_action("focus", ana, by=PLAYER).changes


def test_s4_insanity_does_not_apply_without_sanity_rule():
    campaign = create_campaign_without("sanity")
    ana = create_character_with_resolve_injury(campaign, 10)
    assert campaign.run_action("focus", ana, by=PLAYER).changes
    assert campaign.get_sheet(ana).resolve.current == 10


def test_s5_cause_insanity_creates_proposal_for_sanity_event(campaign):
    ana = campaign.create_character("Ana", abilities={"cause_insanity": {}})
    bandit = campaign.create_character("Bandit", npc=True)
    with pytest.raises(ConflictError, match="has not learned"):
        campaign.run_action("cause-insanity", bandit, target=ana, tier=1)
    assert not campaign.run_action("cause-insanity", ana, by=PLAYER, target=bandit, tier=2).rolls
    campaign.run_action("decide-proposal", ana, allow=True, faces={"event": [12, 1], "damage": [3, 3]})
    assert campaign.get_sheet(bandit).resolve_injury == 2


def run_rest(campaign, ana, faces=(1, 1), recoveries=8, **params):
    return campaign.run_action("rest", ana, recoveries=recoveries, faces={"recovery": list(faces)}, **params)


def test_r1_r2_recovery_matches_worked_example(campaign):
    ana = create_character_with_resolve_injury(campaign, 3)
    failed_roll = run_rest(campaign, ana, [3, 9]).get_roll("recovery")
    assert (failed_roll.difficulty, failed_roll.result, failed_roll.outcome) == (7, 3, "failure")
    assert run_rest(campaign, ana, [4, 6]).get_roll("recovery").outcome == "success"
    assert (campaign.get_sheet(ana).resolve_injury, campaign.get_sheet(ana).resolve.current) == (2, 8)
    assert run_rest(campaign, ana, [4, 6]).get_roll("recovery").result == 6


def test_r1_recovery_roll_requires_8_recoveries_in_one_rest(campaign):
    ana = create_character_with_resolve_injury(campaign, 3)
    assert (
        get_roll_names(run_rest(campaign, ana, recoveries=7)) + get_roll_names(run_rest(campaign, ana, recoveries=1))
        == []
    )
    assert get_roll_names(run_rest(campaign, create_character_with_resolve_injury(campaign, 0))) == []
    other_campaign = create_campaign_without("sanity_recovery")
    assert get_roll_names(run_rest(other_campaign, create_character_with_resolve_injury(other_campaign, 3))) == []


def test_r1_daily_roll_limit_applies_only_to_players(campaign):
    ana = create_character_with_resolve_injury(campaign, 3)
    assert get_roll_names(run_rest(campaign, ana, recoveries=24, by=PLAYER)) == ["recovery"]
    assert "due on day 1" in run_rest(campaign, ana, by=PLAYER).text
    assert get_roll_names(run_rest(campaign, ana, [1] * 4, recoveries=23)) == ["recovery"] * 2
    campaign.run_action("advance-time", days=1)
    assert run_rest(campaign, ana, by=PLAYER).get_roll("recovery").result == 4


@pytest.mark.parametrize(("injury", "interval_days", "dl"), [(6, 6, 9), (10, 12, 11)])
def test_r3_unravelling_and_insane_bands_enforce_roll_interval(campaign, injury, interval_days, dl):
    ana = create_character_with_resolve_injury(campaign, injury, energy={"current": 0})
    for attempt in 1, 2:
        campaign.run_action("advance-time", days=interval_days - 1)
        early_entry = run_rest(campaign, ana, energy=1)
        assert (get_roll_names(early_entry), campaign.get_sheet(ana).energy.current) == ([], attempt)
        assert f"due on day {interval_days * attempt}" in early_entry.text
        campaign.run_action("advance-time", days=1)
        assert run_rest(campaign, ana).get_roll("recovery").difficulty == dl


def test_r3_successful_recovery_returns_control_to_player(campaign):
    ana = create_character_with_resolve_injury(campaign, 10)
    campaign.run_action("advance-time", days=12)
    assert "no longer insane" in run_rest(campaign, ana, [11, 2]).text
    assert "due on day 18" in run_rest(campaign, ana, by=PLAYER).text


def test_r3_interval_starts_at_band_transition_and_is_not_reset_by_improvement(campaign):
    ana = create_character_with_resolve_injury(campaign, 0)
    for delta, due_day in (6, 16), (4, 24), (-1, 16):
        campaign.run_action("advance-time", days=10 if delta == 6 else 2)
        campaign.run_action("adjust", ana, field="resolve_injury", by_=delta)
        assert f"due on day {due_day}" in run_rest(campaign, ana).text


def test_ordinary_resolve_damage_is_healable(campaign):
    ana = create_character_with_resolve_injury(campaign, 0)
    deal_injury(campaign, ana, 3, pool="resolve")
    campaign.run_action("heal", ana, pool="resolve", amount=3)
    assert campaign.get_sheet(ana).resolve.current == 10
