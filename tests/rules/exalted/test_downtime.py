"""Passing time: H6, M1 and M9."""

import pytest

from core.exceptions import ForbiddenError, InvalidInputError
from rules.exalted.healing import get_hours_to_next_level
from tests.rules.in_memory import PLAYER


def rest(campaign, **params):
    return campaign.run_action("advance-time", **{"activity": "resting"} | params)


def get_damage(campaign, character):
    return campaign.get_sheet(character).health.total_damage


def test_four_lethal_levels_heal_in_8_days_and_6_hours(campaign, solar_factory):
    hero = solar_factory(health={"lethal": 4})
    entry = rest(campaign, days=8, hours=5)
    assert entry.text == "After 8 days and 5 hours of rest, it is day 8, hour 5. Azure Sky regains 3 health levels."
    assert get_hours_to_next_level(campaign.get_sheet(hero)) == 1
    rest(campaign, hours=1)
    assert (get_damage(campaign, hero), campaign.get_sheet(hero).healing_minutes) == (0, None)


@pytest.mark.parametrize("activity", ["resting", "active"])
@pytest.mark.parametrize(
    ("exalt_type", "health", "hours"),
    [
        ("solar", {"lethal": 5, "bashing": 2}, 3),
        ("solar", {"lethal": 1}, 6),
        ("solar", {"aggravated": 2}, 48),
        ("solar", {"lethal": 4}, 96),
        ("solar", {"lethal": 6}, 168),
        ("mortal", {"bashing": 7}, 12),
        ("mortal", {"lethal": 1}, 24),
        ("mortal", {"lethal": 3}, 168),
        ("mortal", {"lethal": 5}, 336),
    ],
)
def test_healing_time_of_one_level(campaign, solar_factory, exalt_type, health, hours, activity):
    hero = solar_factory(exalt_type=exalt_type, health=health)
    rest(campaign, hours=hours * (2 if activity == "active" else 1) - 1, activity=activity)
    assert get_damage(campaign, hero) == sum(health.values())
    rest(campaign, hours=1, activity=activity)
    assert get_damage(campaign, hero) == sum(health.values()) - 1
    assert campaign.get_sheet(hero).health.bashing == max(health.get("bashing", 0) - 1, 0)


def test_mortal_heals_the_worst_levels_only_at_rest(campaign, solar_factory):
    hero = solar_factory(exalt_type="mortal", health={"lethal": 6, "bashing": 1})
    rest(campaign, days=500, activity="active")
    rest(campaign, days=27)
    assert get_damage(campaign, hero) == 6
    rest(campaign, days=1)
    assert get_damage(campaign, hero) == 5


@pytest.mark.parametrize(
    ("action", "params"), [("take-damage", {"kind": "lethal"}), ("adjust", {"field": "health.lethal", "by_": 1})]
)
def test_new_damage_resets_the_time_towards_a_level(campaign, solar_factory, action, params):
    hero = solar_factory(health={"lethal": 2})
    rest(campaign, days=1)
    assert get_hours_to_next_level(campaign.get_sheet(hero)) == 24
    campaign.run_action(action, hero, **params)
    assert get_hours_to_next_level(campaign.get_sheet(hero)) == 48


def test_dying_character_heals_only_once_stabilized(campaign, solar_factory):
    hero = solar_factory(health={"lethal": 7})
    rest(campaign, days=7)
    assert get_damage(campaign, hero) == 7
    campaign.run_action("stabilize", hero)
    rest(campaign, days=7)
    assert get_damage(campaign, hero) == 6


@pytest.mark.parametrize(
    ("activity", "dots", "expected"), [("resting", 0, (0, 14)), ("active", 0, (2, 20)), ("active", 3, (0, 10))]
)
def test_motes_return_personal_first(campaign, solar_factory, activity, dots, expected):
    motes = {"personal": {"spent": 10}, "peripheral": {"spent": 20}}
    hero = solar_factory(motes=motes, backgrounds={"gem": {"name": "Fire Hearthstone", "rating": dots}})
    rest(campaign, hours=2, activity=activity)
    pools = campaign.get_sheet(hero).motes
    assert (pools.personal.spent, pools.peripheral.spent) == expected


