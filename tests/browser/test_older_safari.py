"""Play in Chromium without the DOM features that Safari 16.4 lacks."""

from playwright.sync_api import expect

from tests.browser.test_exalted import ExaltedCampaign, find_button

REMOVE_NEWER_FEATURES_JS = """
  for (const name of ["togglePopover", "showPopover", "hidePopover"]) delete HTMLElement.prototype[name];
  for (const name of ["checkVisibility", "moveBefore"]) delete Element.prototype[name];
  delete Map.groupBy;
  delete Object.groupBy;
  delete Promise.withResolvers;
  delete AbortSignal.any;
"""


def test_forms_menu_and_highlight_work_without_newer_dom_features(server, phone):
    campaign = ExaltedCampaign(server)
    azure = campaign.create_character(limit=10)
    page = phone(campaign.player)
    page.add_init_script(REMOVE_NEWER_FEATURES_JS)
    page.goto(f"/{azure}edit/")
    page.locator("[name=name]").fill("Jade Ember")
    find_button(page, "Save").tap()
    expect(page.get_by_role("heading", name="Jade Ember", exact=True)).to_be_visible()

    find_button(page, "Suggest a moment").tap()
    expect(page.get_by_role("textbox", name="Moment")).to_be_focused()
    find_button(page, "Cancel").tap()
    campaign.run_action(azure, "limit-break")
    expect(page.locator("#highlight")).to_contain_text("Jade Ember Breaks")

    find_button(page, "Account").tap()
    expect(page.locator("#account-menu")).to_contain_class("popover-open")
    page.get_by_role("heading", level=1).tap()
    expect(page.locator("#account-menu")).not_to_contain_class("popover-open")
