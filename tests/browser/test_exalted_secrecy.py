"""The secrecy controls of Exalted's rolls, and the forms that decide claims and Flaws."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_exalted import ExaltedCampaign, find_button


@pytest.fixture
def campaign(server):
    return ExaltedCampaign(server)


def get_latest_entry(campaign):
    return campaign.api.get(f"{campaign.path}log/").json()["results"][0]


def test_roll_box_rolls_in_private_until_its_audience_is_changed(campaign, phone):
    page = phone(campaign.player, f"/{campaign.create_character()}")
    page.get_by_label("Who sees the roll").select_option("private")
    for label in ("first try", "second try"):
        page.locator("#roll-text").fill(f"7 # {label}")
        page.locator("#roll-text").press("Enter")
        expect(page.locator("#live")).to_contain_text(f"rolls “{label}”")
        assert get_latest_entry(campaign)["audience"] == "private"


def test_pool_saved_as_private_is_rolled_in_private(campaign, laptop):
    character = campaign.create_character()
    page = laptop(campaign.player, f"/{character}")
    page.locator("#builder .trait", has_text="Dexterity").click()
    page.locator("#pool-options summary").click()
    page.locator("#builder [name=audience]").select_option("private")
    find_button(page.locator("#builder"), "Save").click()
    dialog = page.locator("#dialog")
    expect(dialog.get_by_label("Who sees it when it is rolled")).to_have_value("private")
    dialog.get_by_label("Name").fill("Pickpocket")
    find_button(dialog, "Save this roll").click()
    find_button(page, "Pickpocket (private)").click()
    expect(page.locator("#live")).to_contain_text("rolls “Pickpocket”")
    assert get_latest_entry(campaign)["audience"] == "private"

    page = laptop(campaign.player, f"/{character}edit/")
    page.get_by_label("Who sees it").select_option("")
    page.get_by_label("Flawed Virtue").select_option(label="None")
    find_button(page, "Save").click()
    page.wait_for_url(f"**/{character}")
    sheet = campaign.get_sheet(character)
    assert (sheet["saved_rolls"]["pickpocket"]["audience"], sheet["flaw"]["virtue"]) == (None, None)


def test_claim_made_while_ending_the_story_appears_undecided(campaign, laptop):
    character = campaign.create_character(limit=5)
    campaign.run_action(character, "claim-reduction", deed="Spared the thief")
    page = laptop(campaign.storyteller, f"/{campaign.path}")
    find_button(page, "End the story").click()
    dialog = page.locator("#dialog")
    dialog.get_by_label("Decline").check()

    campaign.run_action(character, "claim-reduction", deed="Fed the village", points=2)
    expect(dialog).to_contain_text("Fed the village")
    expect(dialog.locator("input:checked")).to_have_count(1)
    dialog.get_by_label("Grant 2").last.check()
    find_button(dialog, "End the story").click()
    expect(page.locator(".campaign-header")).to_contain_text("Story 2")
    assert campaign.get_sheet(character)["limit"] == 3
