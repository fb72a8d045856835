"""Talking, rolling and reading messages in the browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.assertions import find_page_errors
from tests.browser.test_log import LogCampaign


@pytest.fixture
def campaign(server):
    return LogCampaign(server)


def test_message_is_sent_corrected_and_erased_on_every_open_page(laptop, phone, campaign):
    dashboard = laptop(campaign.gwen, campaign.path)
    log_page = phone(campaign.ana, f"{campaign.path}log/")
    box = dashboard.get_by_role("textbox", name="Message")
    dashboard.get_by_label("Speak as").select_option("narrator")
    box.fill("The **brigde** burns.")
    box.press("Enter")
    expect(log_page.locator(".message strong")).to_have_text("brigde")
    expect(log_page.locator(".message .speaker")).to_have_text("Narrator:")
    expect(box).to_have_value("")

    box.fill("A draft")
    dashboard.get_by_role("button", name="Edit message").click()
    dashboard.locator("#dialog").get_by_label("Text").fill("The **bridge** burns.")
    assert find_page_errors(dashboard, "#dialog") == []
    dashboard.get_by_role("button", name="Save").click()
    for page in (dashboard, log_page):
        expect(page.locator("main .message strong")).to_have_text("bridge")
    expect(box).to_have_value("A draft")
    expect(dashboard.get_by_label("Speak as")).to_have_value("narrator")

    dashboard.on("dialog", lambda dialog: dialog.accept())
    dashboard.get_by_role("button", name="Erase message").click()
    for page in (dashboard, log_page):
        expect(page.locator("main .message")).to_contain_text("This message was erased.")
        expect(page.locator("body")).not_to_contain_text("burns")


def test_box_whispers_rolls_and_keeps_rejected_text(laptop, campaign):
    page = laptop(campaign.gwen, campaign.path)
    box = page.get_by_role("textbox", name="Message")
    box.fill("/roll 1d0")
    box.press("Enter")
    expect(page.locator("#message-box .error-message")).to_contain_text("not 0")
    expect(box).to_have_value("/roll 1d0")

    page.get_by_role("button", name="Real dice").click()
    box.fill("/roll d100")
    box.press("Enter")
    page.get_by_label("What the dice show").fill("100")
    page.get_by_role("button", name="Use these").click()
    expect(page.locator("#entries")).to_contain_text("gwen rolls 1d100: 100.")
    expect(box).to_have_value("")

    page.get_by_label("Send to").select_option("private")
    page.get_by_role("checkbox", name="ana").check()
    box.fill("You are followed.")
    page.get_by_role("button", name="Send").click()
    expect(page.locator("#entries .message.private")).to_contain_text("gwen, to ana:")
    expect(page.get_by_role("checkbox", name="ana")).to_be_checked()
    for kind, text in (("Talk", "You are followed."), ("Rolls", "1d100")):
        page.get_by_role("radio", name=kind).check()
        expect(page.locator("#entries .entry:visible")).to_have_count(1)
        expect(page.locator("#entries .entry:visible")).to_contain_text(text)


@pytest.mark.parametrize("audience", ["table", "private", "blind"])
def test_dice_button_rolls_for_the_audience_chosen_in_the_box(laptop, campaign, audience):
    page = laptop(campaign.gwen, campaign.path)
    page.get_by_label("Send to").select_option(audience)
    page.get_by_role("button", name="Any dice").click()
    page.get_by_label("Expression").fill("d20")
    page.get_by_role("button", name="Roll any dice").click()
    expect(page.locator("#entries")).to_contain_text("gwen rolls 1d20")
    assert campaign.api.get(f"campaigns/{campaign.id}/log/").json()["results"][0]["audience"] == audience


def test_unread_count_stays_until_the_log_is_in_view(phone, campaign):
    campaign.run_action("say", text="Where are you?")
    page = phone(campaign.ana, f"/characters/{campaign.azure}/")
    count = page.locator(".unread-count")
    expect(count).to_have_text("1")
    campaign.run_action("say", text="It is your turn.")
    expect(count).to_have_text("2")
    page.goto(f"{campaign.path}rules/")
    campaign.run_action("say", text="Hello?")
    expect(count).to_have_text("3")

    page.goto(f"/characters/{campaign.azure}/")
    page.locator("#message-box").scroll_into_view_if_needed()
    expect(count).to_have_count(0)
    expect(page.locator(".message.unread")).to_have_count(3)
    page.goto(f"{campaign.path}log/")
    expect(page.locator(".message")).to_have_count(3)
    expect(page.locator(".message.unread, .unread-count")).to_have_count(0)
