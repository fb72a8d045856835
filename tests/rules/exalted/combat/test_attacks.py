"""One attack, from its declaration to its wounds."""

from itertools import product

import pytest

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from tests.rules.exalted.combat.arena import ALL_RULES, SWORD, Arena, build_faces, count_dice, get_facts
from tests.rules.in_memory import PLAYER


def build_armor(lethal, **fields):
    return {"attributes": {"stamina": 1}, "armor": {"plate": {"name": "Plate", "soak_lethal": lethal, **fields}}}


def test_a1_pool_has_specialty_stunt_and_extra_dice_less_wounds():
    specialties = {"k1": {"name": "Duels", "ability": "melee", "rating": 2}}
    arena = Arena("1e", {"specialties": specialties, "health": {"lethal": 2}})
    assert count_dice(arena.attack_foe(specialty="duels", stunt=2, extra_dice=3), "attack") == 10 + 2 + 2 + 3 - 1


@pytest.mark.parametrize("rules", ALL_RULES)
def test_a3_three_actions_lose_3_4_and_5_dice(rules):
    arena = Arena(rules).start_fight()
    outcomes = [arena.attack_foe(action_count=3), arena.attack_foe(), arena.attack_foe()]
    assert [count_dice(outcome, "attack") for outcome in outcomes] == [7, 6, 5]


def test_attack_outside_a_fight_counts_no_actions_and_leaves_no_dv_penalty():
    arena = Arena("2e")
    assert count_dice(arena.attack_foe(by=PLAYER, action_count=3, action_index=3), "attack") == 5
    assert count_dice(arena.attack_foe(by=PLAYER), "attack") == 10
    assert arena.get_stats(arena.solar).dodge == 5


@pytest.mark.parametrize(("successes", "expected_raw"), [(10, 13), (5, 8), (4, None)])
def test_a5_a6_successes_past_the_dv_add_to_raw_damage_and_a_tie_misses(successes, expected_raw):
    arena = Arena("2e", foe={"totals": {"dodge": 4}})
    outcome = arena.attack_foe(defense="dodge", faces={"attack": build_faces(successes, 10)})
    assert (get_facts(outcome, "damage_steps") or {}).get("raw") == expected_raw
    assert ("dodged" in outcome.text) == (expected_raw is None)


def test_a4_external_penalty_takes_successes_and_not_dice():
    assert get_facts(Arena("2e").hit_foe(3, external_penalty=2), "damage_steps")["raw"] == 8
    assert "a miss" in Arena("2e").hit_foe(2, external_penalty=2).text


@pytest.mark.parametrize(("rules", "expected"), [("1e", 1), ("2e", 3), ("2.5e", 1)])
def test_a10_minimum_damage_dice(rules, expected):
    arena = Arena(rules, {"weapons": {"sword": SWORD | {"damage": 1}}}, build_armor(10))
    assert count_dice(arena.hit_foe(), "damage") == expected


def test_a10_damage_dice_never_exceed_raw_damage():
    arena = Arena("2e", {"weapons": {"sword": SWORD | {"damage": 1, "adds_strength": False}}}, build_armor(10))
    assert count_dice(arena.hit_foe(), "damage") == 2


@pytest.mark.parametrize(("rules", "expected"), [("2e", [4, 2, 0]), ("2.5e", [5, 2, 1])])
def test_a8_piercing_reduces_armor_soak(rules, expected):
    solar = {"weapons": {"sword": SWORD | {"piercing": True}}}
    outcomes = [Arena(rules, solar, build_armor(soak)).hit_foe() for soak in (9, 5, 1)]
    assert [get_facts(outcome, "damage_steps")["soak"] for outcome in outcomes] == expected


@pytest.mark.parametrize(("rules", "successes", "expected"), [("2e", 1, 0), ("2e", 2, 9), ("1e", 1, 8)])
def test_a9_hardness_stops_raw_damage_up_to_its_value(rules, successes, expected):
    assert count_dice(Arena(rules, foe=build_armor(0, hardness=8)).hit_foe(successes), "damage") == expected


def test_a11_each_damage_die_of_7_or_more_is_one_level():
    arena = Arena("1e")
    faces = {"attack": build_faces(1, 10), "damage": [10, 10, 7, 6, 1, 1, 1]}
    assert "Azure hits Foe with Sword: 3 levels of lethal damage." in arena.attack_foe(defense="none", faces=faces).text
    assert arena.get_sheet(arena.foe).health.lethal == 3


def test_a12_brink_takes_dice_from_attack_defense_damage_and_join_battle_but_not_dvs():
    first = Arena("1e", {"limit": 10})
    outcome = first.hit_foe(dice_count=8)
    assert count_dice(outcome, "damage") == 8 - 1 - 2
    assert count_dice(first.attack_solar(defense="parry"), "defense") == 8
    assert count_dice(Arena("1e", {"limit": 10}, build_armor(7)).hit_foe(dice_count=8), "damage") == 1
    second = Arena("2e", {"limit": 10})
    assert second.get_stats(second.solar).dodge == 5
    assert count_dice(second.run_action("roll-turn-order", characters=[second.solar]), "join_battle") == 3


