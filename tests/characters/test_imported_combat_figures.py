"""Imported weapons, armor, Charms, Merits and Intimacies."""

import json
import re

import pytest

from tests.characters.file_factories import ANATHEMA_XML, GENERATOR_JSON, build_zip
from tests.support.character_api import upload_file

CLOSE_STATISTICS = {
    "name": "Close", "type": "Melee Weapon", "speed": 4, "accuracy": 3, "damage": 6, "damageTypeString": "Lethal",
    "defence": -1, "rate": 2, "minimumDamage": 2, "tags": ["Piercing"],
}  # fmt: skip
ARMOR_STATISTICS = {
    "name": "Armour", "type": "Armour", "mobilityPenalty": -2, "fatigue": 1,
    "soakByHealthType": {"Bashing": 9, "Lethal": 6, "Aggravated": 6}, "hardnessByHealthType": {"Lethal": 3},
}  # fmt: skip
ARTIFACT_STATISTICS = {"name": "Artifact", "type": "Artifact", "attuneCost": 5}


def build_item_file(name, *statistics):
    return json.dumps({"name": name, "statsByRuleSet": {"SecondEdition": statistics}})


def build_item_xml(name, *printed_statistics, material=""):
    printed = "".join(f"<printedStats>{label}</printedStats>" for label in printed_statistics)
    return f"<item><templateId>{name}</templateId><material>{material}</material>{printed}</item>"


def build_anathema_xml(*items):
    return re.sub(r"<item><templateId>Short Daiklave.*</item>", "".join(items), ANATHEMA_XML)


def post_files(game, files):
    return upload_file(game.ana, f"campaigns/{game.id}/characters/import/", build_zip(files), "upload.zip")


def import_files(game, files):
    response = post_files(game, files)
    assert response.status_code == 201, response.json()
    (character,) = response.json()["characters"]
    return character, response.json()["not_imported"]


def import_generator_file(game, **fields):
    return import_files(game, {"wren.json": json.dumps(json.loads(GENERATOR_JSON) | fields)})[0]


def select_fields(item, *fields):
    return tuple(item[field] for field in fields)


def test_generator_figures_reach_combat_stats(exalted):
    character = import_generator_file(
        exalted,
        attributes={"strength": 3, "dexterity": 4, "stamina": 3},
        abilities={"melee": 3},
        play=None,
        weapons=[{"name": "Glaive", "accuracy": 2, "damage": 5, "defense": 2, "material": "orichalcum"}],
        armor=[
            {"name": "Coat", "soak_lethal": 7, "soak_bashing": 10, "mobility_penalty": -1, "material": "orichalcum"}
        ],
    )
    stats = exalted.ana.api_client.get(f"/api/v1/characters/{character['id']}/questions/combat-stats/").json()

    assert select_fields(stats["weapons"]["glaive"], "attack", "parry", "damage") == (10, 10, 8)
    assert stats["soak"] == {"bashing": 15, "lethal": 10, "aggravated": 9}
    assert character["sheet"]["armor"]["coat"]["mobility_penalty"] == 1


@pytest.mark.parametrize(
    ("exalt_type", "material", "expected_weapon", "expected_armor"),
    [
        ("Solar", "orichalcum", (2, 2, 1, 2), (6, 6, 2, 1)),
        ("Lunar", "moonsilver", (1, 3, 1, 1), (4, 4, 0, 1)),
        ("Dragon-Blooded", "Jade", (4, 1, 1, 1), (4, 4, 2, 0)),
        ("Sidereal", "starmetal", (1, 1, 3, 1), (4, 4, 2, 1)),
        ("Abyssal", "soulsteel", (1, 2, 1, 1), (6, 6, 2, 1)),
        ("Solar", "jade", (1, 1, 1, 1), (4, 4, 2, 1)),
        ("Mortal", "orichalcum", (1, 1, 1, 1), (4, 4, 2, 1)),
    ],
)
def test_g3_material_bonus_requires_matching_exalt_type(exalted, exalt_type, material, expected_weapon, expected_armor):
    weapon = {"speed": 1, "accuracy": 1, "damage": 1, "defense": 1}
    armor = {"soak_bashing": 4, "soak_lethal": 4, "mobility_penalty": 2, "fatigue": 1}
    sheet = import_generator_file(
        exalted,
        exalt_type=exalt_type,
        weapons=[{"name": "Glaive", "material": material, **weapon}],
        armor=[{"name": "Coat", "material": material, **armor}],
    )["sheet"]

    assert select_fields(sheet["weapons"]["glaive"], *weapon) == expected_weapon
    assert select_fields(sheet["armor"]["coat"], *armor) == expected_armor


