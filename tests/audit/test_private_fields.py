"""A sheet field that stores a request has the audience of the entry that wrote it."""

import pytest

from core.exceptions import InvalidInputError
from tests.support.character_api import upload_file
from tests.support.factories import AZURE_SKY

pytestmark = pytest.mark.django_db

DEED = "Spared the xqassassin"


def get_sheet(person, character_id):
    return person.api_client.get(f"/api/v1/characters/{character_id}/").json()["sheet"]


def get_entry_response(game, person, entry):
    return person.api_client.get(f"/api/v1/campaigns/{game.id}/log/{entry.number}/")


def end_story(game, character_id):
    return game.run_action("end-story", decisions=[{"character": character_id, "points": 1}])


@pytest.fixture
def azure(exalted):
    return exalted.create_character("Azure Sky", **AZURE_SKY, limit=10)


@pytest.fixture
def claim(exalted, azure):
    return exalted.run_action("claim-reduction", azure, actor=exalted.ana, deed=DEED, audience="private")


def test_other_players_see_public_and_revealed_claims_only(exalted, azure, claim):
    def get_deeds(person):
        return [item["deed"] for item in get_sheet(person, azure)["claims"].values()]

    exalted.run_action("claim-reduction", azure, actor=exalted.ana, deed="Fed the poor")
    assert get_deeds(exalted.ana) == get_deeds(exalted.gwen) == [DEED, "Fed the poor"]
    assert get_deeds(exalted.ben) == get_deeds(exalted.sam) == ["Fed the poor"]
    assert DEED not in exalted.ben.client.get(f"/characters/{azure}/").text
    exalted.run_action("reveal", entry=claim.number)
    assert get_deeds(exalted.ben) == [DEED, "Fed the poor"]
    assert DEED in exalted.ben.client.get(f"/characters/{azure}/").text


def test_story_end_shows_the_limit_change_without_the_private_deed(exalted, azure, claim):
    entry = end_story(exalted, azure)
    assert DEED in get_entry_response(exalted, exalted.ana, entry).json()["text"]
    response = get_entry_response(exalted, exalted.ben, entry)
    assert "A deed eases Azure Sky's Limit from 10 to 9." in response.json()["text"]
    assert {"character": azure, "field": "limit", "before": 10, "after": 9} in response.json()["changes"]
    assert DEED not in response.text
    assert exalted.ben.api_client.get(f"/api/v1/campaigns/{exalted.id}/log/?q=xqassassin").json()["results"] == []


@pytest.mark.parametrize(
    "path",
    [
        "/campaigns/{campaign}/log/",
        "/campaigns/{campaign}/log/export/",
        "/characters/{character}/why/claims.2/",
        "/characters/{character}/why/limit/",
    ],
)
def test_cached_pages_do_not_give_the_owners_text_to_other_players(exalted, azure, claim, path):
    end_story(exalted, azure)
    path = path.format(campaign=exalted.id, character=azure)
    assert DEED.encode() in exalted.ana.client.get(path).getvalue()
    response = exalted.ben.client.get(path)
    assert response.status_code == 200
    assert DEED.encode() not in response.getvalue()


def test_recap_omits_a_private_deed_until_the_claim_is_revealed(exalted, azure, claim):
    end_story(exalted, azure)
    path = f"/campaigns/{exalted.id}/journal/1/"
    html = exalted.gwen.client.get(path).text
    assert "Limit from 10 to 9" in html
    assert DEED not in html
    exalted.run_action("reveal", entry=claim.number)
    assert DEED in exalted.gwen.client.get(path).text


