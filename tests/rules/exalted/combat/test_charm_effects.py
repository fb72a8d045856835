"""Charms inside rolls, lasting effects, the anima and stunt rewards."""

import pytest

from core.exceptions import ConflictError, InvalidInputError
from tests.rules.exalted.combat.arena import CHARMS, Arena, build_faces, count_dice, get_facts
from tests.rules.in_memory import PLAYER

MELEE = {"attribute": "dexterity", "ability": "melee"}
COMBOS = {"storm": {"name": "Storm", "charms": {"first": True, "edge": True, "perfect": True}}}


def create_arena(rules):
    return Arena(rules, {"charms": CHARMS, "combos": COMBOS})


def get_spent_motes(arena):
    return arena.get_sheet(arena.solar).motes.personal.spent


def test_m6_excellencies_add_dice_successes_and_a_reroll():
    arena = create_arena("2e")
    faces = {"roll": build_faces(1, 12) + build_faces(4, 12)}
    outcome = arena.run_action("roll", arena.solar, **MELEE, charms=["first.3", "second.2", "third"], faces=faces)
    assert "6 successes" in outcome.text
    assert [roll.outcome for roll in outcome.rolls] == [None, "success"]
    assert get_spent_motes(arena) == 3 + 4 + 4


def test_odds_include_charms_and_their_cost():
    arena = create_arena("2e")
    odds = arena.ask_question("roll-odds", arena.solar, dice=1, charms="first,third")
    assert (odds.dice, odds.motes, odds.success, odds.botch) == pytest.approx((2, 5, 1 - 0.36**2, 0.11**2))
    weapon_odds = arena.ask_question(
        "attack-odds", arena.solar, target=arena.foe, weapon="sword", extra_dice=-9, charms=["third"]
    )
    assert weapon_odds.expected_successes == pytest.approx((1 - 0.6**2) + (1 - 0.9**2))


@pytest.mark.parametrize("charms", [["first.10"], ["first.2", "second.4"], ["focus", "first.5"]])
def test_m5_charms_past_attribute_and_ability_need_the_storyteller(charms):
    arena = create_arena("2e")
    with pytest.raises(InvalidInputError, match=r"at most 9 dice .* these add 10"):
        arena.attack_foe(by=PLAYER, charms=charms)
    assert arena.attack_foe(charms=charms, overrule=True).rolls


def test_m5_running_charm_counts_towards_the_cap():
    arena = create_arena("1e")
    arena.run_action("use-charm", arena.solar, charm="focus")
    with pytest.raises(InvalidInputError, match="these add 10"):
        arena.run_action("roll", arena.solar, **MELEE, charms=["first.5"])
    assert count_dice(arena.run_action("roll", arena.solar, **MELEE, charms=["first.4"]), "roll") == 18
    assert count_dice(arena.run_action("roll", arena.solar, text="wits+awareness"), "roll") == 5


def test_m5_charms_add_half_the_cap_to_a_dv():
    arena = create_arena("2e")
    arena.attack_solar()
    with pytest.raises(InvalidInputError, match="at most 9 dice"):
        arena.run_action("defend", arena.solar, defense="parry", charms=["wall.5"])
    outcome = arena.run_action("defend", arena.solar, defense="parry", charms=["wall.4"])
    assert get_facts(outcome, "defense_value")["value"] == 9


def test_m4_damage_and_soak_charms_apply_once():
    arena = create_arena("1e")
    assert get_facts(arena.hit_foe(charms=["edge"]), "damage_steps")["raw"] == 7 + 2 + 1
    arena = create_arena("1e")
    arena.attack_solar()
    outcome = arena.run_action("defend", arena.solar, defense="none", charms=["skin"], faces={"attack": [7] * 10})
    assert get_facts(outcome, "damage_steps")["soak"] == 1 + 4


def test_m4_perfect_and_free_defenses_need_no_action():
    arena = create_arena("1e").start_fight()
    arena.attack_foe(extra_dice=-20)
    arena.attack_solar(extra_dice=90)
    outcome = arena.run_action("defend", arena.solar, by=PLAYER, defense="dodge", charms=["perfect"])
    assert "a perfect defense" in outcome.text
    arena.attack_solar(extra_dice=-20)
    outcome = arena.run_action("defend", arena.solar, by=PLAYER, charms=["reflex"])
    assert count_dice(outcome, "defense") == 10
    assert (get_spent_motes(arena), arena.get_sheet(arena.solar).temporary_willpower) == (5, 5)