def test_generator_weapon_ability_is_inferred(exalted):
    weapons = [
        {"name": "Horn Bow", "range": 150},
        {"name": "Firewand", "range": 10, "damage": 9},
        {"name": "Dart", "range": 15},
        {"name": "Cestus", "damage": 2, "damage_type": "B"},
        {"name": "Hook Sword", "damage": 3, "min_martial_arts": 2},
        {"name": "Heirloom"},
        {"name": ""},
    ]
    imported = import_generator_file(exalted, weapons=weapons)["sheet"]["weapons"].values()

    assert [select_fields(weapon, "ability", "adds_strength", "figures_missing") for weapon in imported] == [
        ("archery", True, False),
        ("archery", False, False),
        ("thrown", True, False),
        ("brawl", True, False),
        ("martial_arts", True, False),
        ("melee", True, True),
    ]


def test_imported_attunement_can_be_released(exalted):
    character_id = import_generator_file(exalted)["id"]
    exalted.run_action("end-effect", character_id, actor=exalted.ana, effect="weapons:hook")

    motes = exalted.get_sheet(character_id).motes.peripheral
    assert (motes.committed, motes.spent) == (0, 4)


@pytest.mark.parametrize("is_reversed", [False, True])
def test_item_files_supply_figures_in_any_upload_order(exalted, is_reversed):
    files = {
        "heron.ecg": build_anathema_xml(
            build_item_xml("Reed Klave", "Close", "Artifact.FullyAttuned", material="Orichalcum"),
            build_item_xml("Paper Mail", "Armour", material="Jade"),
        ),
        "equipment/a.item": build_item_file("Reed Klave", CLOSE_STATISTICS, ARTIFACT_STATISTICS),
        "equipment/b.item": build_item_file("Paper Mail", ARMOR_STATISTICS, ARTIFACT_STATISTICS),
        "equipment/unused.item": build_item_file("Oar", CLOSE_STATISTICS),
    }
    character, warnings = import_files(exalted, dict(reversed(files.items())) if is_reversed else files)
    sheet = character["sheet"]
    weapon, armor = sheet["weapons"]["reed_klave"], sheet["armor"]["paper_mail"]

    assert select_fields(weapon, "speed", "accuracy", "damage", "defense", "rate") == (4, 5, 6, 0, 3)
    assert select_fields(weapon, "minimum_damage", "piercing", "attunement") == (2, True, 5)
    assert weapon["note"] == "Orichalcum, bonus included"
    assert select_fields(armor, "soak_bashing", "soak_lethal", "hardness", "mobility_penalty") == (9, 6, 3, 2)
    assert (list(sheet["effects"]), sheet["motes"]["peripheral"]["committed"]) == (["weapons:reed_klave"], 5)
    assert len(warnings) == 1


def test_each_selected_use_is_a_weapon_and_attunement_is_counted_once(exalted):
    martial_use = 'Close.MartialArts\n <specialty name="On boats" type="MartialArts"/>'
    thrown = {"name": "Hurled", "type": "Ranged Weapon", "range": 20, "tags": ["Thrown"]}
    files = {
        "heron.ecg": build_anathema_xml(build_item_xml("Oar", "Close.Melee", martial_use, "Hurled")),
        "oar.item": build_item_file("Oar", CLOSE_STATISTICS, thrown, thrown | {"name": "Unused"}, ARTIFACT_STATISTICS),
    }
    weapons = import_files(exalted, files)[0]["sheet"]["weapons"].values()

    assert [(*select_fields(row, "name", "ability", "attunement"), row.get("specialty")) for row in weapons] == [
        ("Oar (Close)", "melee", 5, None),
        ("Oar (Close, Martial Arts)", "martial_arts", 0, "on_boats"),
        ("Oar (Hurled)", "thrown", 0, None),
    ]


