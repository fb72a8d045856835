"""First edition turns and second edition ticks."""

import pytest

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from tests.rules.exalted.combat.arena import SWORD, Arena, build_faces, count_dice, get_facts
from tests.rules.in_memory import PLAYER

MISS = {"attack": [2] * 10}


def defend(arena, defense):
    """Answer an attack that has no dice, so that no wound changes a later pool."""
    arena.attack_solar(extra_dice=-20)
    return arena.run_action("defend", arena.solar, by=PLAYER, defense=defense)


def test_f1_each_defense_success_cancels_one_attack_success():
    faces = {"attack": build_faces(5, 10), "defense": build_faces(3, 10)}
    assert get_facts(Arena("1e").attack_foe(defense="parry", faces=faces), "damage_steps")["raw"] == 7 + 2


def test_f2_split_action_keeps_defenses_until_the_next_turn():
    arena = Arena("1e").start_fight()
    arena.attack_foe(by=PLAYER, action_count=3, extra_dice=-20)
    assert [count_dice(defend(arena, defense), "defense") for defense in ("parry", "dodge")] == [10 - 4, 7 - 5]
    with pytest.raises(ConflictError, match="no action left in this turn"):
        defend(arena, "parry")
    arena.run_action("next-turn")
    arena.run_action("next-turn")
    assert count_dice(defend(arena, "parry"), "defense") == 10


def test_f2_turn_can_be_split_without_attacking():
    arena = Arena("1e").start_fight()
    assert "keeps 2 actions" in arena.run_action("next-turn", by=PLAYER, action_count=2).text
    assert [count_dice(defend(arena, "parry"), "defense") for _ in range(2)] == [8, 7]


def test_f3_abort_to_a_parry_takes_the_turn():
    arena = Arena("1e").start_fight()
    defend(arena, "parry")
    with pytest.raises(ConflictError, match="no action left"):
        arena.attack_foe(by=PLAYER)


def test_f3_npc_with_no_action_left_has_no_defense():
    arena = Arena("1e").start_fight()
    outcomes = [arena.attack_foe(action_count=2, extra_dice=-20) for _ in range(2)]
    assert [count_dice(outcome, "defense") for outcome in outcomes] == [10, 0]


def test_f4_full_dodge_loses_a_die_for_each_attack():
    arena = Arena("1e").start_fight()
    assert [count_dice(defend(arena, "dodge"), "defense") for _ in range(3)] == [7, 6, 5]


def test_f5_storyteller_can_allow_an_action_and_the_entry_says_so():
    arena = Arena("1e").start_fight()
    assert "allows one" not in arena.attack_foe(faces=MISS).text
    assert arena.ask_question("attack-odds", arena.solar, target=arena.foe).needs_extra_action
    assert "Azure has no action left, and the Storyteller allows one." in arena.attack_foe().text


def test_player_cannot_change_a_declared_split_or_reuse_an_action():
    arena = Arena("1e").start_fight()
    arena.attack_foe(by=PLAYER, action_count=2)
    with pytest.raises(ConflictError, match="has declared 2 actions, not 1"):
        arena.attack_foe(by=PLAYER, action_count=1)
    with pytest.raises(ConflictError, match="already used action 1"):
        arena.attack_foe(by=PLAYER, action_index=1)


def test_second_edition_input_is_rejected_in_a_first_edition_fight():
    with pytest.raises(InvalidInputError, match="need 2nd edition"):
        Arena("1e").start_fight().run_action("next-turn", speed=3)


def join_battle(arena, *faces_by_character):
    sheets = ({"totals": {"initiative": len(faces)}} for faces in faces_by_character)
    characters = [arena.create_character("Fighter", npc=True, **sheet) for sheet in sheets]
    faces = [face for faces in faces_by_character for face in faces]
    arena.run_action("roll-turn-order", characters=characters, faces={"join_battle": faces})
    return [dict(arena.get_ticks())[character] for character in characters]


@pytest.mark.parametrize(
    ("faces", "expected"),
    [([[7] * 3, [7] * 5, [7]], [2, 0, 4]), ([[10] * 10, [7]], [0, 6]), ([[7], [1, 2], [2]], [0, 6, 1])],
)
def test_t1_first_tick_is_the_shortfall_from_the_best_result(faces, expected):
    assert join_battle(Arena("2e"), *faces) == expected


def test_t1_latecomer_waits_from_the_present_tick():
    arena = Arena("2e")
    join_battle(arena, [7] * 3)
    arena.run_action("next-turn")
    assert join_battle(arena, [7], [7] * 6) == [7, 5]
    assert (arena.state.tick, arena.state.turn) == (5, 3)


