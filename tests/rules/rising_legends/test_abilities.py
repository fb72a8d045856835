"""Abilities with a cost, a roll and a duration (B20), and the party's Skill roll."""

import pytest

from core.exceptions import ConflictError, InvalidInputError
from tests.rules.in_memory import PLAYER
from tests.rules.rising_legends.helpers import create_campaign, deal_injury, edit_sheet


@pytest.fixture
def campaign():
    return create_campaign("keeping_focus")


def create_caster(campaign, **ability):
    return campaign.create_character("Ana", abilities={"ward": ability})


def use_ward(campaign, character, **params):
    return campaign.run_action("use-ability", character, by=PLAYER, ability="ward", **params)


@pytest.mark.parametrize(
    ("params", "expected_text"),
    [
        ({}, "Ana tries Ward and fails."),
        ({"modifier": 1}, "Ana uses Ward. It lasts for the scene."),
        ({"dl": 6}, "Ana uses Ward. It lasts for the scene."),
    ],
)
def test_cost_is_always_paid_and_duration_starts_only_on_success(campaign, params, expected_text):
    ana = create_caster(campaign, cost=2, cost_pool="resolve", skill="magic", dl=7, duration="scene")
    entry = use_ward(campaign, ana, faces={"skill": [6]}, **params)
    assert entry.text == f"{expected_text} Ana spends 2 Resolve. Resolve drops to 4."
    assert list(campaign.get_sheet(ana).active_abilities) == (["ward"] if params else [])


def test_cost_beyond_pool_becomes_fatigued(campaign):
    ana = create_caster(campaign, cost=8)
    use_ward(campaign, ana)
    sheet = campaign.get_sheet(ana)
    assert (sheet.energy.current, sheet.ailments, sheet.active_abilities) == (0, {"fatigued": 2}, {})


def test_turns_count_down_only_when_own_turn_begins(campaign):
    ana = create_caster(campaign, duration="turns", turns=2)
    campaign.run_action("set-turn-order", characters=[ana, campaign.create_character("Ben")])
    use_ward(campaign, ana)
    assert ["Ana's Ward ends." in campaign.run_action("next-turn").text for _ in range(4)] == [False] * 3 + [True]


@pytest.mark.parametrize(
    ("action", "expected_durations"),
    [
        ("end-conflict", {"focus", "scene", "indefinite"}),
        ("end-scene", {"focus", "indefinite"}),
        ("end-story", {"focus", "indefinite"}),
        ("advance-time", {"focus", "indefinite"}),
        ("cease-focus", {"turns", "scene", "indefinite"}),
        ("begin-turn", {"focus", "scene", "indefinite"}),
    ],
)
def test_each_duration_ends_with_its_own_event(campaign, action, expected_durations):
    durations = ["turns", "focus", "scene", "indefinite"]
    ana = campaign.create_character("Ana", abilities={duration: {"duration": duration} for duration in durations})
    for duration in durations:
        campaign.run_action("use-ability", ana, ability=duration)
    campaign.run_action(action, ana if campaign.game.actions[action].scope == "character" else None)
    assert set(campaign.get_sheet(ana).active_abilities) == expected_durations


def test_failed_focus_roll_ends_ability_that_needs_focus(campaign):
    ana = create_caster(campaign, duration="focus")
    use_ward(campaign, ana)
    assert deal_injury(campaign, ana, 1, faces={"focus": [1]}).text.endswith("Ana loses Focus. Ana's Ward ends.")


def test_ability_ends_by_hand_or_when_it_is_removed(campaign):
    ana = create_caster(campaign, duration="indefinite")
    use_ward(campaign, ana)
    campaign.run_action("end-ability", ana, ability="ward")
    with pytest.raises(ConflictError, match="Ward is not in effect"):
        campaign.run_action("end-ability", ana, ability="ward")
    use_ward(campaign, ana)
    edit_sheet(campaign, ana, {"abilities": {"ward": None}})
    assert campaign.get_sheet(ana).active_abilities == {}
    with pytest.raises(InvalidInputError, match="no ability called “ward”"):
        use_ward(campaign, ana)


def test_player_cannot_use_ability_while_unconscious(campaign):
    ana = campaign.create_character("Ana", abilities={"ward": {}}, ailments={"unconscious": 1})
    with pytest.raises(ConflictError, match="Unconscious, and can't use Ward"):
        use_ward(campaign, ana)


def test_party_roll_lists_active_player_characters_from_highest_result(campaign):
    campaign.create_character("Ana")
    campaign.create_character("Ben", skills={"observe": 2})
    campaign.run_action("set-status", campaign.create_character("Cleo"), status="away")
    campaign.create_character("Bandit", npc=True)
    entry = campaign.run_action("party-skill-roll", skill="observe", dl=8, modifier=1, faces={"skill": [4, 2, 7]})
    assert entry.text == "Everyone rolls Observe. Ben gets 8 and succeeds. Ana gets 5 and fails."
    with pytest.raises(InvalidInputError, match="at least one character"):
        campaign.run_action("party-skill-roll", skill="observe", characters=[])