def test_break_suggestion_has_the_audience_of_its_latest_entry(exalted, azure):
    exalted.run_action("suggest-break", azure, actor=exalted.ana, moment="At the xqwedding", audience="private")
    assert get_sheet(exalted.ben, azure)["suggested_moment"] is None
    entry = exalted.run_action("suggest-break", azure, actor=exalted.ana, moment="At dawn")
    assert get_sheet(exalted.ben, azure)["suggested_moment"] == "At dawn"
    undo = exalted.run_action("undo", entry=entry.number)
    assert get_sheet(exalted.ben, azure)["suggested_moment"] is None
    assert get_sheet(exalted.ana, azure)["suggested_moment"] == "At the xqwedding"
    assert "xqwedding" not in "".join(get_entry_response(exalted, exalted.ben, item).text for item in (entry, undo))


@pytest.fixture
def compelled(exalted):
    """The id of a character that is compelled by a Virtue test asked in private."""
    character_id = exalted.create_character("Jade", **AZURE_SKY)
    exalted.run_action("ask-virtue-roll", character_id, virtue="valor", audience="private")
    assert get_sheet(exalted.ben, character_id)["asked_virtue"] is None
    entry = exalted.run_action(
        "virtue-roll", character_id, actor=exalted.ana, virtue="valor", faces={"virtue": [8] * 4}
    )
    assert entry.body.audience == "private"
    return character_id


@pytest.mark.parametrize(
    ("action", "params"), [("give-in", {}), ("override-virtue", {}), ("set-provocation", {"provocation": 1})]
)
def test_answer_to_a_private_compulsion_is_private(exalted, compelled, action, params):
    assert get_sheet(exalted.ben, compelled)["compulsion"] is None
    assert exalted.run_action(action, compelled, actor=exalted.ana, **params).body.audience == "private"


def test_botch_of_a_private_override_is_decided_in_private(exalted, compelled):
    exalted.run_action("override-virtue", compelled, provocation=20, faces={"limit": [1]})
    assert get_sheet(exalted.ben, compelled)["botches"] == {}
    assert exalted.run_action("resolve-botch", compelled, consequence="none").body.audience == "private"


def test_scene_end_does_not_announce_a_private_compulsion(exalted, compelled):
    entry = exalted.run_action("end-scene")
    assert "gives in to Valor" in entry.text
    assert "valor" not in get_entry_response(exalted, exalted.ben, entry).text.lower()


def test_public_virtue_test_after_a_private_one_is_public(exalted, compelled):
    exalted.run_action("give-in", compelled)
    exalted.run_action("virtue-roll", compelled, virtue="valor", faces={"virtue": [8] * 4})
    assert get_sheet(exalted.ben, compelled)["compulsion"]["virtue"] == "valor"
    assert exalted.run_action("give-in", compelled).body.audience == "table"


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"audience": "private"}, "private"),
        ({"roll_audience": "private"}, "private"),
        ({"roll_audience": "blind"}, "blind"),
    ],
)
def test_saved_roll_keeps_its_audience(exalted, azure, params, expected):
    entry = exalted.run_action("save-roll", azure, actor=exalted.ana, name="Poison", dice=5, **params)
    assert entry.body.audience == "private"
    assert exalted.run_action("roll", azure, actor=exalted.ana, saved="poison").body.audience == expected
    assert exalted.run_action("roll", azure, saved="poison", audience="table").body.audience == "table"
    assert get_sheet(exalted.ben, azure)["saved_rolls"] == {}
    odds_path = f"/api/v1/characters/{azure}/questions/roll-odds/?saved=poison"
    assert [person.api_client.get(odds_path).status_code for person in (exalted.ana, exalted.ben)] == [200, 400]


def test_saved_roll_written_by_a_private_entry_is_rolled_in_private(exalted, azure):
    sheet = {"saved_rolls": {"poison": {"name": "Poison", "text": "5"}}}
    version = exalted.get_character(azure).version
    exalted.run_action("edit-character", azure, actor=exalted.ana, version=version, sheet=sheet, audience="private")

    assert exalted.run_action("roll", azure, actor=exalted.ana, saved="poison").body.audience == "private"


