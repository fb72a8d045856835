"""A fight in each edition: the Storyteller on a laptop and a player on a phone, with no page reloads."""

import pytest
from playwright.sync_api import expect

from tests.browser.assertions import find_page_errors
from tests.browser.test_exalted import ExaltedCampaign, find_button

SWORDSMAN = {
    "attributes": {"strength": 3, "dexterity": 4, "stamina": 3, "wits": 3},
    "abilities": {"melee": 5, "dodge": 2, "awareness": 1},
    "weapons": {"daiklave": {"name": "Daiklave", "speed": 4, "accuracy": 1, "damage": 5, "defense": 1, "rate": 3}},
    "charms": {"strike": {"name": "Sure Strike", "cost": "1m", "ability": "melee", "effect": "dice", "scalable": True}},
}


def start_fight(server, laptop, phone, combat_rules):
    """Return the campaign, the Solar's path and both pages. The antagonist is made from totals, in the browser."""
    campaign = ExaltedCampaign(server)
    campaign.api.patch(campaign.path, json={"combat_rules": combat_rules}).raise_for_status()
    solar = campaign.create_character(**SWORDSMAN)
    dashboard = laptop(campaign.storyteller, f"/{campaign.path}characters/new/?npc")
    dashboard.get_by_label("Name", exact=True).fill("Captain")
    dashboard.get_by_label("Attack", exact=True).fill("6")
    dashboard.get_by_label("Lethal soak").fill("7")
    find_button(dashboard, "Make NPC").click()
    find_button(dashboard, "Real dice").click()
    find_button(dashboard, "Start a fight").click()
    return campaign, solar, dashboard, phone(campaign.player, f"/{solar}")


def type_roll(page, label, faces):
    expect(page.locator("#dialog .real-dice")).to_contain_text(label)
    page.get_by_label("What the dice show").fill(faces)
    find_button(page, "Use these").click()


def test_first_edition_fight_with_a_split_action_and_a_charm(server, laptop, phone):
    campaign, solar, dashboard, player = start_fight(server, laptop, phone, "1e")
    find_button(dashboard, "Roll Initiative").click()
    type_roll(dashboard, "Azure Sky", "9")
    type_roll(dashboard, "Captain", "1")

    find_button(player, "Real dice").click()
    find_button(player.locator("#action-bar"), "Attack with Daiklave").click()
    form = player.locator("#dialog")
    form.get_by_role("radiogroup", name="Actions").get_by_label("2").check()
    form.get_by_role("radiogroup", name="Stunt dice").get_by_label("+1").check()
    form.get_by_label("Sure Strike").select_option("strike.2")
    expect(form.locator(".roll-preview")).to_contain_text("11 dice")
    expect(form.locator(".roll-preview")).not_to_contain_text("to hit")
    form.get_by_role("button", name="Attack", exact=True).click()
    type_roll(player, "Azure Sky: Attack", "10 " * 11)
    expect(form).to_contain_text("Azure Sky: Damage")
    type_roll(player, "Damage", "7 " + "2 " * (int(form.locator(".real-dice").get_attribute("data-count")) - 1))
    expect(dashboard.locator("#entries .entry-text").first).to_have_text(
        "Azure Sky hits Captain with Daiklave: 1 level of lethal damage."
    )
    expect(player.locator("#action-bar")).to_contain_text("1 action left")
    find_button(player, "+1m").click()
    expect(player.locator(".offer")).to_have_count(0)
    assert campaign.get_sheet(solar)["motes"]["personal"]["spent"] == 1
    find_button(player, "End my turn").click()

    find_button(dashboard.locator(".active-turn"), "Attack with Weapon").click()
    expect(dashboard.locator("#dialog .roll-preview")).to_contain_text("to hit against a parry")
    find_button(dashboard, "Attack Azure Sky now").click()
    expect(player.locator(".prompt")).to_contain_text("Captain attacks you")
    expect(player.locator(".prompt")).to_contain_text("Parry: 7 dice")
    find_button(player.locator(".prompt"), "Parry").click()
    type_roll(player, "Azure Sky: Parry", "10 " * 7)
    expect(player.locator(".prompt")).to_have_count(0)
    expect(player.locator("#action-bar")).to_contain_text("No action left")
    expect(dashboard.locator("#entries .entry-text").first).to_contain_text("Captain attacks Azure Sky:")


def test_stunt_is_not_repeated_for_the_next_attacker_of_a_group(server, phone):
    campaign = ExaltedCampaign(server)
    solar = campaign.create_character(**SWORDSMAN)
    campaign.run_action(campaign.path, "create-character", name="Thug", npc=True, copies=2, as_group=True)
    thug = campaign.api.get(f"{campaign.path}characters/?q=thug").json()["results"][0]["id"]
    campaign.run_action(f"characters/{thug}/", "group-attack", targets=[solar.split("/")[1]], extra_dice=-10)
    prompt = phone(campaign.player, f"/{solar}").locator(".prompt")
    prompt.get_by_text("Stunt, Charms and more").click()
    prompt.get_by_role("radio", name="+2").check()
    expect(prompt).to_contain_text("Parry: 12 dice")
    find_button(prompt, "Parry").click()
    expect(prompt).to_contain_text("Thug 2 attacks you")
    expect(prompt.get_by_role("radio", name="None")).to_be_checked()
    expect(prompt).to_contain_text("Parry: 10 dice")


