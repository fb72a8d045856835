"""Files written by a released Brink: the demo plus a few actions. They must always load, so never regenerate them."""

import gzip
import json
from pathlib import Path

import pytest

from tests.support.factories import UserFixture

DATA_DIRECTORY = Path(__file__).parent


def check_exalted(get_json, campaign):
    characters = {
        character["name"]: character for character in get_json(f"campaigns/{campaign}/characters/")["results"]
    }
    azure = characters["Azure Sky"]
    assert (azure["sheet"]["limit"], azure["sheet"]["temporary_willpower"]) == (1, 5)
    assert characters["Seventh Ember"]["sheet"]["limit"] == 10
    assert get_json(f"characters/{azure['id']}/notes/private/")["text"] == "He owes the Guild."
    (override,) = get_json(f"campaigns/{campaign}/log/?q=thugs&action=override-virtue")["results"]
    assert override["rolls"][0]["faces"] == [9, 7, 6, 3, 2, 1]
    assert [note["text"] for note in get_json(f"campaigns/{campaign}/journal/")["results"]] == ["They reach Nexus."]
    for terms, kind in (("owes guil", "note"), ("reach nex", "journal"), ("overrid", "entry")):
        kinds = {result["kind"] for result in get_json(f"campaigns/{campaign}/search/?q={terms}")["results"]}
        assert kind in kinds


def check_rising_legends(get_json, campaign):
    maren = get_json(f"campaigns/{campaign}/characters/")["results"][0]
    assert maren["sheet"]["parts"]["left_arm"]["wounded"] == 2
    assert get_json(f"campaigns/{campaign}/")["day"] == 9
    undo, undone = get_json(f"campaigns/{campaign}/log/")["results"][:2]
    assert undone["undone_by"] == undo["number"]


def check_version_2(get_json, campaign):
    roll, message = get_json(f"campaigns/{campaign}/log/")["results"][:2]
    assert (roll["rolls"][0]["faces"], message["message"]["text"]) == ([42], "Rain falls on the ford.")
    assert "The Salt Road" in [page["title"] for page in get_json(f"campaigns/{campaign}/wiki/")["results"]]
    assert [scene["title"] for scene in get_json(f"campaigns/{campaign}/planned-scenes/")["results"]] == ["The ambush"]


# By format version and game.
CHECKS = {
    1: {"exalted": check_exalted, "rising_legends": check_rising_legends},
    2: {"exalted": check_version_2, "rising_legends": check_version_2},
}


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("version", CHECKS)
def test_database_migrates_and_accepts_actions(new_server, version):
    server = new_server()
    server.data.mkdir()
    (server.data / "brink.sqlite3").write_bytes(
        gzip.decompress((DATA_DIRECTORY / f"database-{version}.sqlite3.gz").read_bytes())
    )
    api = server.start().create_api_client(server.get_account("demo-gm"))

    campaigns = api.get("campaigns/").json()["results"]
    assert {campaign["system"] for campaign in campaigns} == CHECKS[version].keys()
    for campaign in campaigns:
        CHECKS[version][campaign["system"]](lambda path: api.get(path).json(), campaign["id"])
        assert api.post(f"campaigns/{campaign['id']}/actions/end-scene/").status_code == 201
    assert server.run_command("verify").returncode == 0


@pytest.mark.parametrize(("version", "system"), [(version, system) for version in CHECKS for system in CHECKS[version]])
def test_campaign_archives_import(db, version, system):
    gwen = UserFixture("gwen", may_create_campaigns=True)
    with (DATA_DIRECTORY / f"campaign-{version}-{system}.zip").open("rb") as file:
        response = gwen.client.post("/api/v1/campaigns/import/", {"file": file})
    assert response.status_code == 201, response.text
    CHECKS[version][system](lambda path: gwen.api_client.get(f"/api/v1/{path}").json(), response.json()["id"])
    assert gwen.client.get(f"/campaigns/{response.json()['id']}/").status_code == 200


@pytest.mark.parametrize(("game", "collection"), [("exalted", "charms"), ("legends", "abilities")])
def test_version_1_character_files_import(request, game, collection):
    game = request.getfixturevalue(game)
    path = DATA_DIRECTORY / f"character-1-{game.campaign.system}.json"
    with path.open("rb") as file:
        result = game.ana.client.post(f"/api/v1/campaigns/{game.id}/characters/import/", {"file": file}).json()
    expected = json.loads(path.read_bytes())
    (character,) = result["characters"]
    assert character["name"] == expected["name"]
    assert character["sheet"][collection].keys() == expected["sheet"][collection].keys() != set()
