"""The log, history, verification and journal pages."""

import re

import pytest
from playwright.sync_api import expect


class LogCampaign:
    """A campaign with Gwen as game master and Ana as the player of Azure Sky."""

    def __init__(self, server):
        self.gwen = server.get_account("gwen")
        self.ana = server.get_account("ana")
        self.api = server.create_api_client(self.gwen)
        player_api = server.create_api_client(self.ana)
        self.id = self.api.post("campaigns/", json={"name": "The Long Noon", "system": "exalted"}).json()["id"]
        self.path = f"/campaigns/{self.id}/"
        code = self.api.post(f"campaigns/{self.id}/invites/", json={"role": "player"}).json()["code"]
        player_api.post(f"invites/{code}/accept/").raise_for_status()
        self.azure = player_api.post(f"campaigns/{self.id}/characters/", json={"name": "Azure Sky"}).json()["id"]

    def run_action(self, action, **data):
        base_path = f"characters/{self.azure}" if action in {"roll", "adjust"} else f"campaigns/{self.id}"
        return self.api.post(f"{base_path}/actions/{action}/", json=data).raise_for_status().json()["number"]


@pytest.fixture
def campaign(server):
    return LogCampaign(server)


def test_log_loads_more_on_scroll_and_adds_new_entries_matching_filters(phone, campaign):
    blind_entry = campaign.run_action("roll", dice=1, audience="blind", note="A dragon stirs")
    for _ in range(55):
        campaign.run_action("roll", dice=1, note="Dragons")
    page = phone(campaign.ana, f"{campaign.path}log/")
    page.get_by_label("Words to find").fill("dragon")
    page.get_by_role("button", name="Find").click()
    expect(page).to_have_url(re.compile(r"/log/\?q=dragon$"))
    page.locator(".load-more").scroll_into_view_if_needed()
    expect(page.locator(".entry")).to_have_count(55)

    campaign.run_action("roll", dice=1, note="A goose")
    campaign.run_action("roll", dice=1, note="The last dragon")
    campaign.run_action("reveal", entry=blind_entry)
    expect(page.locator(".entry").last).to_contain_text("A dragon stirs")
    expect(page.locator(".entry").first).to_contain_text("The last dragon")
    expect(page.locator(".entry")).to_have_count(57)


def test_conflicting_undo_offers_to_undo_both_entries(laptop, campaign):
    first, second = (campaign.run_action("adjust", field="limit", by=by) for by in (2, 3))
    page = laptop(campaign.gwen, f"{campaign.path}log/")
    page.get_by_role("button", name=f"Undo entry {first}").click()
    expect(page.get_by_role("alert")).to_contain_text(f"Entry {second} has changed Limit since")
    page.get_by_role("button", name="Undo both").click()
    expect(page.locator("#search-results .entry.undone")).to_have_count(2)


def test_chart_opens_field_history_that_pages_to_initial_value(laptop, campaign):
    for step in range(25):
        campaign.run_action("adjust", field="limit", by=-1 if step % 2 else 1)
    page = laptop(campaign.ana, f"{campaign.path}log/charts/")
    page.get_by_role("button", name="Why 1?").click()
    expect(page.get_by_role("dialog", name="Azure Sky: Limit is 1")).to_be_visible()
    page.locator("#dialog .load-more").scroll_into_view_if_needed()
    expect(page.locator(".history-steps > li").last).to_contain_text("Opens at 0")


def test_saved_chain_head_is_verified_after_new_entry(laptop, campaign):
    page = laptop(campaign.ana, f"{campaign.path}log/proof/")
    page.get_by_label("A head that you kept").fill(page.get_by_label("The head of the chain").input_value())
    campaign.run_action("end-scene")
    expect(page.get_by_label("The head of the chain")).to_have_value(re.compile(r"^3:"))
    page.get_by_role("button", name="Check the chain").click()
    expect(page.locator("#check-result")).to_contain_text("to entry 3. Your head is entry 2")


def test_view_as_persists_across_pages_and_is_read_only(laptop, campaign):
    campaign.run_action("roll", dice=1, audience="blind", note="Unseen")
    page = laptop(campaign.gwen, f"{campaign.path}members/")
    page.get_by_role("link", name="View as").click()
    page.get_by_role("link", name="Azure Sky").first.click()
    expect(page.get_by_role("button", name=re.compile("Valor")).first).to_be_disabled()
    page.get_by_role("link", name="Log", exact=True).click()
    page.get_by_label("Words to find").fill("azure")
    page.get_by_role("button", name="Find").click()
    expect(page).to_have_url(re.compile("q=azure"))
    campaign.run_action("roll", dice=1, audience="blind", note="Unseen")
    visible_entry = campaign.run_action("roll", dice=1)
    expect(page.locator(f"#entry-{visible_entry}")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("Unseen")
    page.get_by_role("link", name="Back to my own view").click()
    expect(page.locator("main")).to_contain_text("Unseen")


def test_ended_story_links_to_recap_and_notes(laptop, campaign):
    campaign.run_action("award-experience", points=3)
    campaign.run_action("end-story")
    page = laptop(campaign.gwen, campaign.path, permissions=["clipboard-read"])
    page.get_by_role("link", name="Recap").click()
    page.get_by_role("link", name="Add title for story 1").click()
    page.get_by_label("Title").fill("The Seal")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Copy as Markdown").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == "# Story 1: The Seal\n\n## Experience\n\n- Azure Sky earns 3 experience.\n"
