import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from play.actions import get_actions
from rules.registry import GAMES
from tests.support.factories import AZURE_SKY, CampaignFixture


def post_action(user, character, action, /, **data):
    return user.api_client.post(f"/api/v1/characters/{character}/actions/{action}/", data)


def iter_pages(user, url):
    while url:
        page = user.api_client.get(url).json()
        yield page["results"]
        url = page["next"]


def test_override_virtue_returns_its_log_entry(exalted, azure):
    post_action(exalted.ana, azure, "virtue-roll", virtue="valor", faces={"virtue": [8, 5, 3, 2]})
    response = post_action(exalted.ana, azure, "override-virtue", faces={"limit": [9, 7, 6, 3, 2, 1]})
    entry = response.json()
    assert response.status_code == 201
    expected = {"number": 3, "action": "override-virtue", "actor": "ana", "token": "bot", "audience": "table"}
    assert expected.items() <= entry.items()
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", entry["at"])
    roll = {"name": "limit", "sides": 10, "faces": [9, 7, 6, 3, 2, 1], "typed": True, "result": 2, "outcome": "failure"}
    assert roll.items() <= entry["rolls"][0].items()
    assert {"character": azure, "field": "limit", "before": 0, "after": 1} in entry["changes"]


def test_character_is_created_from_partial_sheet(exalted, campaign_url):
    response = exalted.ben.api_client.post(campaign_url + "characters/", {"name": "Azure Sky", "sheet": AZURE_SKY})
    character = response.json()
    assert response.status_code == 201
    assert (character["npc"], character["status"], character["player"]) == (False, "active", 3)
    assert (character["sheet"]["temporary_willpower"], character["sheet"]["exalt_type"]) == (6, "solar")
    assert exalted.sam.api_client.get(f"/api/v1/characters/{character['id']}/").json() == character


def test_character_patch_updates_given_fields_and_rejects_action_only_fields(exalted, azure):
    path = f"/api/v1/characters/{azure}/"
    edited = exalted.ana.api_client.patch(path, {"version": 1, "sheet": {"abilities": {"melee": 4}}}).json()
    assert (edited["version"], edited["sheet"]["abilities"]["melee"], edited["sheet"]["willpower"]) == (2, 4, 6)
    assert exalted.ana.api_client.patch(path, {"version": 2, "sheet": {"limit": 3}}).status_code == 400
    assert exalted.ana.api_client.patch(path, {"version": 1, "sheet": {"abilities": {"melee": 1}}}).status_code == 409
    assert exalted.ben.api_client.patch(path, {"version": 2, "name": "Mine"}).status_code == 403


@pytest.mark.parametrize("system", GAMES)
def test_unchanged_patch_returns_200_and_adds_no_entry(db, system):
    game = CampaignFixture(system)
    path = f"/api/v1/characters/{game.create_character('Kell')}/"
    character = game.ana.api_client.get(path).json()
    response = game.ana.api_client.patch(path, character)
    assert (response.status_code, response.json(), game.campaign.head) == (200, character, 1)


def test_player_sees_only_npc_name_and_no_hidden_npc(exalted, campaign_url):
    exalted.create_character("Guard", npc=True)
    spy = exalted.create_character("Spy", npc=True, hidden=True)
    (guard,) = exalted.ana.api_client.get(campaign_url + "characters/").json()["results"]
    assert (guard["name"], guard["sheet"], guard["version"]) == ("Guard", None, None)
    assert exalted.ana.api_client.get(f"/api/v1/characters/{spy}/").status_code == 404
    assert post_action(exalted.ana, spy, "limit-break", nonsense=1).status_code == 404
    post_action(exalted.gwen, spy, "roll", dice=3, audience="table")
    (entry,) = exalted.ana.api_client.get(campaign_url + "log/").json()["results"]
    assert (entry["character"], entry["rolls"][0]["character"], entry["involved"]) == (None, None, [])


def test_blind_roll_response_omits_dice_for_player(exalted, azure, campaign_url):
    assert post_action(exalted.ana, azure, "roll", dice=4, audience="blind").json()["rolls"] == []
    assert exalted.ana.api_client.get(campaign_url + "log/2/").status_code == 404
    assert len(exalted.gwen.api_client.get(campaign_url + "log/2/").json()["rolls"][0]["faces"]) == 4


def test_repeated_idempotency_key_rolls_once_and_rejects_different_body(exalted, azure):
    def post_roll(dice):
        path = f"/api/v1/characters/{azure}/actions/roll/"
        return exalted.ana.api_client.post(path, {"dice": dice}, headers={"Idempotency-Key": "k"})

    assert post_roll(0.5).status_code == 400
    assert post_roll(20).json() == post_roll(20).json()
    assert post_roll(19).status_code == 409
    assert exalted.campaign.head == 2


