"""One gesture has one effect: double taps, rapid taps, and taps on a stale page."""

import pytest
from playwright.sync_api import expect

from tests.browser.assertions import wait_until_idle
from tests.browser.test_exalted import ExaltedCampaign, find_button


@pytest.fixture
def campaign(server):
    return ExaltedCampaign(server)


def pause_clock(page):
    """Stop the page's timers, so that the interval between two taps does not depend on the machine's load."""
    page.clock.install(time=0)
    page.clock.pause_at(3_600)


def get_center(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def get_logged_actions(campaign):
    return [entry["action"] for entry in reversed(campaign.api.get(f"{campaign.path}log/").json()["results"])]


def get_head(campaign):
    return campaign.api.get(campaign.path).json()["head"]


def find_latest_entry(page, campaign):
    return page.locator(f"#entry-{get_head(campaign)}")


def record_posts(page):
    requests = []
    page.on("request", lambda request: request.method == "POST" and requests.append(request))
    return requests


def discard_page_updates(page, *sources):
    """Make the page fetch the refreshes that it would get from `sources`: "action" and "stream"."""
    if "action" in sources:
        page.evaluate("addEventListener('htmx:configRequest', ({detail}) => delete detail.headers['Brink-Page'])")
    if "stream" in sources:
        page.evaluate("""() => {
            const {get} = Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data");
            Object.defineProperty(MessageEvent.prototype, "data", {
                get() { return get.call(this)?.pageUpdate ? {} : get.call(this); },
            });
        }""")


def pause_refreshes(page):
    """Hold back the page's refreshes. Return a function that lets them through."""
    routes = []
    page.route(page.url, lambda route: routes.append(route))
    discard_page_updates(page, "action", "stream")

    def resume_refreshes():
        page.route(page.url, lambda route: route.continue_())
        for route in routes:
            route.continue_()

    return resume_refreshes


@pytest.mark.parametrize("interval_ms", [150, 300])
def test_double_click_on_undo_does_not_hit_control_that_moves_under_it(campaign, laptop, interval_ms):
    azure = campaign.create_character()
    campaign.run_action(azure, "adjust", field="limit", by=1)
    campaign.run_action(azure, "adjust", field="temporary_willpower", by=-1)
    page = laptop(campaign.storyteller, f"/{campaign.path}")
    head = get_head(campaign)
    posts = record_posts(page)
    pause_clock(page)
    point = get_center(find_button(page, f"Undo entry {head - 1}"))
    page.mouse.click(*point)
    expect(page.locator(f"#entry-{head + 1}")).to_be_visible()
    # Where the other Undo lands depends on the height of each entry, so move it exactly under the pointer.
    other_undo = find_button(page, f"Undo entry {head}")
    other_x, other_y = get_center(other_undo)
    page.locator(f"#entry-{head}").evaluate(
        "(entry, [x, y]) => Object.assign(entry.style, {translate: `${x}px ${y}px`, zIndex: 1})",
        [point[0] - other_x, point[1] - other_y],
    )
    page.clock.run_for(interval_ms)
    page.mouse.click(*point)
    page.clock.resume()
    wait_until_idle(page)
    assert len(posts) == 1
    other_undo.click()
    expect(page.locator("#entries .undone")).to_have_count(2)


def test_undo_both_does_not_undo_entry_made_after_offer(campaign, laptop):
    azure = campaign.create_character()
    for amount in 1, 2:
        campaign.run_action(azure, "adjust", field="limit", by=amount)
    head = get_head(campaign)
    page = laptop(campaign.storyteller, f"/{campaign.path}")
    find_button(page, f"Undo entry {head - 1}").click()
    expect(page.get_by_role("alert")).to_contain_text(f"entry {head} (Azure Sky, adjust, by storyteller)")
    campaign.run_action(azure, "adjust", field="limit", by=3)
    expect(find_latest_entry(page, campaign)).to_be_attached()
    find_button(page, "Undo both").click()
    expect(page.get_by_role("alert")).to_contain_text(f"entry {head + 1} (")
    assert campaign.get_sheet(azure)["limit"] == 6
    find_button(page, "Undo them all").click()
    expect(page.locator("#entries .undone")).to_have_count(3)


def test_reveal_asks_for_confirmation(campaign, laptop):
    campaign.run_action(campaign.create_character(), "roll", dice=3, audience="blind")
    page = laptop(campaign.storyteller, f"/{campaign.path}")
    posts = record_posts(page)
    page.once("dialog", lambda dialog: dialog.dismiss())
    find_button(page, "Reveal entry").click()
    wait_until_idle(page)
    assert posts == []
    page.once("dialog", lambda dialog: dialog.accept())
    find_button(page, "Reveal entry").click()
    expect(page.locator("#entries")).to_contain_text("is revealed to the table")


@pytest.mark.parametrize("name", ["Conflict", "Focus"])
def test_double_tap_toggles_once_and_later_tap_toggles_again(server, phone, name):
    account = server.get_account("gwen")
    api = server.create_api_client(account)
    options = {"realistic_rules": ["momentum", "keeping_focus"]}
    campaign_id = api.post("campaigns/", json={"name": "Road", "system": "rising_legends", **options}).json()["id"]
    character_id = api.post(f"campaigns/{campaign_id}/characters/", json={"name": "Kest"}).json()["id"]
    page = phone(account, f"/characters/{character_id}/")
    toggle = page.get_by_role("button", name=name, exact=True)
    posts = record_posts(page)
    pause_clock(page)
    point = get_center(toggle)
    page.touchscreen.tap(*point)
    expect(toggle).to_have_attribute("aria-pressed", "true")
    page.clock.run_for(250)
    page.touchscreen.tap(*point)
    page.clock.resume()
    wait_until_idle(page)
    assert len(posts) == 1
    toggle.tap()
    expect(toggle).to_have_attribute("aria-pressed", "false")


def test_double_click_leaves_dialog_open_and_later_click_on_backdrop_closes_it(campaign, laptop):
    page = laptop(campaign.storyteller, f"/{campaign.path}")
    pause_clock(page)
    point = get_center(find_button(page, "End the scene"))
    page.mouse.click(*point)
    page.clock.run_for(200)
    expect(page.locator("#dialog")).to_be_visible()
    page.mouse.click(*point)
    expect(page.locator("#dialog")).to_be_visible()
    page.clock.run_for(500)
    page.mouse.click(5, 5)
    expect(page.locator("#dialog")).to_be_hidden()


@pytest.mark.parametrize("is_refreshed_between_taps", [True, False])
def test_rapid_taps_on_two_health_boxes_mark_two_levels(campaign, phone, is_refreshed_between_taps):
    azure = campaign.create_character()
    page = phone(campaign.player, f"/{azure}")
    head = get_head(campaign)
    boxes = page.locator(".track .box")
    boxes.first.evaluate("box => box.scrollIntoView({block: 'center'})")
    first_point, second_point = get_center(boxes.nth(0)), get_center(boxes.nth(1))
    pause_clock(page)
    resume_refreshes = pause_refreshes(page)
    page.touchscreen.tap(*first_point)
    if is_refreshed_between_taps:
        resume_refreshes()
        expect(page.locator(f"#entry-{head + 1}")).to_be_attached()
    page.clock.run_for(200)
    page.touchscreen.tap(*second_point)
    if not is_refreshed_between_taps:
        resume_refreshes()
    expect(page.locator(f"#entry-{head + 2}")).to_be_attached()
    assert sum(campaign.get_sheet(azure)["health"][kind] for kind in ("bashing", "lethal", "aggravated")) == 2


def test_repeatable_button_acts_on_each_rapid_tap(campaign, phone):
    page = phone(campaign.player, f"/{campaign.create_character()}")
    point = get_center(find_button(page, "Spend 1 Willpower"))
    for _ in range(3):
        page.touchscreen.tap(*point)
    expect(page.locator("#virtues")).to_contain_text("Willpower 3/6")


def test_next_turn_on_stale_page_does_not_skip_fighter(campaign, laptop):
    ids = [campaign.create_character(name).split("/")[1] for name in ("First", "Second", "Third")]
    campaign.run_action(campaign.path, "set-turn-order", characters=ids)
    page = laptop(campaign.storyteller, f"/{campaign.path}")
    resume_refreshes = pause_refreshes(page)
    campaign.run_action(campaign.path, "next-turn")
    find_button(page, "Next turn").click()
    expect(page.get_by_role("alert")).to_contain_text("changed Turn first")
    resume_refreshes()
    expect(page.locator("#turns [aria-current]")).to_contain_text("Second")
    find_button(page, "Next turn").click()
    expect(page.locator("#turns [aria-current]")).to_contain_text("Third")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_dialog_does_not_end_later_scene_and_keeps_input(campaign, laptop):
    page = laptop(campaign.storyteller, f"/{campaign.path}")
    dialog = page.locator("#dialog")
    find_button(page, "End the scene").click()
    dialog.get_by_text("Note and secrecy").click()
    dialog.get_by_role("textbox", name="Note").fill("The gate falls")
    campaign.run_action(campaign.path, "end-scene")
    expect(page.locator(".campaign-header")).to_contain_text("Scene 2")
    dialog.locator(".primary").click()
    expect(dialog.get_by_role("alert")).to_contain_text("changed Scene first")
    expect(dialog).to_have_attribute("data-head", str(get_head(campaign)))
    assert get_logged_actions(campaign).count("end-scene") == 1
    dialog.locator(".primary").click()
    expect(page.locator("#entries")).to_contain_text("The gate falls")
