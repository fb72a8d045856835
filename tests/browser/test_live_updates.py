"""Live updates, dialogs and action requests: the client behaviour that all games share."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_exalted import ExaltedCampaign, find_button


def create_campaign(server):
    gwen = server.get_account("gwen")
    api = server.create_api_client(gwen)
    campaign = api.post("campaigns/", json={"name": "The Long Noon", "system": "exalted"}).json()["id"]
    character_id = api.post(f"campaigns/{campaign}/characters/", json={"name": "Azure Sky"}).json()["id"]

    def raise_limit():
        adjustment = {"field": "limit", "by": 1, "note": "A Charm"}
        api.post(f"characters/{character_id}/actions/adjust/", json=adjustment).raise_for_status()

    return gwen, f"/campaigns/{campaign}/", raise_limit


@pytest.fixture
def campaign_setup(server):
    return create_campaign(server)


def test_eight_tabs_all_receive_updates(laptop, campaign_setup):
    gwen, dashboard_url, raise_limit = campaign_setup
    first = laptop(gwen, dashboard_url)
    tabs = [first, *(first.context.new_page() for _ in range(7))]
    for tab in tabs[1:]:
        tab.goto(dashboard_url)
    raise_limit()
    for tab in tabs:
        expect(tab.locator("#entry-2")).to_contain_text("Limit goes from 0 to 1")
    expect(first.locator("#announcer")).to_contain_text("Limit goes from 0 to 1")


def test_refresh_preserves_input_and_open_details(laptop, campaign_setup):
    gwen, dashboard_url, raise_limit = campaign_setup
    page = laptop(gwen, dashboard_url)
    page.locator("#entry-1 summary").click()
    expect(page.locator("#entry-1")).to_contain_text("Story 1, scene 1")
    page.get_by_role("button", name="Pass time").click()
    page.get_by_label("Days", exact=False).last.fill("12")
    raise_limit()
    expect(page.locator("#entry-2")).to_be_attached()
    expect(page.locator("#entry-1").get_by_text("Story 1, scene 1")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".campaign-header")).to_contain_text("Day 12")


def test_conflicting_undo_offers_to_undo_both_entries(laptop, campaign_setup):
    gwen, dashboard_url, raise_limit = campaign_setup
    raise_limit()
    raise_limit()
    page = laptop(gwen, dashboard_url)
    page.get_by_role("button", name="Undo entry 2").click()
    expect(page.locator("#entry-2").get_by_role("alert")).to_contain_text("Entry 3 has changed Limit")
    page.get_by_role("button", name="Undo both").click()
    expect(page.locator("#entries .undone")).to_have_count(2)


def test_double_tap_runs_action_once(laptop, campaign_setup):
    gwen, dashboard_url, raise_limit = campaign_setup
    page = laptop(gwen, dashboard_url)
    page.get_by_role("button", name="Start a fight").click()
    page.get_by_role("button", name="Roll Initiative").click()
    expect(page.locator("#turns")).to_contain_text("Round 1")
    page.get_by_role("button", name="Next turn").dblclick(delay=40)
    expect(page.locator("#turns")).to_contain_text("Round 2")
    page.wait_for_function("() => !document.querySelector('.htmx-request')")
    raise_limit()
    expect(page.locator("#entry-4")).to_contain_text("Limit goes")


def test_real_dice_are_entered_with_keypad(phone, campaign_setup):
    gwen, dashboard_url, _ = campaign_setup
    page = phone(gwen, dashboard_url)
    page.get_by_role("button", name="Real dice").tap()
    page.get_by_role("button", name="Start a fight").tap()
    page.get_by_role("button", name="Roll Initiative").tap()
    expect(page.get_by_role("heading", name="Roll 1d10")).to_be_visible()
    page.get_by_role("button", name="7", exact=True).tap()
    page.get_by_role("button", name="Use these").tap()
    expect(page.locator("#entry-2 .roll")).to_contain_text("(real dice)7")


def test_page_shows_offline_notice_and_refreshes_after_reconnect(laptop, new_server):
    server = new_server().start()
    gwen, dashboard_url, raise_limit = create_campaign(server)
    page = laptop(gwen, dashboard_url, server=server)
    server.stop()
    expect(page.locator("#offline")).to_be_visible()
    server.start()
    raise_limit()
    expect(page.locator("#entry-2")).to_be_visible()
    expect(page.locator("#offline")).to_be_hidden()


def test_refresh_preserves_scroll_position_and_caret(server, phone):
    campaign = ExaltedCampaign(server)
    azure = campaign.create_character()
    page = phone(campaign.player, f"/{azure}")
    roll_box = page.get_by_label("Roll box")
    roll_box.fill("dex+lee")
    for _ in "lee":
        page.keyboard.press("ArrowLeft")
    roll_box.evaluate("box => box.scrollIntoView({block: 'start'})")
    initial_bounds = roll_box.bounding_box()
    campaign.run_action(azure, "ask-virtue-roll", virtue="valor")
    expect(find_button(page, "Roll Valor")).to_be_attached()
    assert roll_box.bounding_box() == pytest.approx(initial_bounds, abs=1)
    page.keyboard.type("me")
    expect(roll_box).to_have_value("dex+melee")


def test_break_respects_reduced_motion_and_is_announced_after_dialog_closes(server, phone):
    campaign = ExaltedCampaign(server)
    azure = campaign.create_character(limit=10)
    page = phone(campaign.player, f"/{azure}", reduced_motion="reduce")
    find_button(page, "Suggest a moment").tap()
    page.get_by_role("textbox", name="Moment").fill("When the thugs")
    page.evaluate(
        "animations = []; addEventListener('animationstart', (event) => animations.push(event.animationName))"
    )
    campaign.run_action(azure, "limit-break")
    expect(page.locator("#highlight:popover-open")).to_contain_text("Azure Sky Breaks")
    expect(page.locator("#highlight")).to_be_hidden()
    expect(page.get_by_role("textbox", name="Moment")).to_be_focused()
    expect(page.get_by_role("textbox", name="Moment")).to_have_value("When the thugs")
    expect(page.locator("#announcer")).to_be_empty()
    find_button(page, "Cancel").tap()
    expect(page.locator("#announcer")).to_contain_text("Azure Sky Breaks")
    assert page.evaluate("animations") == []


def test_tabs_and_real_dice_toggle_fit_small_phone_viewport(server, phone):
    campaign = ExaltedCampaign(server)
    azure = campaign.create_character()
    for account in campaign.storyteller, campaign.player:
        page = phone(account, f"/{azure}", viewport={"width": 360, "height": 740})
        tabs = page.get_by_role("navigation", name="Campaign").get_by_role("link")
        expect(tabs).to_have_count(8)
        for control in [*tabs.all(), find_button(page, "Real dice")]:
            expect(control).to_be_in_viewport(ratio=1)
        assert page.get_by_role("banner").bounding_box()["height"] <= 80


def test_server_rolls_dice_after_players_type_dice_is_disabled(server, phone):
    campaign = ExaltedCampaign(server)
    page = phone(campaign.player, f"/{campaign.create_character()}")
    find_button(page, "Real dice").tap()
    campaign.api.patch(campaign.path, json={"players_type_dice": False}).raise_for_status()
    expect(find_button(page, "Real dice")).to_have_count(0)
    find_button(page, "Valor").tap()
    expect(page.locator("#toast .die")).to_have_count(4)


def test_own_turn_is_counted_in_title_of_each_live_page(server, phone):
    campaign = ExaltedCampaign(server)
    azure = campaign.create_character()
    sheet = phone(campaign.player, f"/{azure}")
    pages = [sheet, *(sheet.context.new_page() for _ in range(2))]
    pages[1].goto(f"/{campaign.path}")
    pages[2].goto(f"/{campaign.path}characters/")
    campaign.run_action(campaign.path, "roll-turn-order")
    for page in pages:
        expect(page).to_have_title(re.compile(r"^\(1\)"))


def pause_requests(page, action):
    """Intercept requests for `action`. Return a list that collects their routes, each paused until `continue_()`."""
    paused_routes = []
    page.route(f"**/actions/{action}/", lambda route: paused_routes.append(route))
    return paused_routes


def test_slow_response_does_not_close_dialog_opened_later(server, phone):
    campaign = ExaltedCampaign(server)
    page = phone(campaign.player, f"/{campaign.create_character(limit=2)}")
    paused_routes = pause_requests(page, "adjust")
    find_button(page, "Spend 1 Willpower").tap()
    find_button(page, "Claim a reduction").tap()
    page.get_by_label("The deed").fill("Half a thought")
    paused_routes[0].continue_()
    expect(page.locator("#virtues")).to_contain_text("Willpower 5/6")
    expect(page.locator("#toast .entry")).to_be_attached()
    expect(page.get_by_label("The deed")).to_have_value("Half a thought")


def test_error_is_shown_after_its_button_is_removed(server, phone):
    campaign = ExaltedCampaign(server)
    azure = campaign.create_character()
    campaign.run_action(azure, "virtue-roll", virtue="valor", faces={"virtue": [7, 7, 7, 7]})
    page = phone(campaign.player, f"/{azure}")
    paused_routes = pause_requests(page, "override-virtue")
    find_button(page, "Override").tap()
    campaign.run_action(azure, "give-in")
    expect(find_button(page, "Override")).to_have_count(0)
    paused_routes[0].continue_()
    expect(page.get_by_role("alert")).to_be_in_viewport()


@pytest.mark.parametrize("tab", ["members/", "log/", "rules/"])
def test_page_title_counts_pending_items(server, laptop, phone, tab):
    campaign = ExaltedCampaign(server)
    azure = campaign.create_character(limit=10)
    storyteller = laptop(campaign.storyteller)
    player = phone(campaign.player)
    for page in (storyteller, player):
        page.goto(f"/{campaign.path}{tab}")
    expect(storyteller).to_have_title(re.compile(r"^\(1\) "))
    campaign.run_action(azure, "ask-virtue-roll", virtue="valor")
    expect(player).to_have_title(re.compile(r"^\(1\) "))
    campaign.run_action(azure, "put-off-break")
    expect(storyteller).to_have_title(re.compile(r"^\w"))


def test_only_newest_entry_is_animated(laptop, campaign_setup):
    gwen, dashboard_url, raise_limit = campaign_setup
    page = laptop(gwen, dashboard_url)
    raise_limit()
    page.locator("#entry-2").evaluate("entry => Promise.all(entry.getAnimations().map(({finished}) => finished))")
    page.evaluate("animatedIds = []; addEventListener('animationstart', ({target}) => animatedIds.push(target.id))")
    raise_limit()
    page.wait_for_function("() => animatedIds.includes('entry-3')")
    assert page.evaluate("animatedIds") == ["entry-3"]


def test_log_scrolls_to_newest_entry_unless_hovered_or_focused(laptop, campaign_setup):
    gwen, dashboard_url, raise_limit = campaign_setup
    for _ in range(10):
        raise_limit()
    page = laptop(gwen, dashboard_url)
    page.locator("#entry-1 summary").click()
    raise_limit()
    expect(page.locator("#entry-12")).to_be_attached()
    expect(page.locator("#entry-1")).to_be_in_viewport()
    find_button(page, "Pass time").click()
    page.keyboard.press("Enter")
    expect(page.locator("#entry-13")).to_be_in_viewport(ratio=1)


def test_input_during_pending_preview_request_logs_no_error(server, phone):
    campaign = ExaltedCampaign(server)
    page = phone(campaign.player, f"/{campaign.create_character()}")
    paused_routes = []
    page.route(re.compile(r"text=6(&|$)"), lambda route: paused_routes.append(route))
    page.get_by_label("Roll box").fill("6")
    page.wait_for_function("() => document.querySelector('#roll-box-preview.htmx-request')")
    page.get_by_label("Roll box").evaluate("""box => new Promise((resolve) => {
        document.getElementById("roll-box-preview").addEventListener("htmx:confirm", resolve);
        box.value = "6 vs 3";
        box.dispatchEvent(new Event("input", {bubbles: true}));
    })""")
    paused_routes[0].continue_()
    expect(page.locator("#roll-box-preview")).to_contain_text("6 dice difficulty 3")


def test_earlier_real_dice_roll_can_be_corrected_without_restarting(server, laptop):
    campaign = ExaltedCampaign(server)
    for name in ("Azure Sky", "Jade Ember", "Quiet Lotus"):
        campaign.create_character(name)
    page = laptop(campaign.storyteller, f"/{campaign.path}")
    dialog = page.locator("#dialog")
    faces = page.get_by_label("What the dice show")
    for name in ("Real dice", "Start a fight", "Roll Initiative"):
        find_button(page, name).click()
    faces.fill("0")
    expect(dialog).to_contain_text("Type a die's 0 as 10.")
    faces.fill("1")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("Azure Sky: Initiative 1")
    find_button(dialog, "Go back").click()
    expect(faces).to_be_focused()
    page.keyboard.press("End")
    page.keyboard.type("0\n")
    expect(dialog).to_contain_text("Azure Sky: Initiative 10")
    faces.fill("3")
    find_button(dialog, "Let Brink roll").click()
    expect(page.locator("#entries .roll")).to_contain_text(["(real dice)10", "Jade Ember", "Quiet Lotus"])
    expect(page.get_by_text("(real dice)")).to_have_count(2)  # One in the log and one in the toast.


def test_turn_order_is_visible_on_scrolled_sheet_during_own_turn(server, phone):
    campaign = ExaltedCampaign(server)
    page = phone(campaign.player, f"/{campaign.create_character()}")
    find_button(page, "Claim a reduction").scroll_into_view_if_needed()
    campaign.run_action(campaign.path, "roll-turn-order")
    expect(find_button(page, "End my turn")).to_be_in_viewport(ratio=1)
    expect(find_button(page, "Claim a reduction")).to_be_in_viewport()