def test_blind_saved_roll_cannot_have_a_cost(exalted, azure):
    with pytest.raises(InvalidInputError, match="can't be blind"):
        exalted.run_action("save-roll", azure, name="Poison", text="5 3m", roll_audience="blind")
    exalted.run_action("save-roll", azure, name="Poison", text="5", roll_audience="blind")
    with pytest.raises(InvalidInputError, match="can't be blind"):
        exalted.run_action("roll", azure, saved="poison", buy_success=True)


def test_private_saved_roll_stays_private_when_imported_edited_and_removed(exalted, azure):
    exalted.run_action("save-roll", azure, name="xqpoison", dice=5, audience="private")
    content = exalted.ana.api_client.get(f"/api/v1/characters/{azure}/export/").getvalue()
    response = upload_file(exalted.ana, f"campaigns/{exalted.id}/characters/import/", content)
    (imported,) = response.json()["characters"]
    assert imported["sheet"]["saved_rolls"]["xqpoison"]["audience"] == "private"
    assert get_sheet(exalted.ben, imported["id"])["saved_rolls"] == {}
    for patch in ({"text": "6"}, None):
        sheet = {"saved_rolls": {"xqpoison": patch}}
        exalted.run_action("edit-character", imported["id"], version=exalted.campaign.head, sheet=sheet)
    assert "xqpoison" not in exalted.ben.api_client.get(f"/api/v1/campaigns/{exalted.id}/log/").text


@pytest.mark.parametrize("has_open_call", [False, True])
@pytest.mark.parametrize("audience", [None, "table"])
def test_roll_asked_only_of_a_hidden_npc_is_not_announced(exalted, azure, has_open_call, audience):
    spy = exalted.create_character("Spy", npc=True, hidden=True)
    if has_open_call:
        exalted.run_action("ask-circle", dice=3)
    entry = exalted.run_action("ask-circle", characters=[spy], text="3 # xqstealth", audience=audience)
    assert "xqstealth" in entry.text
    assert "xqstealth" not in get_entry_response(exalted, exalted.ana, entry).text


def test_hidden_npcs_saved_roll_is_not_named_to_the_table(exalted):
    spy = exalted.create_character("Spy", npc=True, hidden=True, saved_rolls={"a": {"name": "xqblade", "text": "5"}})
    response = get_entry_response(exalted, exalted.ana, exalted.run_action("roll", spy, saved="a", audience="table"))
    assert "Someone rolls 5 dice" in response.text
    assert "xqblade" not in response.text


def test_hidden_attackers_weapon_is_named_only_once_it_is_shown(legends):
    maren = legends.create_character("Maren")
    items = {"knife": {"name": "Black Knife", "kind": "weapon", "durability": 9}}
    spy = legends.create_character("Spy", npc=True, hidden=True, items=items)
    entry = legends.run_action("attack", spy, target=maren, item="knife")
    assert "Someone attacks Maren and" in get_entry_response(legends, legends.ana, entry).text
    assert legends.ana.api_client.get(f"/api/v1/campaigns/{legends.id}/log/?q=knife").json()["results"] == []
    legends.run_action("set-hidden", spy, hidden=False)
    assert "Spy attacks Maren with Black Knife" in get_entry_response(legends, legends.ana, entry).text


def test_target_of_a_private_request_does_not_see_it_on_the_sheet(legends):
    maren = legends.create_character("Maren")
    jade = legends.create_character("Jade", actor=legends.ben)
    legends.run_action("attack", maren, actor=legends.ana, target=jade, audience="private")
    assert len(get_sheet(legends.ana, maren)["proposals"]) == 1
    assert get_sheet(legends.ben, maren)["proposals"] == {}


def test_private_attack_is_hidden_on_the_sheet_and_repeated_in_private(legends):
    maren = legends.create_character("Maren")
    thug = legends.create_character("Thug", npc=True)
    legends.run_action("attack", maren, actor=legends.ana, target=thug, damage=0, audience="private")
    assert get_sheet(legends.ben, maren)["last_attack"] is None
    assert legends.run_action("repeat-attack", maren, actor=legends.ana).body.audience == "private"