def test_a13_heavy_hit_offers_knockdown_and_stun_rolls():
    arena = Arena("1e")
    arena.attack_foe(defense="none", faces={"attack": build_faces(1, 10), "damage": build_faces(5, 7)})
    assert arena.get_sheet(arena.foe).hit_checks == {"knockdown": 2, "stun": 2}
    arena.run_action("resist-hit", arena.foe, check="knockdown", faces={"roll": [10]})
    arena.run_action("resist-hit", arena.foe, check="stun", faces={"roll": [7]})
    assert [effect.name for effect in arena.get_sheet(arena.foe).effects.values()] == ["Stunned"]
    assert arena.get_stats(arena.foe).weapons["sword"].attack == 10 - 2 - 2
    with pytest.raises(ConflictError, match="no stun roll waiting"):
        arena.run_action("resist-hit", arena.foe, check="stun")


def test_a13_hit_within_stamina_and_resistance_offers_nothing():
    arena = Arena("1e", foe={"abilities": {"resistance": 5}})
    arena.attack_foe(defense="none", faces={"attack": build_faces(1, 10), "damage": build_faces(3, 7)})
    assert arena.get_sheet(arena.foe).hit_checks == {}


def test_a14_attack_on_a_player_waits_and_one_entry_holds_rolls_and_costs():
    arena = Arena("1e")
    declared = arena.attack_solar(motes=3)
    assert (declared.rolls, arena.get_sheet(arena.foe).motes.personal.spent) == ([], 0)
    assert [item.kind for item in arena.get_pending_items(arena.solar)] == ["attack"]
    outcome = arena.run_action("defend", arena.solar, by=PLAYER, defense="dodge", stunt=2)
    assert [(roll.name, len(roll.faces)) for roll in outcome.rolls[:2]] == [("attack", 10), ("defense", 9)]
    assert arena.get_sheet(arena.foe).motes.personal.spent == 3
    assert arena.get_pending_items(arena.solar) == []
    with pytest.raises(ConflictError, match="no attack waiting"):
        arena.run_action("defend", arena.solar, defense="dodge")


@pytest.mark.parametrize(("standing", "expected"), [("best", 10), ("parry", 10), ("dodge", 7), ("none", 0)])
def test_a14_standing_defense_resolves_at_once(standing, expected):
    arena = Arena("1e")
    arena.run_action("set-standing-defense", arena.solar, by=PLAYER, defense=standing)
    outcome = arena.attack_solar()
    assert (count_dice(outcome, "attack"), count_dice(outcome, "defense")) == (10, expected)


def test_defend_answers_the_named_attack_or_the_oldest():
    arena = Arena("2e")
    _, _, third = (arena.attack_solar(extra_dice=dice) for dice in (1, 2, 3))
    assert count_dice(arena.run_action("defend", arena.solar, attack=third.number), "attack") == 13
    assert count_dice(arena.run_action("defend", arena.solar), "attack") == 11
    arena.run_action("withdraw-attack", arena.solar)
    assert arena.get_sheet(arena.foe).declared_attacks == arena.get_sheet(arena.solar).incoming_attacks == {}


def test_waiting_attack_goes_on_without_boosts_that_can_no_longer_be_paid():
    arena = Arena("1e", foe={"temporary_willpower": 1})
    arena.attack_solar(channel="valor")
    arena.run_action("adjust", arena.foe, field="temporary_willpower", by_=-1)
    assert count_dice(arena.run_action("defend", arena.solar, by=PLAYER), "attack") == 10


@pytest.mark.parametrize("action", ["end-conflict", "end-scene", "advance-time"])
def test_waiting_attack_lapses_with_the_fight(action):
    arena = Arena("2e").start_fight()
    arena.attack_solar()
    arena.run_action(action)
    assert arena.get_sheet(arena.foe).declared_attacks == arena.get_sheet(arena.solar).incoming_attacks == {}
    assert arena.get_stats(arena.foe).dodge == 5


def test_incapacitated_target_is_not_asked_and_has_no_defense():
    outcome = Arena("1e", {"health": {"bashing": 7}}).attack_solar()
    assert (count_dice(outcome, "attack"), count_dice(outcome, "defense")) == (10, 0)


@pytest.mark.parametrize(("rules", "expected"), [("1e", (2, 1)), ("2e", (3, 0))])
def test_h5_seven_dice_on_an_extra(rules, expected):
    arena = Arena(rules, foe={"extra": True})
    faces = {"attack": build_faces(1, 10), "damage": [2] * expected[1]}
    outcome = arena.attack_foe(defense="none", faces=faces)
    assert (arena.get_sheet(arena.foe).health.lethal, count_dice(outcome, "damage")) == expected


def test_h5_nine_dice_incapacitate_a_first_edition_extra():
    assert "3 levels of lethal damage. Foe falls" in Arena("1e", foe={"extra": True}).hit_foe(3).text


