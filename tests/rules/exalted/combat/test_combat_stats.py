"""Gear and the figures derived from it."""

import pytest

from core.exceptions import ConflictError, InvalidInputError
from rules.exalted.traits import ABILITIES, ATTRIBUTES
from tests.rules.exalted.combat.arena import SWORD, Arena, count_dice

MORTAL = {"exalt_type": "mortal", "essence": 1}


def build_armor(*rows, **fields):
    return {
        f"piece_{index}": {"name": "Armor", "soak_lethal": lethal, "soak_bashing": bashing, **fields}
        for index, (lethal, bashing) in enumerate(rows)
    }


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [({"armor": build_armor((5, 4))}, (7, 6, 5)), (MORTAL | {"armor": build_armor((5, 2))}, (5, 5, 5))],
)
def test_a7_soak_of_an_exalt_and_a_mortal(sheet, expected):
    arena = Arena("1e", sheet)
    assert tuple(arena.get_stats(arena.solar).soak.values()) == expected


@pytest.mark.parametrize(("rules", "expected"), [("1e", (9, 0)), ("2e", (9, 4)), ("2.5e", (7, 2))])
def test_g2_worn_armors_add_up_except_under_the_errata(rules, expected):
    armor = build_armor((5, 4), (1, 2), hardness=2) | {"packed": {"name": "Packed", "soak_bashing": 9, "worn": False}}
    arena = Arena(rules, {"armor": armor})
    stats = arena.get_stats(arena.solar)
    assert (stats.soak["bashing"], stats.hardness) == expected


def test_g2_shield_adds_to_dvs_in_2e_and_takes_successes_in_1e():
    shield = {"armor": {"shield": {"name": "Shield", "shield_bonus": 2}}}
    second = Arena("2e", shield)
    assert (second.get_stats(second.solar).dodge, second.get_stats(second.solar).best_parry) == (7, 7)
    assert [Arena("1e", foe=shield).hit_foe(count).get_roll("attack").outcome for count in (2, 3)] == [
        "failure",
        "success",
    ]


def test_g4_f1_first_edition_mortal_from_a_published_stat_block():
    traits = {"attributes": dict.fromkeys(ATTRIBUTES, 2), "abilities": dict.fromkeys(ABILITIES, 2)}
    gear = {"weapons": {"sword": SWORD | {"damage": 2}}, "armor": build_armor((0, 0), mobility_penalty=1)}
    arena = Arena("1e", MORTAL | traits | gear)
    stats = arena.get_stats(arena.solar)
    figures = {key: (weapon.attack, weapon.damage, weapon.parry) for key, weapon in stats.weapons.items()}
    assert (stats.dodge, figures) == (3, {"sword": (5, 4, 5), "punch": (4, 2, 4), "kick": (3, 4, 3)})
    assert stats.arithmetic["dodge"] == "Dexterity 2 + Dodge 2 − Mobility 1"


def test_g4_second_edition_unarmed_attacks_use_martial_arts():
    arena = Arena("2e", {"abilities": {"martial_arts": 2, "brawl": 5}})
    punch, kick = (arena.get_stats(arena.solar).weapons[key] for key in ("punch", "kick"))
    assert [(weapon.attack, weapon.damage, weapon.parry) for weapon in (punch, kick)] == [(7, 4, 4), (6, 7, 2)]


@pytest.mark.parametrize(("sheet", "expected"), [(MORTAL, 1), ({"essence": 2}, 3)])
def test_t6_dodge_dv_rounds_up_only_for_the_exalted(sheet, expected):
    arena = Arena("2e", sheet | {"attributes": {"dexterity": 2}, "abilities": {"dodge": 1}})
    assert arena.get_stats(arena.solar).dodge == expected


def test_t7_wounds_and_mobility_come_off_after_halving_and_stop_at_0():
    arena = Arena("2e", {"armor": build_armor((0, 0), mobility_penalty=4), "health": {"lethal": 4}})
    stats = arena.get_stats(arena.solar)
    assert (stats.dodge, stats.weapons["sword"].parry) == (0, 3)


