"""A full health track, dying, and the track of extras."""

import json

import pytest

from core.exceptions import ConflictError
from rules.exalted.sheet import ExaltedSheet
from tests.rules.exalted.combat.arena import Arena


@pytest.mark.parametrize(
    ("before", "kind", "levels", "expected"),
    [
        ({}, "bashing", 10, (4, 3, 0, 0)),
        ({"bashing": 6}, "bashing", 3, (5, 2, 0, 0)),
        ({}, "bashing", 16, (0, 7, 0, 2)),
        ({"bashing": 7}, "lethal", 2, (5, 2, 0, 0)),
        ({"bashing": 1, "lethal": 6}, "lethal", 3, (0, 7, 0, 2)),
        ({"bashing": 1, "lethal": 6}, "aggravated", 3, (0, 4, 3, 0)),
        ({}, "aggravated", 50, (0, 0, 7, 3)),
    ],
)
def test_h1_h3_damage_past_a_full_track(before, kind, levels, expected):
    arena = Arena("1e", {"health": before})
    arena.run_action("take-damage", arena.solar, kind=kind, levels=levels)
    sheet = arena.get_sheet(arena.solar)
    assert tuple(sheet.health.as_json().values()) == expected
    # H2: with bashing in the last box the character is only unconscious.
    assert (sheet.is_incapacitated, sheet.is_dying) == (True, not expected[0])


@pytest.mark.parametrize("rules", ["1e", "2e"])
def test_h3_each_turn_or_5_ticks_fills_a_dying_level_and_then_the_storyteller_decides(rules):
    arena = Arena(rules, {"health": {"lethal": 7}}).start_fight()
    dying_levels = []
    for _ in range(4):
        assert bool(arena.get_pending_items(arena.solar)) == (dying_levels[-1:] == [3])
        arena.run_action("next-turn")
        dying_levels.append(arena.get_sheet(arena.solar).health.dying)
    assert (dying_levels, arena.fields[int(arena.solar)]["status"]) == ([1, 2, 3, 3], "active")
    with pytest.raises(ConflictError, match="no box left"):
        arena.run_action("take-damage", arena.solar, kind="lethal")
    arena.run_action("stabilize", arena.solar)
    arena.run_action("next-turn")
    assert (arena.get_sheet(arena.solar).health.dying, arena.get_pending_items(arena.solar)) == (0, [])
    assert "is dying" in arena.run_action("take-damage", arena.solar, kind="lethal").text


def test_h3_healing_the_last_box_clears_dying_levels():
    arena = Arena("1e", {"health": {"lethal": 7, "dying": 2}})
    arena.run_action("heal-damage", arena.solar, kind="lethal")
    assert arena.get_sheet(arena.solar).health.dying == 0


def test_h4_extra_has_three_levels_and_opens_incapacitated_with_more_damage():
    sheet = ExaltedSheet.model_validate_json(json.dumps({"extra": True, "health": {"lethal": 5}}))
    assert [level.label for level in sheet.health_levels] == ["−1", "−3", "Incapacitated"]
    assert (sheet.is_incapacitated, sheet.is_dying) == (True, False)
