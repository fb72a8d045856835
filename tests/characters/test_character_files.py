import json
import random
import zipfile

import pytest

from characters.models import Note
from tests.characters.file_factories import ANATHEMA_XML, GENERATOR_JSON, build_image, build_zip
from tests.support.character_api import get_readable_notes, upload_file, write_note
from tests.support.factories import CampaignFixture

LEGACY_ANATHEMA_XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<ExaltedCharacter repositoryPrintName="Old Sûl"><Statistics experienced="false">
  <CharacterType>Lunar</CharacterType>
  <CharacterConcept><Caste type="FullMoon"/><Nature type="Savant"/></CharacterConcept>
  <Essence creationValue="2" experiencedValue="5"/>
  <VirtueFlaw><RootVirtue name="Temperance"/><Name>Gluttony</Name></VirtueFlaw>
  <Abilities><Craft><subTrait creationValue="2"><traitName>Generic</traitName></subTrait></Craft></Abilities>
  <Backgrounds><HeartsBlood creationValue="3"/></Backgrounds>
</Statistics></ExaltedCharacter>"""


def post_import(game, content, name="file", *, actor=None, query="", **headers):
    return upload_file(actor or game.ana, f"campaigns/{game.id}/characters/import/{query}", content, name, **headers)


def import_character(game, content, name="file", **options):
    response = post_import(game, content, name, **options)
    assert response.status_code == 201, response.json()
    (character,) = response.json()["characters"]
    return character


def get_item_names(items):
    return [item["name"] for item in items.values()]


def test_anathema_import_maps_sheet_fields_and_notes(exalted):
    result = post_import(exalted, ANATHEMA_XML).json()
    (heron,) = result["characters"]
    sheet = heron["sheet"]

    assert (heron["name"], heron["player"]) == ("Héron of Nexus", exalted.get_member(exalted.ana).number)
    assert (sheet["edition"], sheet["caste"], sheet["essence"], sheet["willpower"]) == (2, "twilight", 3, 6)
    assert sheet["virtues"] == {"compassion": 3, "conviction": 1, "temperance": 2, "valor": 4}
    assert sheet["limit"] == 4
    assert sheet["flaw"].items() >= {"name": "Last Word", "trigger": "Being corrected in public."}.items()
    assert sheet["attributes"]["intelligence"] == 5
    assert {name: dots for name, dots in sheet["abilities"].items() if dots} == {
        "martial_arts": 2,
        "war": 1,
        "craft": 3,
    }
    assert sheet["favored"] == {"martial_arts": True}
    assert sheet["crafts"] == {"wood": {"name": "Wood", "rating": 3}}
    assert sheet["specialties"]["paper"] == {"name": "Paper", "ability": "craft", "rating": 2}
    assert get_item_names(sheet["charms"]) == [
        "Second Martial Arts Excellency",
        "Ink-Stained Hand of the Scribe's Friend",
        "Ox-Body Technique",
        "Paper Boat",
    ]
    assert sheet["combos"] == {"marginalia": {"name": "Marginalia", "charms": {"second_martial_arts_excellency": True}}}
    assert sheet["extra_levels"] == {"minus_0": 1, "minus_1": 2, "minus_2": 4, "minus_4": 0}
    assert [(item["rating"], item["note"]) for item in sheet["backgrounds"].values()] == [(2, "A reed pen"), (1, "")]
    assert list(sheet["gear"].values()) == [{"name": "Short Daiklave", "note": "Orichalcum"}]
    assert sheet["experience"] == {"awarded": 25, "spent": 3}
    assert get_readable_notes(exalted.ben, heron["id"]) == {"shared": "**Eyes:** Grey"}
    assert get_readable_notes(exalted.ana, heron["id"])["private"] == "**Notes:** Owes the Guild a favour."
    assert [sentence.split(",")[0] for sentence in result["not_imported"]] == [
        "Héron of Nexus: Experience spent on traits",
    ]


def test_anathema_import_reads_legacy_layout(exalted):
    character = import_character(exalted, LEGACY_ANATHEMA_XML.encode("latin-1"))
    sheet = character["sheet"]

    assert character["name"] == "Old Sûl"
    assert (sheet["edition"], sheet["exalt_type"], sheet["caste"], sheet["essence"]) == (1, "lunar", "full_moon", 2)
    assert (sheet["flaw"]["name"], sheet["flaw"]["virtue"]) == ("Gluttony", "temperance")
    assert (sheet["abilities"]["craft"], sheet["crafts"]) == (2, {})
    assert get_item_names(sheet["backgrounds"]) == ["Hearts Blood"]


def test_anathema_import_does_not_use_sidereal_paradox_as_flaw(exalted):
    paradox = (
        '<Model templateId="Sidereal.Paradox.Template"><Content><VirtueFlaw><Limit creationValue="7"/></VirtueFlaw>'
    )
    sidereal = ANATHEMA_XML.replace("SolarVirtueFlaw", "Sidereal.FlawedFate.Template").replace(
        "<AdditionalModels>", f"<AdditionalModels>{paradox}</Content></Model>"
    )
    sheet = import_character(exalted, sidereal)["sheet"]
    assert (sheet["flaw"]["virtue"], sheet["limit"]) == ("valor", 4)


def test_generator_import_maps_sheet_fields_and_play_state(exalted):
    result = post_import(exalted, GENERATOR_JSON).json()
    sheet = result["characters"][0]["sheet"]

    assert (sheet["edition"], sheet["caste"], sheet["limit"]) == (1, "night", 3)
    assert (sheet["willpower"], sheet["temporary_willpower"]) == (8, 6)
    assert sheet["health"] == {"bashing": 2, "lethal": 1, "aggravated": 0, "dying": 0}
    assert sheet["extra_levels"] == {"minus_0": 1, "minus_1": 1, "minus_2": 0, "minus_4": 0}
    assert (sheet["motes"]["personal"]["spent"], sheet["motes"]["peripheral"]["committed"]) == (5, 4)
    assert (sheet["flaw"]["virtue"], sheet["flaw"]["description"]) == ("conviction", "Goes cold.")
    assert (sheet["abilities"]["craft"], get_item_names(sheet["crafts"])) == (3, ["Locksmithing"])
    assert get_item_names(sheet["charms"]) == ["Shadow of the Eaves", "Ox-Body Technique"]
    assert sheet["weapons"]["hook"].items() >= {"accuracy": 2, "damage": 3, "attunement": 4}.items()
    assert sheet["experience"] == {"awarded": 12, "spent": 5}
    assert result["not_imported"] == []


def test_generator_import_derives_willpower_from_virtues_when_component_is_null(exalted):
    document = json.loads(GENERATOR_JSON) | {"wp_virtue_component": None, "play": None}
    assert import_character(exalted, json.dumps(document))["sheet"]["willpower"] == 4 + 3 + 2


def test_imported_solar_can_make_limit_roll(exalted):
    heron = import_character(exalted, ANATHEMA_XML)["id"]
    exalted.run_action("virtue-roll", heron, actor=exalted.ana, virtue="valor", faces={"virtue": [8, 8, 2, 2]})
    entry = exalted.run_action("override-virtue", heron, actor=exalted.ana)

    (roll,) = entry.body.rolls
    assert (roll.name, roll.difficulty) == ("limit", 3)
    assert (roll.terms[0].label, roll.terms[0].amount) == ("Willpower", 6)


@pytest.mark.parametrize(
    "text", [ANATHEMA_XML, LEGACY_ANATHEMA_XML, GENERATOR_JSON], ids=["anathema", "early", "generator"]
)
def test_import_result_is_independent_of_encoding_and_line_endings(exalted, text):
    original = import_character(exalted, text.encode("latin-1" if text is LEGACY_ANATHEMA_XML else "utf-8"))
    crlf_text = "\r\n" + text.replace("\n", "\r\n")
    for content in (
        *(crlf_text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")),
        f"\ufeff{text}".encode("utf-16-be"),
    ):
        repeated = import_character(exalted, content, "SAVED.ECG")
        assert (repeated["name"], repeated["sheet"]) == (original["name"], original["sheet"])


def test_nested_zips_import_all_characters_and_report_unreadable_files(exalted):
    inner_zip = build_zip({"/ExaltedCharacter/Heron.ecg": ANATHEMA_XML})
    archive = build_zip(
        {
            "circle/": "",
            "circle/heron.zip": inner_zip,
            "__MACOSX/._x": "\0",
            "w.json": GENERATOR_JSON,
            "map.pdf": "%PDF",
        }
    )
    result = post_import(exalted, archive).json()

    assert [character["name"] for character in result["characters"]] == ["Héron of Nexus", "Wren Ångström"]
    assert result["not_imported"][0].startswith("map.pdf: This is a PDF")
    assert not any("MACOSX" in sentence for sentence in result["not_imported"])


def test_import_sanitizes_invalid_strings_and_reports_truncation(exalted):
    document = json.loads(GENERATOR_JSON) | {"concept": "A thief\n" * 100, "name": "Wren\0\nof Chiaroscuro\ud800"}
    result = post_import(exalted, json.dumps(document)).json()
    (wren,) = result["characters"]

    assert wren["name"] == "Wren of Chiaroscuro"
    assert wren["sheet"]["concept"] == ("A thief " * 25)[:199] + "…"
    assert "The end of “Concept”" in result["not_imported"][-1]


def _build_nested_zip(depth):
    return build_zip({"inner.zip": _build_nested_zip(depth - 1)}) if depth else ANATHEMA_XML


INVALID_FILES = {
    "empty": (lambda: "", 400, "empty"),
    "pdf": (lambda: b"%PDF-1.7\n\xff\xfe", 400, "PDF"),
    "picture": (build_image, 400, "not a character file"),
    "other xml": (lambda: "<svg/>", 400, "not a character file"),
    "other json": (lambda: '{"name": "Wren"}', 400, "not a character file"),
    "cut xml": (lambda: ANATHEMA_XML[:900], 400, "cut off"),
    "cut json": (lambda: GENERATOR_JSON[:300], 400, "cut off"),
    "cut zip": (lambda: build_zip({"a.ecg": ANATHEMA_XML})[:400], 400, "cut off"),
    "ansi json": (lambda: GENERATOR_JSON.encode("cp1252"), 400, "UTF-8"),
    "deep json": (lambda: '{"a":' * 500_000, 400, "nested"),
    "entities": (lambda: '<!DOCTYPE a [<!ENTITY b "c">]><ExaltedCharacter>&b;</ExaltedCharacter>', 400, "entities"),
    "no statistics": (lambda: "<ExaltedCharacter/>", 400, "no statistics"),
    "word for a rating": (lambda: ANATHEMA_XML.replace('Value="6"', 'Value="six"'), 400, "Willpower is “six”"),
    "rating off the sheet": (
        lambda: ANATHEMA_XML.replace('Value="6"', 'Value="60"'),
        400,
        "Willpower must be at most 10",
    ),
    "bzip2": (lambda: build_zip({"a.ecg": ANATHEMA_XML}, zipfile.ZIP_BZIP2), 400, "compression method"),
    "newer": (lambda: '{"format": "brink-character", "version": 2}', 400, "newer Brink"),
    "large": (lambda: ANATHEMA_XML + " " * 5 * 1024 * 1024, 413, "at most 5 MB"),
    "swelling": (lambda: build_zip({"a.ecg": " " * 30_000_000}), 413, "swells"),
    "many tags": (lambda: "<a>" * 30_000, 413, "XML tags"),
    "deep zips": (lambda: _build_nested_zip(5), 413, "4 deep"),
}


@pytest.mark.parametrize(
    ("build_content", "expected_status", "expected_detail"), INVALID_FILES.values(), ids=INVALID_FILES
)
def test_invalid_file_is_rejected_with_specific_error(exalted, build_content, expected_status, expected_detail):
    response = post_import(exalted, build_content())
    assert response.status_code == expected_status
    assert expected_detail in response.json()["detail"]
    assert exalted.get_log_payloads() == []


def test_randomly_corrupted_files_never_cause_server_error(exalted):
    rng = random.Random(4)
    statuses = set()
    for original in (ANATHEMA_XML.encode(), GENERATOR_JSON.encode(), build_zip({"a.ecg": ANATHEMA_XML})):
        for _ in range(40):
            corrupted = bytearray(original)
            corrupted[rng.randrange(-len(corrupted) // 3, 60)] = rng.choice(b'0-9"<{x\xff\0')
            statuses.add(post_import(exalted, bytes(corrupted)).status_code)
    assert {201, 400} <= statuses <= {201, 400, 413}


def test_import_rejects_character_of_another_game(legends):
    assert "for Exalted, and this campaign plays Rising Legends" in post_import(legends, ANATHEMA_XML).json()["detail"]


def test_import_requires_player_role_and_npc_import_requires_game_master(exalted):
    assert post_import(exalted, ANATHEMA_XML, actor=exalted.sam).status_code == 403
    assert post_import(exalted, ANATHEMA_XML, actor=exalted.olga).status_code == 404
    assert post_import(exalted, ANATHEMA_XML, query="?npc=true").status_code == 403
    hidden = import_character(exalted, ANATHEMA_XML, actor=exalted.gwen, query="?hidden=true")
    assert (hidden["npc"], hidden["hidden"]) == (True, True)


def test_import_is_rolled_back_if_one_character_fails(exalted, monkeypatch):
    monkeypatch.setattr("characters.repository.MAX_CHARACTERS", 1)
    response = post_import(exalted, build_zip({"a.ecg": ANATHEMA_XML, "b.json": GENERATOR_JSON}))

    assert response.status_code == 409
    assert response.json()["detail"].startswith("Wren Ångström can't be imported, so nobody was.")
    assert (exalted.get_log_payloads(), exalted.campaign.characters.count(), Note.objects.count()) == ([], 0, 0)


def test_import_with_repeated_idempotency_key_creates_no_duplicates(exalted):
    archive = build_zip({"a.ecg": ANATHEMA_XML, "b.json": GENERATOR_JSON})
    first, repeated = (post_import(exalted, archive, **{"Idempotency-Key": "once"}).json() for _ in range(2))
    assert first == repeated
    assert len(exalted.get_log_payloads()) == 2


def get_export(user, character):
    return user.api_client.get(f"/api/v1/characters/{character}/export/")


def test_export_includes_portrait_and_only_notes_readable_by_exporter(exalted):
    heron = import_character(exalted, ANATHEMA_XML)
    write_note(exalted.gwen, heron["id"], "game_master", "Watched by the Bronze Faction.")
    upload_file(exalted.ana, f"characters/{heron['id']}/portrait/", build_image())
    elsewhere = CampaignFixture("exalted", "Another table")

    for exporter, kinds in (
        (exalted.ben, {"shared"}),
        (exalted.ana, {"shared", "private"}),
        (exalted.gwen, {"shared", "private", "game_master"}),
    ):
        copy = import_character(elsewhere, get_export(exporter, heron["id"]).content, actor=elsewhere.gwen)
        assert copy["sheet"] == heron["sheet"]
        assert get_readable_notes(elsewhere.gwen, copy["id"]).keys() == kinds
    original_portrait, copied_portrait = (
        exalted.gwen.api_client.get(f"/api/v1/characters/{character['id']}/portrait/").content
        for character in (heron, copy)
    )
    assert original_portrait == copied_portrait


def test_npc_export_and_hidden_import_require_game_master(exalted):
    spy = exalted.create_character("Spy", npc=True, hidden=True)
    guard = exalted.create_character("Guard", npc=True)
    write_note(exalted.gwen, spy, "game_master", "Serves the Mask.")
    assert (get_export(exalted.ana, spy).status_code, get_export(exalted.ana, guard).status_code) == (404, 403)

    file = get_export(exalted.gwen, spy).content
    assert import_character(exalted, file, actor=exalted.gwen)["hidden"]
    player_result = post_import(exalted, file).json()
    assert not player_result["characters"][0]["npc"]
    assert "Storyteller's notes" in player_result["not_imported"][0]


def test_player_import_resets_game_master_only_switch(exalted):
    file = get_export(
        exalted.gwen, exalted.create_character("Red Moon", npc=True, exalt_type="lunar", limit_switched_on=True)
    ).content
    assert import_character(exalted, file, actor=exalted.gwen)["sheet"]["limit_switched_on"]
    result = post_import(exalted, file).json()
    assert not result["characters"][0]["sheet"]["limit_switched_on"]
    assert "only a Storyteller can switch on" in result["not_imported"][0]


def test_export_omits_story_specific_fields(exalted, azure):
    exalted.run_action("adjust", azure, field="limit", by=5)
    exalted.run_action("decide-reduction", azure, points=2, deed="Spared a foe")

    sheet = import_character(exalted, get_export(exalted.ana, azure).content)["sheet"]
    assert (sheet["limit"], sheet["limit_reduced"]) == (3, 0)


def test_import_removes_and_reports_sanity_fields_when_rule_is_disabled(db):
    game = CampaignFixture("rising_legends", realistic_rules=["sanity"])
    abilities = {"wail": {"name": "Cause Insanity"}, "drift": {"name": "Drift"}}
    ghost = game.create_character("Ghost", resolve={"maximum": 9}, resolve_injury=5, abilities=abilities)
    file = get_export(game.ana, ghost).content

    result = post_import(CampaignFixture("rising_legends"), file).json()
    sheet = result["characters"][0]["sheet"]
    assert (sheet["resolve"]["current"], sheet["resolve_injury"], list(sheet["abilities"])) == (9, 0, ["drift"])
    assert [warning.partition(",")[0] for warning in result["not_imported"]] == [
        "Ghost: 5 Resolve Pool Injury",
        "Ghost: Cause Insanity",
    ]
    assert post_import(game, file).json()["not_imported"] == []


def test_rising_legends_export_omits_conflict_state_and_campaign_days(legends):
    legends.run_action("advance-time", days=30)
    kest = legends.create_character("Kest", skills={"poise": 3}, items={"mace": {"kind": "weapon", "injury": 2}})
    legends.run_action("enter-conflict", kest)

    sheet = import_character(CampaignFixture("rising_legends"), get_export(legends.ana, kest).content)["sheet"]
    assert (sheet["skills"]["poise"], sheet["in_conflict"]) == (3, False)
    assert (sheet["items"]["mace"]["injury"], sheet["items"]["mace"]["maintained_on"]) == (2, 0)
