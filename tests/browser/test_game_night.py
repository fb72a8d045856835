"""A game master plans a night, plays it, and finds a name in it afterwards."""

import pytest
from playwright.sync_api import expect

from rules.registry import GAMES
from tests.browser.assertions import find_page_errors


@pytest.mark.parametrize("system", GAMES)
def test_night_is_planned_played_and_remembered(server, laptop, phone, system):
    gwen, ana = server.get_account("gwen"), server.get_account("ana")
    api, player_api = server.create_api_client(gwen), server.create_api_client(ana)
    path = f"campaigns/{api.post('campaigns/', json={'name': 'The Long Noon', 'system': system}).json()['id']}/"
    player_api.post(f"invites/{api.post(f'{path}invites/', json={'role': 'player'}).json()['code']}/accept/")
    hero = player_api.post(f"{path}characters/", json={"name": "Azure Sky"}).json()["id"]
    api.post(f"{path}characters/", json={"name": "Raksha", "npc": True, "hidden": True}).raise_for_status()
    api.post(f"{path}planned-scenes/", json={"title": "The wake"}).raise_for_status()
    page, player_page = laptop(gwen, f"/{path}"), phone(ana, f"/{path}")
    dialog = page.locator("#dialog")

    page.get_by_role("link", name="Plan a scene").click()
    page.get_by_label("Title").fill("Ambush at the ford")
    page.get_by_role("textbox", name="Notes").fill("The ferryman is **Ysmé Varrow**, and wants [[Azure Sky]] alive.")
    page.get_by_label("Raksha").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Move Ambush at the ford up").click()
    expect(page.locator(".journal-list h2")).to_have_text(["Ambush at the ford", "The wake"])

    page.get_by_role("link", name="Dashboard").click()
    page.get_by_role("button", name="Start a session").click()
    dialog.get_by_label("Title").fill("River night")
    expect(dialog.get_by_label("Date")).not_to_have_value("")
    dialog.get_by_role("button", name="Start the session").click()
    expect(page.get_by_role("button", name="End the session")).to_be_visible()
    expect(page.locator("#npcs")).not_to_contain_text("Raksha")
    page.get_by_role("button", name="Start Ambush at the ford").click()
    expect(page.locator("#scene-panel")).to_contain_text("Ysmé Varrow")
    expect(page.locator("#npcs")).to_contain_text("Raksha")
    assert not find_page_errors(page, "#scene-panel")
    expect(player_page.locator("#live")).to_contain_text("Raksha comes into view.")
    expect(player_page.locator("body")).not_to_contain_text("Ysmé")

    number = player_api.post(f"{path}actions/say/", json={"text": "We burn the boats."}).json()["number"]
    player_page.locator("#entries").get_by_role("button", name=f"Star entry {number}").click()
    expect(page.locator("#entries").get_by_role("button", name=f"Star entry {number}", pressed=True)).to_be_visible()
    page.get_by_role("button", name="End the scene").click()
    expect(dialog.get_by_label("Raksha")).to_be_checked()
    dialog.get_by_role("button", name="End the scene").click()
    expect(page.locator("#npcs")).not_to_contain_text("Raksha")
    page.get_by_role("button", name="End the session").click()
    expect(dialog.get_by_label("ana")).to_be_checked()
    dialog.get_by_role("button", name="End the session").click()
    expect(page.get_by_role("button", name="Start a session")).to_be_visible()

    player_page.goto(f"/characters/{hero}/")
    card = player_page.get_by_role("region", name="Previously")
    api.post(f"{path}actions/advance-time/", json={}).raise_for_status()
    expect(player_page.locator("#entries")).to_contain_text("it is day 1")
    for text in ("Session 1: River night", "Ambush at the ford", "Raksha", "We burn the boats."):
        expect(card).to_contain_text(text)
    card.get_by_role("button", name="Got it").click()
    expect(card).to_have_count(0)

    page.get_by_role("link", name="Search").click()
    dialog.get_by_label("Search the campaign").fill("ysme")
    dialog.get_by_role("link", name="Ambush at the ford").click()
    expect(page.get_by_role("article")).to_contain_text("Ysmé Varrow")
    assert player_api.get(f"{path}search/", params={"q": "ysme"}).json()["results"] == []
