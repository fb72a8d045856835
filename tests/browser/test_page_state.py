"""An open page matches the member's role and the latest result, and does not lose unsaved input."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_exalted import ExaltedCampaign, find_button


@pytest.fixture
def campaign(server):
    return ExaltedCampaign(server)


@pytest.mark.parametrize("tab", ["", "members/"])
def test_role_change_updates_open_page(campaign, laptop, tab):
    page = laptop(campaign.player, f"/{campaign.path}{tab}")
    settings_tab = page.get_by_role("navigation", name="Campaign").get_by_role("link", name="Settings")
    for role, expected_count in ("game_master", 1), ("player", 0):
        campaign.api.patch(f"{campaign.path}members/2/", json={"role": role}).raise_for_status()
        expect(page.locator("body")).to_have_attribute("data-role", role)
        expect(settings_tab).to_have_count(expected_count)


def test_view_as_disables_controls_that_write(campaign, laptop):
    azure = campaign.create_character()
    page = laptop(campaign.storyteller, f"/{azure}?as=2")
    campaign.run_action(azure, "virtue-roll", virtue="valor", faces={"virtue": [7, 7, 7, 7]})
    for name in ("Give in", "Spend 1 Willpower", "Claim a reduction", "Write"):
        expect(find_button(page, name).first).to_be_disabled()
    expect(page.locator("button[hx-post]:enabled")).to_have_count(0)
    expect(find_button(page, "Print")).to_be_enabled()


@pytest.mark.parametrize("change", ["new row", "name"])
def test_leaving_edit_page_with_changes_asks_first(campaign, laptop, change):
    page = laptop(campaign.player, f"/{campaign.create_character()}edit/")
    page.get_by_role("heading", level=1).click()
    if change == "name":
        page.locator("[name=name]").fill("Jade Ember")
    else:
        page.locator("[data-add]").first.evaluate("button => button.click()")
    with page.expect_event("dialog", lambda dialog: dialog.dismiss() or True):
        page.get_by_role("link", name="Cancel").click(no_wait_after=True)
    assert page.url.endswith("/edit/")


def test_saving_or_leaving_unchanged_edit_page_does_not_ask(campaign, laptop):
    azure = campaign.create_character()
    page = laptop(campaign.player, f"/{azure}edit/")
    dialog_types = []
    page.on("dialog", lambda dialog: (dialog_types.append(dialog.type), dialog.accept()))
    page.get_by_role("link", name="Cancel").click()
    page.get_by_role("link", name="Edit", exact=True).first.click()
    page.locator("[name=name]").fill("Jade Ember")
    find_button(page, "Save").click()
    expect(page.get_by_role("heading", name="Jade Ember", exact=True)).to_be_visible()
    assert dialog_types == []


def test_proof_shows_only_latest_answer_or_error(campaign, laptop):
    campaign.create_character()
    page = laptop(campaign.player, f"/{campaign.path}log/proof/")
    for kept_head, is_valid in ("", True), ("not a head", False), ("", True):
        page.get_by_label("A head that you kept").fill(kept_head)
        find_button(page, "Check the chain").click()
        expect(page.locator("#check-result .notice")).to_have_count(int(is_valid))
        expect(page.get_by_role("alert")).to_have_count(int(not is_valid))
