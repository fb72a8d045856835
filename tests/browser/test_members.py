import pytest
from playwright.sync_api import expect

from tests.support.factories import PASSWORD

LONG_NAME = "W" * 60


def get_horizontal_overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")


@pytest.fixture
def storyteller(server, laptop, request):
    """The Storyteller's page, showing the first invite of a new campaign."""
    page = laptop(server.get_account(request.node.name[-40:]), "/", timezone_id="Asia/Tokyo")
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Campaign name").fill(LONG_NAME)
    page.get_by_role("button", name="Create campaign").click()
    page.get_by_role("button", name="Invite players").click()
    expect(page.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=1)
    return page


def test_player_joins_on_phone_and_removal_requires_confirmation(storyteller, phone):
    player = phone(
        None, storyteller.get_by_label("Link", exact=True).input_value(), viewport={"width": 360, "height": 740}
    )
    assert get_horizontal_overflow(player) == 0
    player.get_by_label("Name").fill(LONG_NAME)
    player.get_by_label("Password").fill(PASSWORD)
    player.get_by_role("button", name="Join the table").click()
    expect(storyteller.get_by_text(f"{LONG_NAME} joined")).to_be_visible()
    player.get_by_role("link", name="People", exact=True).click()
    expect(player.get_by_role("heading", name="At the table")).to_be_visible()
    assert get_horizontal_overflow(player) == 0

    storyteller.get_by_role("link", name="People", exact=True).click()
    storyteller.get_by_label(f"Manage {LONG_NAME}").click()
    remove_button = storyteller.get_by_role("button", name="Remove", exact=True)
    storyteller.once("dialog", lambda dialog: dialog.dismiss())
    remove_button.click()
    storyteller.once("dialog", lambda dialog: dialog.accept())
    remove_button.click()
    expect(player.get_by_role("heading", name="Nothing here")).to_be_visible()


def test_copy_button_copies_invite_link(storyteller):
    storyteller.context.grant_permissions(["clipboard-read"])
    storyteller.get_by_role("button", name="Copy", exact=True).click()
    assert storyteller.evaluate("navigator.clipboard.readText()") == storyteller.locator("#copyable").input_value()


def test_time_is_localized_when_datetime_attribute_changes(storyteller):
    time = storyteller.locator("time")
    time.evaluate("time => { time.dateTime = '2020-03-01T20:00:00Z' }")
    expect(time).to_have_text("Mar 2, 2020")


def test_dashboard_link_is_in_viewport_on_invite_page(storyteller):
    expect(storyteller.get_by_role("link", name="To the dashboard")).to_be_in_viewport(ratio=1)


def test_login_after_pressing_button_while_logged_out_returns_to_its_page(storyteller, phone):
    invite_url = storyteller.get_by_label("Link", exact=True).input_value()
    player = phone(None, invite_url)
    player.get_by_label("Name").fill("Returning player")
    player.get_by_label("Password").fill(PASSWORD)
    player.get_by_role("button", name="Join the table").click()
    expect(player.locator(".campaign-header")).to_be_visible()
    player.goto("/accounts/tokens/")
    player.get_by_label("Name").fill("Dice bot")
    player.get_by_label("Name").press("Enter")
    revoke_button = player.get_by_role("button", name="Revoke")
    expect(revoke_button).to_be_visible()

    player.context.clear_cookies(name="sessionid")
    player.once("dialog", lambda dialog: dialog.accept())
    revoke_button.click()
    expect(player.get_by_text("nothing was changed")).to_be_visible()
    player.get_by_label("Name").fill("Returning player")
    player.get_by_label("Password").fill(PASSWORD)
    player.get_by_role("button", name="Log in").click()
    expect(revoke_button).to_be_visible()
