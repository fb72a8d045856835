"""The "Our table" section of the Rules page."""

import pytest


def test_game_master_is_offered_a_shared_page(exalted):
    url = f"/campaigns/{exalted.id}/"
    assert "wiki/new/?title=Our%20table&amp;audience=table" in exalted.gwen.client.get(f"{url}rules/").text
    assert "Our table" not in exalted.ana.client.get(f"{url}rules/").text
    exalted.gwen.client.post(f"{url}wiki/new/?audience=table", {"title": "Our table", "text": "No **rerolls**."})
    assert "No <strong>rerolls</strong>." in exalted.ana.client.get(f"{url}rules/").text


@pytest.mark.parametrize(("author", "audience"), [("gwen", "game_master"), ("ben", "table")])
def test_secret_page_or_player_page_is_not_shown(exalted, campaign_url, author, audience):
    page = {"title": "Our table", "text": "No rerolls.", "audience": audience}
    assert getattr(exalted, author).api_client.post(f"{campaign_url}wiki/", page).status_code == 201
    assert "No rerolls" not in exalted.ana.client.get(f"/campaigns/{exalted.id}/rules/").text