def test_t11_mdvs():
    arena = Arena("2e", {"attributes": {"manipulation": 4}, "abilities": {"integrity": 2, "performance": 3}})
    stats = arena.get_stats(arena.solar)
    assert (stats.dodge_mdv, stats.parry_mdv) == (5, 4)


@pytest.mark.parametrize(("rules", "sheet", "expected"), [("1e", {}, 3), ("2e", {}, 5), ("2e", MORTAL, 3)])
def test_a2_untrained_penalty_spares_the_exalted_in_2e(rules, sheet, expected):
    assert count_dice(Arena(rules, sheet | {"abilities": {}}).attack_foe(), "attack") == expected


def test_g3_typed_totals_replace_derived_figures_and_still_lose_dice_to_wounds():
    weapon = {"name": "Spear", "attack_total": 8, "parry_total": 6, "damage": 7, "adds_strength": False}
    totals = {"dodge": 5, "soak_bashing": 9, "soak_lethal": 6}
    arena = Arena("1e", foe={"weapons": {"spear": weapon}, "totals": totals, "health": {"bashing": 2}})
    stats = arena.get_stats(arena.foe)
    spear = stats.weapons["spear"]
    assert (spear.attack, spear.parry, spear.damage, stats.dodge) == (7, 5, 7, 4)
    assert stats.soak == {"bashing": 9, "lethal": 6, "aggravated": 5}


def test_g1_bow_cannot_parry_and_speed_adds_to_first_edition_initiative():
    arena = Arena("1e", {"weapons": {"sword": SWORD, "bow": {"name": "Bow", "ability": "archery"}}})
    assert arena.get_stats(arena.solar).weapons["bow"].parry is None
    with pytest.raises(InvalidInputError, match="Bow can't parry"):
        arena.attack_solar(defense="parry", defense_weapon="bow")
    outcome = arena.run_action("roll-turn-order", characters=[arena.solar], faces={"initiative": [5]})
    assert outcome.get_roll("initiative").result == 4 + 3 + 4 + 5


def test_g5_attunement_commits_motes_until_it_ends():
    arena = Arena("1e", {"weapons": {"sword": SWORD | {"attunement": 5}}})
    arena.run_action("attune", arena.solar, item="sword")
    sheet = arena.get_sheet(arena.solar)
    assert (sheet.motes.peripheral.committed, sheet.anima_motes) == (5, 0)
    with pytest.raises(ConflictError, match="already attuned"):
        arena.run_action("attune", arena.solar, item="sword")
    with pytest.raises(ConflictError, match="Lasting effects hold"):
        arena.run_action("release-motes", arena.solar, pool="peripheral", motes=5)
    arena.run_action("end-story")
    arena.run_action("end-effect", arena.solar, effect="weapons:sword")
    assert arena.get_sheet(arena.solar).motes.peripheral.as_json() == {"spent": 5, "committed": 0}


def test_editing_a_figure_clears_the_missing_figures_flag():
    arena = Arena("2e", {"weapons": {"axe": {"name": "Axe", "figures_missing": True}}})
    for patch, expected in (({"name": "Great axe"}, True), ({"damage": 7}, False)):
        arena.run_action("edit-character", arena.solar, version=0, sheet={"weapons": {"axe": patch}})
        assert arena.get_sheet(arena.solar).weapons["axe"].figures_missing is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("daiklave", 10), ("Jade Daiklave+2", 12), ("dex+melee+daiklave", 10), ("daiklave+3 damage", 10), ("kick", 1)],
)
def test_roll_box_reads_a_weapon_name(text, expected):
    arena = Arena("1e", {"weapons": {"k1": SWORD | {"name": "Jade Daiklave"}}})
    assert arena.ask_question("roll-odds", arena.solar, text=text).dice == expected


def test_roll_box_rejects_an_ambiguous_weapon_name():
    arena = Arena("1e", {"weapons": {"a": {"name": "Long Knife"}, "b": {"name": "Short Knife"}}})
    with pytest.raises(InvalidInputError, match="could be Long Knife or Short Knife"):
        arena.run_action("roll", arena.solar, text="knife")