@pytest.mark.parametrize(("query", "expected"), [("", range(8, 0, -1)), ("&after=2", range(3, 11))])
def test_log_pagination_neither_skips_nor_repeats_during_writes(exalted, campaign_url, query, expected):
    for _ in range(8):
        exalted.run_action("end-scene")
    numbers = []
    for page in iter_pages(exalted.sam, f"{campaign_url}log/?limit=3{query}"):
        numbers += [entry["number"] for entry in page]
        exalted.run_action("end-scene")
    assert numbers == list(expected)


def test_log_pagination_preserves_filters(exalted, azure, campaign_url):
    for face in (8, 2, 9, 3):
        exalted.run_action("roll", azure, dice=1, difficulty=1, faces={"roll": [face]}, note="the bridge")
    pages = iter_pages(
        exalted.sam, f"{campaign_url}log/?limit=1&character={azure}&action=roll&story=1&outcome=success&q=bridge"
    )
    assert [entry["number"] for page in pages for entry in page] == [4, 2]


def test_character_list_is_paginated(exalted, campaign_url):
    exalted.run_action("create-character", name="Guard", npc=True, copies=3)
    pages = iter_pages(exalted.ana, campaign_url + "characters/?limit=2")
    assert [[row["name"] for row in page] for page in pages] == [["Guard 1", "Guard 2"], ["Guard 3"]]
    assert exalted.ana.api_client.get(campaign_url + "characters/?cursor=gone").status_code == 400


def test_turn_order_omits_hidden_npc_for_player(exalted, azure, campaign_url):
    spy = exalted.create_character("Spy", npc=True, hidden=True)
    entry = exalted.gwen.api_client.post(campaign_url + "actions/set-turn-order/", {"characters": [spy, azure]}).json()
    assert {"character": None, "field": "turn", "before": None, "after": spy} in entry["changes"]
    assert exalted.gwen.api_client.get(campaign_url + "turns/").json()["turn"] == spy
    order = [{"character": azure, "name": "Azure Sky", "score": None}]
    assert exalted.ana.api_client.get(campaign_url + "turns/").json() == {"round": 1, "turn": None, "order": order}


def test_pending_items_are_listed_only_for_their_player(exalted, azure, campaign_url):
    exalted.run_action("ask-virtue-roll", azure, virtue="valor")
    (item,) = exalted.ana.api_client.get(campaign_url + "needs/").json()["results"]
    assert (item["character"], item["kind"], item["waits_on"]) == (azure, "asked_virtue", "player")
    assert exalted.ben.api_client.get(campaign_url + "needs/").json()["results"] == []


def test_question_returns_result_and_adds_no_entry(exalted, azure):
    path = f"/api/v1/characters/{azure}/questions/virtue-odds/"
    assert exalted.ana.api_client.get(path + "?virtue=valor").status_code == 200
    assert "virtue" in exalted.ana.api_client.get(path + "?virtue=pride").json()["fields"]
    assert exalted.campaign.head == 1


def test_action_with_disabled_rule_is_not_listed(legends):
    path = f"/api/v1/campaigns/{legends.id}/actions/"
    action_names = {action["name"] for page in iter_pages(legends.ana, path) for action in page}
    assert "attack" in action_names
    assert "sanity-event" not in action_names
    assert (
        post_action(legends.gwen, legends.create_character("Kell"), "sanity-event", tier=1).json()["code"] == "rule_off"
    )


@pytest.mark.parametrize("system", GAMES)
def test_every_action_has_page_and_api_routes(db, system):
    """A validation error for an unknown field shows that the route resolved the action and its input schema."""
    game = CampaignFixture(system)
    path_prefixes = {"character": f"characters/{game.create_character('Kell')}", "campaign": f"campaigns/{game.id}"}
    documented_paths = game.gwen.api_client.get("/api/v1/schema/").json()["paths"]
    for action in get_actions(GAMES[system]).values():
        path = f"/{path_prefixes[action.scope]}/actions/{action.name}/"
        for response in (
            game.gwen.api_client.post(f"/api/v1{path}", {"zzz": 1}),
            game.gwen.client.post(path, {"zzz": 1}),
        ):
            assert response.status_code == 400, path
            assert "Zzz is not something" in response.text or "is required" in response.text, path
        assert f"/api/v1/{action.scope}s/{{{action.scope}_id}}/actions/{action.name}/" in documented_paths


def test_query_count_is_independent_of_campaign_size(exalted, azure, campaign_url):
    def count_queries():
        exalted.ana.api_client.get(campaign_url + "characters/")
        with CaptureQueriesContext(connection) as captured:
            post_action(exalted.ana, azure, "roll", dice=3)
            for path in ("characters/", "log/", "needs/"):
                exalted.ana.api_client.get(campaign_url + path)
        return len(captured)

    initial_count = count_queries()
    exalted.run_action("create-character", name="Guard", npc=True, copies=30)
    for _ in range(20):
        exalted.run_action("roll", azure, dice=3)
    assert count_queries() == initial_count
