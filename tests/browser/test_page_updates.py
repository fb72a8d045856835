"""An action's response and a stream's event update the page without a further request."""

from playwright.sync_api import expect

from tests.browser.test_exalted import ExaltedCampaign, find_button
from tests.browser.test_live_updates import pause_requests
from tests.browser.test_taps import discard_page_updates, find_latest_entry, get_center, get_head


def wait_for_stream(page, campaign):
    campaign.run_action(campaign.path, "end-scene")
    expect(find_latest_entry(page, campaign)).to_be_attached()


def test_action_response_updates_page(server, phone):
    campaign = ExaltedCampaign(server)
    page = phone(campaign.player)
    page.add_init_script("window.SharedWorker = class { port = {postMessage() {}} }")
    page.goto(f"/{campaign.create_character()}")
    page.route(page.url, lambda route: route.abort())
    for willpower in 5, 4:
        find_button(page, "Spend 1 Willpower").tap()
        expect(page.locator("#virtues")).to_contain_text(f"Willpower {willpower}/6")
    expect(page.locator("#toast > *")).to_have_count(1)
    expect(page.locator("#entries .entry-text")).to_have_count(page.locator("#entries .entry").count())


def test_stream_updates_each_tab_with_its_own_view(server, laptop):
    campaign = ExaltedCampaign(server)
    azure = campaign.create_character()
    dashboard = laptop(campaign.storyteller, f"/{campaign.path}")
    player_view = dashboard.context.new_page()
    player_view.goto(f"/{azure}?as=2")
    for page in player_view, dashboard:
        wait_for_stream(page, campaign)
    for page in player_view, dashboard:
        page.route(page.url, lambda route: route.abort())
    campaign.run_action(azure, "roll", dice=3, note="The regent lies", audience="blind")
    for _ in range(2):
        campaign.run_action(azure, "adjust", field="temporary_willpower", by=-1)
    expect(dashboard.locator("#entries")).to_contain_text("The regent lies")
    expect(player_view.locator("#virtues")).to_contain_text("Willpower 4/6")
    expect(player_view.locator("#entries")).not_to_contain_text("The regent lies")
    expect(find_button(player_view, "Spend 1 Willpower")).to_be_disabled()


def test_tap_during_pending_action_uses_parameters_from_its_response(server, phone):
    campaign = ExaltedCampaign(server)
    azure = campaign.create_character()
    page = phone(campaign.player, f"/{azure}")
    discard_page_updates(page, "stream")
    page.route(page.url, lambda route: route.abort())
    head = get_head(campaign)
    boxes = page.locator(".track .box")
    boxes.first.evaluate("box => box.scrollIntoView({block: 'center'})")
    points = [get_center(boxes.nth(index)) for index in range(2)]
    paused_routes = pause_requests(page, "*")
    for point in points:
        page.touchscreen.tap(*point)
    page.wait_for_function("() => document.querySelector('.box.htmx-request')")
    page.route("**/actions/*/", lambda route: route.continue_())
    paused_routes[0].continue_()
    expect(page.locator(f"#entry-{head + 2}")).to_be_attached()
    assert sum(campaign.get_sheet(azure)["health"][kind] for kind in ("bashing", "lethal", "aggravated")) == 2