@pytest.mark.parametrize("attack_count", [1, 2])
def test_page_keeps_its_scroll_position_when_a_prompt_is_answered(server, phone, attack_count):
    campaign = ExaltedCampaign(server)
    solar = campaign.create_character(**SWORDSMAN)
    rival = campaign.create_character("Rival")
    for _ in range(attack_count):
        campaign.run_action(rival, "attack", target=solar.split("/")[1], extra_dice=-100)
    player = phone(campaign.player, f"/{solar}")
    player.get_by_text("Stunt, Charms and more").click()
    player.locator(".prompt").evaluate("prompt => scrollBy(0, prompt.getBoundingClientRect().top + 100)")
    scroll_position = player.evaluate("scrollY")
    player.locator(".play-sheet").evaluate("element => { window.originalSheet = element }")
    prompt_id = player.locator(".prompt").get_attribute("id")
    find_button(player, "No defense").click()
    expect(player.locator(f"#{prompt_id}")).to_have_count(0)
    assert player.evaluate("window.originalSheet.isConnected")
    assert player.evaluate("scrollY") <= scroll_position


def test_second_edition_fight_with_ticks_guard_and_an_answer_by_the_storyteller(server, laptop, phone):
    campaign, solar, dashboard, player = start_fight(server, laptop, phone, "2e")
    find_button(dashboard, "Roll Join Battle").click()
    type_roll(dashboard, "Azure Sky", "8 8 2 2")
    type_roll(dashboard, "Captain", "2 2")
    expect(player.locator("#turns h2")).to_contain_text("Tick 0")
    expect(player.locator("#turns .tick")).to_have_text(["on tick 0", "on tick 2"])

    find_button(player, "Guard").click()
    expect(dashboard.locator("#turns h2")).to_have_text("Tick 2")
    find_button(dashboard.locator(".active-turn"), "Attack with Weapon").click()
    dashboard.locator("#dialog").get_by_role("button", name="Attack", exact=True).click()
    expect(player.locator(".prompt")).to_contain_text("Parry: DV 5")
    assert find_page_errors(player, ".prompt") == []

    find_button(dashboard.locator("#pending-items"), "Parry").click()
    type_roll(dashboard, "Captain: Attack", "7 7 7 7 7 7")
    type_roll(dashboard, "Captain: Damage", "8 8 2 2")
    expect(player.locator(".prompt")).to_have_count(0)
    expect(player.locator("#entries .entry-text").first).to_have_text(
        "Captain hits Azure Sky: 2 levels of lethal damage."
    )
    find_button(dashboard, "Next turn").click()
    expect(player.locator("#turns .tick")).to_have_text(["on tick 3", "on tick 7"])

    find_button(player.locator("#combat"), "Best").click()
    expect(find_button(player.locator("#combat"), "Best")).to_have_attribute("aria-pressed", "true")
    assert campaign.get_sheet(solar)["standing_defense"] == "best"


def test_weapon_and_charm_are_entered_in_the_edit_form_and_found_by_search(server, laptop):
    campaign = ExaltedCampaign(server)
    solar = campaign.create_character(charms={f"c{index}": {"name": f"Charm {index}"} for index in range(6)})
    page = laptop(campaign.player, f"/{solar}edit/")
    find_button(page, "Add a weapon").click()
    weapon = page.locator("[id^=weapons-k]")
    weapon.get_by_label("Name").fill("Spear")
    weapon.get_by_label("Accuracy").fill("2")
    find_button(page, "Add a Charm").click()
    charm = page.locator("[id^=charms-k]")
    charm.get_by_label("Name").fill("Iron Skin")
    charm.get_by_label("Cost").fill("3m")
    charm.get_by_label("Effect").select_option("soak")
    charm.get_by_label("Amount").fill("4")
    charm.get_by_label("Lasts").select_option("scene")
    find_button(page, "Save").click()
    expect(page.locator("#combat .weapons")).to_contain_text("Spear Attack 11")

    page.get_by_label("Search Charms").fill("iron")
    expect(page.locator("#charms li:visible")).to_have_count(1)
    find_button(page, "Use Iron Skin").click()
    expect(page.locator("#combat .vitals")).to_contain_text("Soak 5B/4L/4A")
    expect(page.locator("#charms li:visible")).to_have_count(1)
    find_button(page, "End Iron Skin").click()
    expect(page.locator("#combat .vitals")).to_contain_text("Soak 1B/0L/0A")
