import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.factories import CampaignFixture

SHEET_EDITS = {"exalted": {"essence": 3}, "rising_legends": {"luck": 2}}


@pytest.fixture(params=["exalted", "rising_legends"])
def game(request, db):
    return CampaignFixture(request.param)


def test_campaign_pages_return_404_for_non_members(game):
    hero = game.create_character("Hero")
    campaign_url = f"/campaigns/{game.id}/"
    for path in (
        campaign_url,
        f"{campaign_url}characters/",
        f"{campaign_url}rules/",
        f"{campaign_url}log/1/details/",
        f"/characters/{hero}/",
    ):
        users = game.gwen, game.ana, game.ben, game.sam, game.olga
        assert [user.client.get(path).status_code for user in users] == [200, 200, 200, 200, 404], path


def test_edit_page_is_limited_to_owner_and_game_master(game):
    path = f"/characters/{game.create_character('Hero')}/edit/"
    users = game.gwen, game.ana, game.ben, game.sam, game.olga
    assert [user.client.get(path).status_code for user in users] == [200, 200, 403, 403, 404]


def test_hidden_npc_is_visible_to_players_only_after_unhiding(game):
    lurker = game.create_character("The Lurker", npc=True, hidden=True)
    assert "Lurker" in game.gwen.client.get(f"/campaigns/{game.id}/").text
    assert "Lurker" not in game.ana.client.get(f"/campaigns/{game.id}/").text
    assert game.ana.client.get(f"/characters/{lurker}/").status_code == 404

    game.run_action("set-hidden", lurker, hidden=False)
    assert "The Lurker comes into view" in game.ana.client.get(f"/campaigns/{game.id}/").text
    assert "sees an NPC's sheet" in game.ana.client.get(f"/characters/{lurker}/").text


def test_renaming_character_updates_cached_entries(game):
    hero = game.create_character("Hero")
    assert "Hero joins" in game.ana.client.get(f"/characters/{hero}/").text
    game.run_action("edit-character", hero, version=1, name="Legend")
    assert "Legend joins" in game.ana.client.get(f"/characters/{hero}/").text


def test_query_count_is_independent_of_character_count(game):
    def count_queries(path):
        game.run_action("end-scene")
        with CaptureQueriesContext(connection) as captured:
            game.gwen.client.get(path)
        return len(captured)

    paths = f"/campaigns/{game.id}/", f"/characters/{game.create_character('Hero')}/"
    game.gwen.client.get(paths[0])
    # Both measurements must include a card that is not cached yet.
    game.run_action("create-character", name="Scout", npc=True)
    baseline_counts = [count_queries(path) for path in paths]
    # In short entries, because a long one takes a query of its own.
    for _ in range(15):
        game.run_action("create-character", name="Bandit", npc=True, copies=2)
    assert [count_queries(path) for path in paths] == baseline_counts


def get_listed_names(game, user, **query):
    """Return the names in the character list that `user` sees."""
    html = user.client.get(f"/campaigns/{game.id}/characters/", query).text
    return re.findall(r'<a href="/characters/\w+/">([^<]+)</a>', html)


def test_character_list_is_paginated_with_player_characters_first(game):
    game.run_action("set-status", game.create_character("Fallen"), status="dead")
    game.run_action("create-character", name="Bandit", npc=True, copies=45)
    game.create_character("Hero")
    first_page = get_listed_names(game, game.gwen)
    second_page = get_listed_names(game, game.gwen, page=2)
    assert len(first_page) == 40
    assert first_page + second_page == ["Hero", *(f"Bandit {number}" for number in range(1, 46)), "Fallen"]


def test_character_search_matches_only_visible_names(game):
    for name, hidden in (("Émeraude the Red", False), ("Red Émissary", True), ("Blue Heron", False)):
        game.create_character(name, npc=True, hidden=hidden)
    assert get_listed_names(game, game.gwen, q="RED em") == ["Émeraude the Red", "Red Émissary"]
    assert get_listed_names(game, game.ana, q="RED em") == ["Émeraude the Red"]
    results = game.ana.api_client.get(f"/api/v1/campaigns/{game.id}/characters/?q=RED+em").json()["results"]
    assert [character["name"] for character in results] == ["Émeraude the Red"]


def test_event_stream_includes_only_campaigns_of_the_user(exalted, legends):
    legends.campaign.members.filter(name="ana").update(removed=True)
    response = exalted.ana.client.get("/live/", {"campaign": [exalted.id, legends.id]})
    assert response.getvalue().decode() == f"retry: 1000\n\ndata: {exalted.id} {exalted.campaign.revision}\n\n"
    assert exalted.olga.client.get("/live/", {"campaign": exalted.id}).status_code == 404


def test_own_character_url_redirects_to_character_or_dashboard(game):
    path = f"/campaigns/{game.id}/characters/own/"
    assert game.ana.client.get(path).url == f"/campaigns/{game.id}/"
    hero = game.create_character("Hero")
    assert game.ana.client.get(path).url == f"/characters/{hero}/"


def test_refresh_omits_fragments_that_client_has(game):
    hero = game.create_character("Hero")
    game.create_character("Bystander")
    path = f"/campaigns/{game.id}/"
    digests = re.findall(r"<!--\[(\w+)-->", game.gwen.client.get(path).text)
    game.run_action("edit-character", hero, version=1, sheet=SHEET_EDITS[game.campaign.system])

    refresh_html = game.gwen.client.get(path, headers={"Brink-Refresh": " ".join(digests)}).text
    assert re.findall(r'id="entry-(\d+)"', refresh_html) == ["3"]
    assert "Hero" in refresh_html
    assert "Bystander" not in refresh_html
    assert set() != set(re.findall(r"<!--=(\w+)-->", refresh_html)) <= set(digests)


def test_alert_count_depends_on_member(exalted):
    exalted.create_character("Spy", npc=True, hidden=True, limit=10)
    path = f"/campaigns/{exalted.id}/alerts/"
    assert [user.client.get(path).json()["alerts"] for user in (exalted.gwen, exalted.ana)] == [1, 0]
    assert exalted.olga.client.get(path).status_code == 404


def test_own_character_redirect_preserves_as_parameter(game):
    hero = game.create_character("Hero")
    ana = game.get_member(game.ana).number
    response = game.gwen.client.get(f"/campaigns/{game.id}/characters/own/?as={ana}")
    assert response.url == f"/characters/{hero}/?as={ana}"