def test_item_without_figures_is_reported_and_links_to_its_fields(exalted):
    xml = build_anathema_xml(
        build_item_xml("Reed Bow", "Ranged", material="Orichalcum"),
        build_item_xml("Paper Mail", "Armour"),
        build_item_xml("Amulet", "Artifact.FullyAttuned"),
    )
    character, warnings = import_files(exalted, {"heron.ecg": xml})
    sheet, path = character["sheet"], f"/characters/{character['id']}/"

    assert select_fields(sheet["weapons"]["reed_bow"], "ability", "accuracy", "figures_missing") == ("archery", 0, True)
    assert (sheet["armor"]["paper_mail"]["figures_missing"], list(sheet["gear"])) == (True, ["amulet"])
    assert "The figures of Reed Bow, Paper Mail. Add Anathema's .item files" in warnings[-1]
    assert f'href="{path}edit/#weapons-reed_bow"' in exalted.ana.client.get(path).text
    assert 'id="weapons-reed_bow"' in exalted.ana.client.get(f"{path}edit/").text


def test_invalid_item_file_is_reported_and_character_is_imported(exalted):
    files = {
        "heron.ecg": build_anathema_xml(build_item_xml("Oar", "Close")),
        "oar.item": build_item_file("Oar", CLOSE_STATISTICS | {"accuracy": "high"}),
    }
    character, warnings = import_files(exalted, files)

    assert character["sheet"]["weapons"]["oar"]["figures_missing"]
    assert re.match(r"oar\.item: .*Accuracy must be a whole number", warnings[0])


def test_upload_of_only_item_files_is_rejected(exalted):
    response = post_files(exalted, {"oar.item": build_item_file("Oar", CLOSE_STATISTICS)})
    assert response.status_code == 400
    assert "equipment but no character" in response.json()["detail"]


def test_m6_imported_excellencies_work_in_a_roll(exalted):
    charms = "".join(f'<Charm name="Solar.{ordinal}Excellency.War"/>' for ordinal in ("1st", "2nd", "3rd"))
    xml = ANATHEMA_XML.replace("</CharmGroup>", f"{charms}</CharmGroup>")
    heron = import_files(exalted, {"heron.ecg": xml})[0]["id"]
    entry = exalted.run_action(
        "roll",
        heron,
        actor=exalted.ana,
        attribute="dexterity",
        ability="war",
        charms=["first_war_excellency.3", "second_war_excellency"],
        faces={"roll": [2] * 8},
    )
    sheet = exalted.get_sheet(heron)

    assert (entry.body.rolls[0].result, sheet.motes.personal.spent) == (1, 5)
    assert (sheet.charms["third_war_excellency"].effect, sheet.charms["third_war_excellency"].cost) == ("reroll", "4m")
    assert sheet.charms["ox_body_technique"].ability == "lore"


def test_anathema_merits_flaws_and_intimacies_become_lists(exalted):
    perks = (
        '<perk id="OneEye" value="3" experienceActive="true"><categorization type="Flaw"/></perk>'
        '<perk id="Debt" value="1" creationActive="true" experienceActive="false"/></meritsFlaws>'
    )
    intimacies = (
        '<Model templateId="Intimacies"><Content><Intimacies><Intimacy name="Nexus" complete="false"/>'
        "</Intimacies></Content></Model></AdditionalModels>"
    )
    xml = ANATHEMA_XML.replace("</meritsFlaws>", perks).replace("</AdditionalModels>", intimacies)
    sheet = import_files(exalted, {"heron.ecg": xml})[0]["sheet"]

    assert [select_fields(item, "name", "kind", "points") for item in sheet["merits_and_flaws"].values()] == [
        ("Lucky", "merit", 2),
        ("One Eye", "flaw", 3),
    ]
    assert sheet["intimacies"] == {"nexus": {"name": "Nexus", "note": "Not yet complete"}}


def test_generator_merits_and_combos_become_lists(exalted):
    merits = [
        {"merit_id": "flaw.dark-fate", "points": 2},
        {"merit_id": "merit.oath", "taken_as": "flaw", "tier": "minor"},
    ]
    combos = [{"name": "Dusk", "charm_ids": ["solar.stealth.shadow-of-the-eaves"]}]
    sheet = import_generator_file(exalted, merits_flaws=merits, combos=combos)["sheet"]

    assert [tuple(item.values()) for item in sheet["merits_and_flaws"].values()] == [
        ("Dark Fate", "flaw", 2, ""),
        ("Oath", "flaw", 0, "Minor"),
    ]
    assert sheet["combos"]["dusk"]["charms"] == {"shadow_of_the_eaves": True}
    assert sheet["charms"]["shadow_of_the_eaves"]["ability"] == "stealth"
