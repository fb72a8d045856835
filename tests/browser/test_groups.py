"""A group's card in both games, and reordering turns with a mouse, a finger and the keyboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.assertions import find_page_errors
from tests.browser.test_exalted import ExaltedCampaign, find_button


@pytest.fixture
def campaign(server):
    """A fight in the order Azure Sky, a group of 3, Rival."""
    campaign = ExaltedCampaign(server)
    bandits = {"name": "Bandit", "npc": True, "copies": 3, "as_group": True}
    bandit_id = campaign.api.post(f"{campaign.path}characters/", json=bandits).json()["id"]
    azure_id, rival_id = (campaign.create_character(name).split("/")[1] for name in ("Azure Sky", "Rival"))
    campaign.run_action(campaign.path, "set-turn-order", characters=[azure_id, bandit_id, rival_id])
    return campaign


def get_center(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def drag_with_mouse(page, source, target):
    page.mouse.move(**get_center(source))
    page.mouse.down()
    page.mouse.move(**get_center(target), steps=4)
    page.mouse.up()


def drag_with_finger(page, source, target):
    session = page.context.new_cdp_session(page)
    start, end = get_center(source), get_center(target)
    for event_type, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})


def expect_stored_order(page, campaign, names):
    """Wait for a second `set-turn-order` entry: the page shows a drop before the server has stored it."""
    expect(page.locator("#entries .entry", has_text="The turn order is set")).to_have_count(2)
    assert [slot["name"] for slot in campaign.api.get(f"{campaign.path}turns/").json()["order"]] == names


@pytest.mark.parametrize("device", ["laptop", "phone"])
def test_dragging_in_the_tracker_moves_a_whole_group(campaign, device, request):
    page = request.getfixturevalue(device)(campaign.storyteller, f"/{campaign.path}")
    drag = drag_with_mouse if device == "laptop" else drag_with_finger
    drag(page, find_button(page, "Reorder Bandit"), page.locator("#turns li").last)

    expect_stored_order(page, campaign, ["Azure Sky", "Rival", "Bandit 1", "Bandit 2", "Bandit 3"])
    expect(page.locator("#turns li")).to_have_text(["Azure Sky", "Rival", "Bandit ×3"])


def test_keyboard_moves_a_slot_and_escape_cancels(campaign, laptop):
    page = laptop(campaign.storyteller, f"/{campaign.path}")
    handle = find_button(page, "Reorder Rival")
    for key in ("Enter", "ArrowLeft", "Escape", "Space", "ArrowLeft", "ArrowUp"):
        handle.press(key)
    expect(page.locator(".sort-status")).to_have_text("Position 1 of 3.")
    handle.press("Enter")

    expect_stored_order(page, campaign, ["Rival", "Azure Sky", "Bandit 1", "Bandit 2", "Bandit 3"])
    expect(handle).to_be_focused()


def test_move_is_refused_if_the_order_changed_during_it(campaign, laptop):
    page = laptop(campaign.storyteller, f"/{campaign.path}")
    handle = find_button(page, "Reorder Rival")
    handle.press("Enter")
    handle.press("Home")
    campaign.create_character("Latecomer")
    campaign.run_action(campaign.path, "roll-turn-order")
    expect(page.locator("#turns li")).to_have_count(4)
    handle.press("Enter")

    expect(page.locator("#turns .error-message")).to_be_visible()
    expect(page.locator("#turns li").first).to_have_text("Azure Sky")


def test_dragging_in_the_dialog_applies_on_submit(campaign, phone):
    page = phone(campaign.storyteller, f"/{campaign.path}")
    page.get_by_role("button", name="Reorder", exact=True).click()
    dialog = page.locator("#dialog")
    find_button(dialog, "Reorder Rival").hover()
    drag_with_finger(page, find_button(dialog, "Reorder Rival"), find_button(dialog, "Reorder Azure"))
    expect(dialog.locator("li").first).to_contain_text("Rival")
    find_button(dialog, "Set the order").click()

    expect_stored_order(page, campaign, ["Rival", "Azure Sky", "Bandit 1", "Bandit 2", "Bandit 3"])


@pytest.mark.parametrize("system", ["exalted", "rising_legends"])
def test_group_is_created_shown_attacks_and_is_dismissed(server, laptop, system):
    game_master = server.get_account("storyteller")
    api = server.create_api_client(game_master)
    path = f"campaigns/{api.post('campaigns/', json={'name': 'Nexus', 'system': system}).json()['id']}/"
    sheet = {"standing_defense": "best"} if system == "exalted" else {"grit": {"maximum": 200}}
    api.post(f"{path}characters/", json={"name": "Hero", "sheet": sheet}).raise_for_status()
    page = laptop(game_master, f"/{path}characters/new/?npc")
    page.get_by_label("Name", exact=True).fill("Bandit")
    page.get_by_label("How many").fill("8")
    page.get_by_label(re.compile("^Hidden")).check()
    find_button(page, "Make NPC").click()

    card = page.locator("#npcs article")
    expect(card.locator("li")).to_have_count(8)
    find_button(card, "Show all").click()
    expect(find_button(card, "Hide all")).to_be_visible()
    find_button(card, "All attack Hero").click()
    expect(page.locator("#entries .entry").first).to_contain_text(re.compile("Bandit 1 (attacks|hits) Hero"))
    assert not find_page_errors(page)
    find_button(card, "Dismiss all").click()
    expect(card).to_have_count(0)
