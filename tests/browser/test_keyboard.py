"""Both games by keyboard only: every control is reachable with Tab, and results are announced to screen readers."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_exalted import ExaltedCampaign, find_button
from tests.browser.test_rising_legends import MAREN, RisingLegendsCampaign

MAX_TAB_PRESSES = 150
# Returns null if `control` has the focus, otherwise the key that moves the focus towards it.
GET_TAB_KEY_JS = """control => control === document.activeElement ? null
  : control.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING ? "Shift+Tab" : "Tab" """


def focus_with_tab(control):
    expect(control).to_be_visible()
    element = control.element_handle()
    for _ in range(MAX_TAB_PRESSES):
        if not (key := element.evaluate(GET_TAB_KEY_JS)):
            expect(control).to_be_in_viewport()
            return
        control.page.keyboard.press(key)
    pytest.fail(f"{control} is not focused after {MAX_TAB_PRESSES} Tab presses.")


def activate_control(control, key="Enter"):
    focus_with_tab(control)
    control.page.keyboard.press(key)


def type_text(control, text):
    activate_control(control, "ControlOrMeta+a")
    control.page.keyboard.type(text)


def type_dice(page, *rolls):
    """Enter each of `rolls`, asserting that its input is focused automatically."""
    for faces in rolls:
        field = page.get_by_label("What the dice show")
        expect(field).to_have_value("")
        expect(field).to_be_focused()
        page.keyboard.type(f"{faces}\n")
    expect(page.locator("#dialog")).to_be_hidden()


def assert_announced(page, expected):
    expect(page.locator("#announcer[aria-live=polite]")).to_contain_text(expected)


def test_exalted_story_is_playable_by_keyboard(server, laptop):
    campaign = ExaltedCampaign(server)
    azure = campaign.create_character(limit=8)
    dashboard = laptop(campaign.storyteller, f"/{campaign.path}")
    player = laptop(campaign.player, f"/{azure}")
    dialog = dashboard.locator("#dialog")
    pending_items = dashboard.locator("#pending-items")
    activate_control(find_button(player, "Real dice"), "Space")

    valor = find_button(dashboard.locator(".character-card"), "Valor")
    activate_control(valor)
    expect(dialog).to_be_visible()
    dashboard.keyboard.press("Escape")
    expect(valor).to_be_focused()
    activate_control(valor)
    activate_control(find_button(dialog, "Ask the player"))
    expect(pending_items).to_contain_text("is asked to roll Valor")
    expect(valor).to_be_focused()

    activate_control(find_button(player, "Roll Valor"))
    type_dice(player, "8 7 4 2")
    for page in player, dashboard:
        assert_announced(page, "Valor compels")
    expect(player.locator("#virtues")).to_be_focused()
    activate_control(find_button(player, "Override"))
    type_dice(player, "1")
    assert_announced(player, "botch")
    expect(player.locator("#virtues")).to_be_focused()

    activate_control(find_button(pending_items, "+1 Limit"))
    expect(pending_items).to_contain_text("on the brink")
    expect(pending_items).to_be_focused()
    activate_control(find_button(pending_items, "Break"))
    activate_control(find_button(dialog, "Trigger the Break"))
    assert_announced(player, "Azure Sky Breaks")
    activate_control(find_button(pending_items, "End the Break"))
    expect(pending_items).to_have_count(0)
    expect(dashboard.get_by_role("main")).to_be_focused()

    type_text(player.get_by_label("Roll box"), "3 vs 1\n")
    type_dice(player, "10 7 2")
    assert_announced(dashboard, "3 successes")

    campaign.run_action(azure, "adjust", field="limit", by=3)
    activate_control(find_button(player, "Claim a reduction"))
    type_text(player.get_by_label("The deed"), "Paid for the teahouse.")
    activate_control(find_button(player.locator("#dialog"), "Claim"))
    expect(pending_items).to_contain_text("Paid for the teahouse.")
    activate_control(find_button(dashboard, "End the story"))
    activate_control(find_button(dialog, "End the story"))
    expect(dashboard.locator(".campaign-header")).to_contain_text("Story 2")
    expect(find_button(dashboard, "End the story")).to_be_focused()


def test_rising_legends_fight_is_playable_by_keyboard(server, laptop):
    campaign = RisingLegendsCampaign(server)
    maren = campaign.create_character("Maren", MAREN, api=campaign.player_api)
    campaign.create_character("Bandit", {"physical_reduction": 1, "skills": {"elude": 0}}, npc=True)
    dashboard = laptop(campaign.soulweaver, campaign.dashboard_url)
    player = laptop(campaign.player, f"/characters/{maren}/")
    dialog = dashboard.locator("#dialog")
    player_dialog = player.locator("#dialog")
    for page in dashboard, player:
        activate_control(find_button(page, "Real dice"), "Space")

    activate_control(find_button(dashboard, "Start a fight"))
    activate_control(find_button(dialog, "Roll Priority"))
    type_dice(dashboard, "12", "2")
    expect(player).to_have_title(re.compile(r"^\(1\) Maren"))
    expect(player.locator("#turns")).to_contain_text("your turn")
    expect(dashboard.locator("#turns:focus-within")).to_be_visible()

    attack = player.get_by_role("button", name="Attack", exact=True).first
    activate_control(attack)
    activate_control(find_button(player_dialog, "Attack"))
    type_dice(player, "11 9", "4 5 6 7", "6")
    for page in player, dashboard:
        assert_announced(page, re.compile("Maren attacks Bandit.* and hits"))
    expect(attack).to_be_focused()
    activate_control(find_button(player, "End my turn"))
    expect(player).to_have_title(re.compile("^Maren"))
    expect(player.locator("#turns")).to_be_focused()

    activate_control(find_button(dashboard.locator(".active-turn"), "Attack"))
    type_text(dialog.get_by_label("Damage", exact=True), "2\n")
    type_dice(dashboard, "8", "7", "3 9", "8")
    assert_announced(player, "Bandit attacks Maren")
    activate_control(find_button(dashboard, "End the fight"))
    expect(dashboard.locator("#turns")).to_have_count(0)
    expect(dashboard.get_by_role("main")).to_be_focused()

    activate_control(find_button(player, "Left arm"))
    type_text(player_dialog.get_by_label("Amount"), "5\n")
    assert_announced(dashboard, "Maren regains 2 Grit.")
    activate_control(find_button(dashboard.locator("#pending-items"), "Maintain"))
    expect(player.locator("#gear")).to_contain_text("maintained today")
    activate_control(dashboard.get_by_role("button", name="Undo entry").first)
    expect(dashboard.locator(".entry.undone")).to_be_focused()
