"""Each game from the end of a fight, through a week's rest, to a purchase."""

from playwright.sync_api import expect

from tests.browser.assertions import find_page_errors
from tests.browser.test_exalted import ExaltedCampaign
from tests.browser.test_rising_legends import MAREN, RisingLegendsCampaign, click_button


def end_fight_and_preview_week(dashboard):
    click_button(dashboard, "End the fight")
    click_button(dashboard, "Pass time")
    dialog = dashboard.locator("#dialog")
    dialog.get_by_label("Days").fill("7")
    expect(dialog.locator("#time-preview")).to_contain_text("day 7")
    return dialog


def buy_trait(dashboard, player, label, price):
    click_button(player, "Buy a trait")
    player.get_by_role("radio", name=label).check()
    expect(player.locator("#purchase-price")).to_contain_text(price)
    assert find_page_errors(player, "#dialog") == []
    click_button(player, "Ask to buy")
    expect(player.locator("#advancement")).to_contain_text("Waiting for")
    click_button(dashboard.locator("#pending-items"), "Approve")


def test_exalted_rest_purchase_and_training(server, laptop, phone):
    campaign = ExaltedCampaign(server)
    sheet = {"health": {"lethal": 4}, "temporary_willpower": 1, "motes": {"personal": {"spent": 9}}}
    hero, absentee = campaign.create_character(**sheet), campaign.create_character("Wren", **sheet)
    campaign.run_action(campaign.path, "roll-turn-order")
    campaign.run_action(campaign.path, "award-experience", points=10)
    dashboard, player = laptop(campaign.storyteller, f"/{campaign.path}"), phone(campaign.player, f"/{hero}")

    dialog = end_fight_and_preview_week(dashboard)
    expect(dialog.locator("#time-preview")).to_contain_text("Heals 2 levels. Regains 9 motes.")
    dialog.get_by_text("Change a figure").click()
    dialog.get_by_role("checkbox", name="Wren").uncheck()
    dialog.get_by_role("group", name="Azure Sky").get_by_label("Willpower").fill("4")
    expect(dialog.locator("#time-preview")).to_contain_text("Regains 4 Willpower")
    expect(dialog.locator("#time-preview")).not_to_contain_text("Wren")
    click_button(dialog, "Pass time")
    expect(player.locator("#reserves")).to_contain_text("The next level heals after 1 day of rest.")
    assert [campaign.get_sheet(path)["temporary_willpower"] for path in (hero, absentee)] == [5, 1]

    buy_trait(dashboard, player, "Sail 1", "3 experience, and 21 days of training")
    expect(player.locator("#advancement")).to_contain_text("7 left of 10")
    assert campaign.get_sheet(hero)["abilities"]["sail"] == 1
    click_button(dashboard, "Reminders")
    dialog.get_by_label("Remind me that").fill("The debt falls due")
    dialog.get_by_label("In how many days").fill("21")
    click_button(dialog, "Add a reminder")
    expect(dialog).to_be_hidden()
    campaign.run_action(campaign.path, "advance-time", days=21)
    expect(dashboard.locator("#pending-items")).to_contain_text("Day 28: Azure Sky's training for Sail 1 ends.")
    click_button(dashboard, "Reminders")
    click_button(dialog.get_by_role("listitem").filter(has_text="The debt"), "Dismiss")
    expect(dashboard.locator("#pending-items")).not_to_contain_text("The debt")


def test_rising_legends_rest_purchase_and_counter(server, laptop, phone):
    campaign = RisingLegendsCampaign(server)
    hero = campaign.create_character("Maren", MAREN | {"energy": {"current": 2}}, api=campaign.player_api)
    campaign.api.post(f"campaigns/{campaign.id}/actions/roll-turn-order/", json={}).raise_for_status()
    dashboard = laptop(campaign.soulweaver, campaign.dashboard_url)
    player = phone(campaign.player, f"/characters/{hero}/")

    dialog = end_fight_and_preview_week(dashboard)
    expect(dialog.locator("#time-preview")).to_contain_text("Regains 10 Energy. Maintains Mace.")
    click_button(dialog, "Pass time")
    expect(dashboard.locator(".campaign-header")).to_contain_text("Day 7")
    click_button(dashboard, "AP")
    dialog.get_by_label("AP").fill("5")
    click_button(dialog, "Award AP")
    expect(player.locator("#advancement")).to_contain_text("5 left of 5")

    buy_trait(dashboard, player, "Martial 3", "3 AP")
    expect(player.locator("#advancement")).to_contain_text("2 left of 5")
    sheet = campaign.get_sheet(hero)
    assert (sheet["skills"]["martial"], sheet["training_limit"], sheet["energy"]["current"]) == (3, 4, 12)

    click_button(player, "Add a counter")
    player.locator("#dialog").get_by_label("Name").fill("Rations")
    click_button(player.locator("#dialog"), "Add a counter")
    click_button(player, "Raise Rations")
    expect(dashboard.locator("#party")).to_contain_text("Rations 1")