def test_t9_stunt_dice_on_a_dv_are_rolled_and_add_their_successes():
    arena = Arena("2e")
    arena.attack_solar()
    faces = {"attack": build_faces(7, 10), "defense": [10, 2]}
    assert "parried" in arena.run_action("defend", arena.solar, defense="parry", stunt=2, faces=faces).text


def test_t7_surprised_defender_starts_from_0():
    outcome = Arena("2e").attack_foe(surprised=True, faces={"attack": build_faces(1, 10)})
    assert "Foe is taken by surprise." in outcome.text
    assert outcome.get_roll("attack").outcome == "success"
    assert count_dice(Arena("1e").attack_foe(surprised=True), "defense") == 0


def test_t10_penalties_can_leave_no_dice():
    outcome = Arena("2e").attack_foe(extra_dice=-20)
    assert (count_dice(outcome, "attack"), outcome.get_roll("attack").outcome) == (0, "failure")


def test_t11_resisting_costs_willpower_and_unnatural_influence_one_limit_a_scene():
    arena = Arena("2e", foe={"attributes": {"charisma": 3}, "abilities": {"presence": 3}})

    def persuade(successes):
        faces = {"attack": build_faces(successes, 6)}
        return arena.attack_solar(weapon="presence", defense="dodge", unnatural=True, faces=faces)

    assert "do not move" in persuade(4).text
    for expected in ((5, 1), (4, 1)):
        persuade(5)
        arena.run_action("answer-influence", arena.solar, by=PLAYER)
        sheet = arena.get_sheet(arena.solar)
        assert (sheet.temporary_willpower, sheet.limit, sheet.health.total_damage) == (*expected, 0)
    arena.run_action("end-scene")
    persuade(5)
    arena.run_action("answer-influence", arena.solar)
    assert arena.get_sheet(arena.solar).limit == 2


@pytest.mark.parametrize(
    ("rules", "params", "error", "message"),
    [
        ("1e", {"weapon": "axe"}, InvalidInputError, "Azure has no weapon “axe”"),
        ("1e", {"weapon": "presence"}, InvalidInputError, "Social attacks need 2nd edition"),
        ("2e", {"action_count": 4}, InvalidInputError, "Sword has a rate of 3"),
        ("1e", {"action_count": 2, "action_index": 3}, InvalidInputError, "Action 3 is past the 2"),
        ("1e", {"target": "1"}, InvalidInputError, "both attacker and target"),
        ("1e", {"specialty": "bows"}, InvalidInputError, "no specialty “bows” in Melee"),
        ("1e", {"motes": 99}, ConflictError, "15 motes of personal Essence left, not 99"),
        ("1e", {"defense": "none"}, ForbiddenError, "Only the Storyteller can choose"),
        ("1e", {"overrule": True}, ForbiddenError, "Only the Storyteller can overrule"),
    ],
)
def test_invalid_attack_names_its_cause(rules, params, error, message):
    with pytest.raises(error, match=message):
        Arena(rules).attack_foe(by=PLAYER, **params)


def test_faces_for_an_attack_that_waits_are_rejected():
    with pytest.raises(InvalidInputError, match="Give the faces with the defense"):
        Arena("1e").attack_solar(faces={"attack": [7] * 10})


@pytest.mark.parametrize("is_extra", [False, True])
def test_odds_equal_the_result_of_every_combination_of_faces(is_extra):
    weapons = {"weapons": {"sword": SWORD | {"attack_total": 2}}}
    foe = {"totals": {"dodge": 1}, "extra": is_extra}
    # One face stands for each number of successes, weighted by its probability.
    weights = {2: 0.6, 7: 0.3, 10: 0.1}
    hit = levels = 0
    for faces in product(weights, repeat=3):
        outcome = Arena("1e", weapons, foe).attack_foe(
            defense="dodge", faces={"attack": faces[:2], "defense": faces[2:]}
        )
        if steps := get_facts(outcome, "damage_steps"):
            chance = weights[faces[0]] * weights[faces[1]] * weights[faces[2]]
            hit += chance
            levels += chance * (0.4 * count_dice(outcome, "damage") + is_extra * (steps["dice"] // 3))
    arena = Arena("1e", weapons, foe)
    odds = arena.ask_question("attack-odds", arena.solar, target=arena.foe, weapon="sword", defense="dodge")
    assert (odds.hit, odds.expected_levels) == pytest.approx((hit, levels))


def test_player_gets_no_odds_that_depend_on_an_npc():
    arena = Arena("2e")
    odds = arena.ask_question("attack-odds", arena.solar, by=PLAYER, target=arena.foe, weapon="sword")
    assert (odds.dice, odds.expected_successes, odds.hit, odds.defense) == (10, pytest.approx(5), None, None)
    arena.attack_solar()
    odds = arena.ask_question("defense-odds", arena.solar, by=PLAYER, defense="parry")
    assert (odds.fixed_value, odds.hit) == (5, None)
    assert 0 < arena.ask_question("defense-odds", arena.solar, defense="parry").hit < 1