@pytest.mark.parametrize(
    ("params", "error", "message"),
    [
        ({"charms": ["lost"]}, InvalidInputError, "has no Charm “lost”"),
        ({"charms": ["first"], "weapon": "kick"}, InvalidInputError, "First does not apply to this attack"),
        ({"charms": ["perfect"]}, InvalidInputError, "Perfect does not apply"),
        ({"charms": ["edge.2"]}, InvalidInputError, "only once"),
        ({"charms": ["second.99"], "overrule": True}, ConflictError, "46 motes left, not 198"),
        ({"combo": "lost"}, InvalidInputError, "has no Combo “lost”"),
    ],
)
def test_invalid_charms_name_their_cause(params, error, message):
    with pytest.raises(error, match=message):
        create_arena("1e").attack_foe(**params)


def test_m7_lasting_charm_holds_its_motes_until_the_scene_ends():
    arena = create_arena("1e")
    arena.run_action("use-charm", arena.solar, charm="skin", pool="peripheral")
    sheet = arena.get_sheet(arena.solar)
    assert (sheet.motes.peripheral.committed, sheet.effects["skin"].motes) == (3, {"peripheral": 3})
    assert (sheet.anima_motes, arena.get_stats(arena.solar).soak["lethal"]) == (3, 5)
    with pytest.raises(ConflictError, match="Skin is already running"):
        arena.run_action("use-charm", arena.solar, charm="skin")
    assert "Skin ends for Azure" in arena.run_action("end-scene").text
    assert arena.get_sheet(arena.solar).motes.peripheral.as_json() == {"spent": 3, "committed": 0}


@pytest.mark.parametrize("rules", ["1e", "2e"])
def test_m4_each_duration_ends_by_itself(rules):
    arena = create_arena(rules).start_fight()
    for duration in ("action", "scene", "day", "indefinite"):
        arena.run_action("add-effect", arena.solar, name=duration, duration=duration, effect="dice", amount=-1)
    attack_pools = []
    for action in ("next-turn", "next-turn", "end-scene", "advance-time"):
        arena.run_action(action)
        attack_pools.append(arena.get_stats(arena.solar).weapons["sword"].attack)
    assert attack_pools == [6, 7, 8, 9]


@pytest.mark.parametrize(("rules", "expected"), [("1e", 5), ("2e", 5), ("2.5e", 6)])
def test_m8_combo_costs_one_willpower_an_action_except_under_the_errata(rules, expected):
    arena = create_arena(rules).start_fight()
    arena.attack_foe(combo="storm", action_count=2)
    assert count_dice(arena.attack_foe(combo="storm", charms=["first.3"]), "attack") == 10 - 3 + 3
    assert (arena.get_sheet(arena.solar).temporary_willpower, get_spent_motes(arena)) == (expected, 2 + 4)


def test_m3_peripheral_motes_raise_the_anima_until_the_scene_ends():
    arena = Arena("1e")
    arena.run_action("spend-motes", arena.foe, motes=9)
    levels = []
    for _ in range(16):
        outcome = arena.run_action("spend-motes", arena.foe, pool="peripheral", motes=1)
        levels.append(arena.get_sheet(arena.foe).anima_level)
    assert levels == [1] * 3 + [2] * 4 + [3] * 3 + [4] * 5 + [5]
    assert [event.key for event in outcome.events if not event.secret] == ["exalted.anima_flared"]
    arena.run_action("end-scene")
    assert arena.get_sheet(arena.foe).anima_level == 0


@pytest.mark.parametrize(("rules", "expected"), [("1e", 8), ("2e", 6)])
def test_m2_successful_stunt_returns_motes_once(rules, expected):
    arena = Arena(rules)
    arena.hit_foe(dice_count=12, stunt=2, motes=10)
    arena.run_action("take-stunt-reward", arena.solar, by=PLAYER)
    assert get_spent_motes(arena) == expected
    with pytest.raises(ConflictError, match="no stunt reward"):
        arena.run_action("take-stunt-reward", arena.solar)


def test_m2_only_a_stunt_of_2_or_3_dice_returns_willpower():
    arena = Arena("1e", {"temporary_willpower": 3})
    small, large = (arena.run_action("roll", arena.solar, text=f"0+1 stunt {dice} 1m") for dice in (1, 2))
    with pytest.raises(ConflictError, match="needs 2 or 3 dice"):
        arena.run_action("take-stunt-reward", arena.solar, stunt_entry=small.number, reward="willpower")
    arena.run_action("take-stunt-reward", arena.solar, stunt_entry=large.number, reward="willpower")
    assert arena.get_sheet(arena.solar).temporary_willpower == 4


@pytest.mark.parametrize(("face", "audience"), [(2, "table"), (7, "private"), (7, "blind")])
def test_m2_failed_or_secret_stunt_offers_nothing(face, audience):
    arena = Arena("1e", {"motes": {"personal": {"spent": 5}}})
    outcome = arena.run_action("roll", arena.solar, dice=0, stunt=1, audience=audience, faces={"roll": [face]})
    assert outcome.changes == []