def test_committed_motes_stay_committed(campaign, solar_factory):
    hero = solar_factory(motes={"peripheral": {"maximum": 42, "committed": 10, "spent": 32}})
    rest(campaign, days=2)
    assert campaign.get_sheet(hero).get_remaining_motes("peripheral") == 32


def test_conviction_is_rolled_each_morning_until_willpower_is_full(campaign, solar_factory):
    hero = solar_factory(temporary_willpower=3)
    assert rest(campaign, hours=23).rolls == []
    assert len(rest(campaign, hours=1, faces={"conviction": [7]}).rolls) == 1
    assert len(rest(campaign, days=10_000, faces={"conviction": [2, 10]}).rolls) == 2
    assert campaign.get_sheet(hero).temporary_willpower == 6


def test_empty_conviction_pool_makes_no_rolls(campaign, solar_factory):
    solar_factory(temporary_willpower=0, limit=10)
    assert rest(campaign, days=10_000).rolls == []


def test_roll_limit_rejects_a_long_rest_for_a_large_cast(campaign, solar_factory):
    for _ in range(70):
        solar_factory(willpower=10, temporary_willpower=0)
    with pytest.raises(InvalidInputError, match="more than the 1,000 rolls"):
        rest(campaign, days=10_000)


def test_without_an_activity_nothing_recovers(campaign, solar_factory):
    solar_factory(health={"bashing": 3}, temporary_willpower=0, motes={"personal": {"spent": 5}})
    entry = campaign.run_action("advance-time")
    assert (entry.text, [change.field for change in entry.changes]) == ("After 1 day, it is day 1.", ["day"])


def test_overrides_change_figures_leave_out_and_add_npcs(campaign, solar_factory):
    sheet = {"health": {"bashing": 4}, "temporary_willpower": 0, "motes": {"personal": {"spent": 9}}}
    changed, omitted, usual = (solar_factory(name, **sheet) for name in "ABC")
    listed_npc, other_npc = (solar_factory(name, npc=True, **sheet) for name in "DE")
    overrides = [
        {"character": changed, "levels": 1, "motes": 2, "willpower": 3},
        {"character": omitted, "included": False},
        {"character": listed_npc},
    ]
    preview = campaign.ask_question("time-preview", days=1, activity="resting", overrides=overrides)
    entry = rest(campaign, overrides=overrides)
    assert [get_damage(campaign, one) for one in (changed, omitted, usual, listed_npc, other_npc)] == [3, 4, 0, 0, 4]
    assert "A regains 1 health level, 2 motes, 3 Willpower." in entry.text
    assert [(row.name, row.levels, row.motes, row.conviction_rolls) for row in preview.characters] == [
        ("A", 1, 2, 0),
        ("C", 4, 9, 1),
        ("D", 4, 9, 1),
    ]


def test_effect_that_lasts_a_day_outlasts_hours_within_it(campaign, azure):
    campaign.run_action("add-effect", azure, name="Blessed", duration="day")
    rest(campaign, hours=23)
    assert campaign.get_sheet(azure).effects
    rest(campaign, hours=1)
    assert not campaign.get_sheet(azure).effects


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"days": -1}, "Days must be at least 0"),
        ({"hours": -1}, "Hours must be at least 0"),
        ({"days": 0}, "Days or hours must be at least 1"),
        ({"days": 10_000, "hours": 1}, "At most 10,000 days"),
        ({"activity": "napping"}, "Activity must be"),
        ({"overrides": [{"character": "1"}] * 2}, "more than once"),
        ({"overrides": [{"character": "9"}]}, "no such character"),
        ({"activity": None, "overrides": [{"character": "1", "levels": 1}]}, "nothing without an activity"),
    ],
)
def test_invalid_time_is_rejected(campaign, azure, params, message):
    with pytest.raises(InvalidInputError, match=message):
        rest(campaign, **params)


def test_player_cannot_preview(campaign):
    with pytest.raises(ForbiddenError):
        campaign.ask_question("time-preview", by=PLAYER)