def test_t2_t4_next_action_comes_after_speed_and_ends_the_dv_penalty():
    arena = Arena("2e").start_fight()
    arena.attack_foe(faces=MISS)
    arena.run_action("next-turn", by=PLAYER)
    assert (arena.get_ticks(), arena.get_stats(arena.solar).dodge) == ([(arena.foe, 0), (arena.solar, 4)], 4)
    with pytest.raises(ForbiddenError, match="not your turn"):
        arena.run_action("next-turn", by=PLAYER)
    with pytest.raises(ConflictError, match="no action left until their next"):
        arena.attack_foe(by=PLAYER)
    arena.run_action("next-turn")
    assert (arena.state.tick, arena.get_stats(arena.solar).dodge, arena.get_stats(arena.foe).dodge) == (4, 5, 4)


def test_t2_fighter_who_falls_on_a_tick_still_acts_on_it_but_not_later():
    arena = Arena("2e").start_fight()
    arena.run_action("take-damage", arena.foe, kind="bashing", levels=7)
    arena.run_action("next-turn")
    assert arena.state.turn == int(arena.foe)
    arena.attack_solar()
    arena.run_action("next-turn", speed=1)
    assert (arena.state.tick, arena.state.turn) == (5, int(arena.solar))
    with pytest.raises(ConflictError, match="Incapacitated and can't attack"):
        arena.attack_solar()


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"action": "guard"}, (3, 0)),
        ({"action": "aim", "target": "2"}, (3, 1)),
        ({"action": "dash"}, (3, 2)),
        ({"action": "charm"}, (6, 1)),
        ({}, (5, 1)),
        ({"speed": 9, "dv_penalty": 3}, (9, 3)),
        ({"dv_penalty": -3}, (5, 3)),
    ],
)
def test_t3_speed_and_dv_penalty_of_each_action(params, expected):
    arena = Arena("2e").start_fight()
    arena.run_action("next-turn", **params)
    assert (dict(arena.get_ticks())[arena.solar], 5 - arena.get_stats(arena.solar).dodge) == expected


def test_t3_t8_flurry_takes_the_highest_speed_and_adds_penalties_and_onslaught():
    arena = Arena("2e").start_fight()
    outcomes = [arena.attack_foe(weapon=key, action_count=3, extra_dice=-20) for key in ("sword", "punch", "sword")]
    assert [get_facts(outcome, "defense_value")["value"] for outcome in outcomes] == [5, 4, 3]
    arena.run_action("next-turn")
    assert (dict(arena.get_ticks())[arena.solar], arena.get_stats(arena.solar).dodge) == (5, 2)
    assert arena.get_stats(arena.foe).dodge == 5


def test_t3_rate_limits_attacks_but_not_a_flurrys_other_actions():
    arena = Arena("2e", {"weapons": {"sword": SWORD | {"rate": 1}}}).start_fight()
    arena.attack_foe(action_count=2, other_actions=1)
    with pytest.raises(InvalidInputError, match="rate of 1, so it can't make 2 attacks"):
        arena.attack_foe()
    assert count_dice(arena.attack_foe(overrule=True), "attack") == 7


@pytest.mark.parametrize(("foe_speed", "expected"), [(2, 12), (9, 13)])
def test_t5_aim_gives_a_die_for_each_tick_and_can_be_cut_short(foe_speed, expected):
    arena = Arena("2e").start_fight()
    arena.run_action("next-turn", action="aim", target=arena.foe)
    arena.run_action("next-turn", speed=foe_speed)
    assert count_dice(arena.attack_foe(by=PLAYER), "attack") == expected
    assert (dict(arena.get_ticks())[arena.solar], arena.get_sheet(arena.solar).aim) == (arena.state.tick, None)


def test_storyteller_moves_fighters_on_the_tick_track():
    arena = Arena("2e").start_fight()
    arena.run_action("set-tick", arena.solar, tick=7)
    assert (arena.get_ticks(), arena.state.turn) == ([(arena.foe, 0), (arena.solar, 7)], int(arena.foe))
    arena.run_action("set-turn-order", characters=[arena.solar, arena.foe])
    assert arena.get_ticks() == [(arena.solar, 0), (arena.foe, 7)]
    arena.run_action("next-turn")
    with pytest.raises(InvalidInputError, match="It is tick 5, so tick 4 has passed"):
        arena.run_action("set-tick", arena.foe, tick=4)
    arena.run_action("end-conflict")
    assert (arena.state.tick, arena.state.opening_score) == (None, None)
