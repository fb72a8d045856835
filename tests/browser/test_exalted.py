"""Exalted end to end: the Storyteller on a laptop and a player on a phone, with no page reloads."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.factories import AZURE_SKY

SWORDSMAN = AZURE_SKY | {
    "attributes": {"dexterity": 4},
    "abilities": {"melee": 5},
    "specialties": {"swords": {"name": "Swords", "ability": "melee", "rating": 2}},
    "charms": {"ox": {"name": "Ox-Body Technique"}},
}


class ExaltedCampaign:
    def __init__(self, server):
        self.storyteller = server.get_account("storyteller")
        self.player = server.get_account("player")
        self.api = server.create_api_client(self.storyteller)
        self._player_api = server.create_api_client(self.player)
        response = self.api.post("campaigns/", json={"name": "Nexus", "system": "exalted", "players_type_dice": True})
        self.path = f"campaigns/{response.json()['id']}/"
        code = self.api.post(f"{self.path}invites/", json={"role": "player"}).json()["code"]
        self._player_api.post(f"invites/{code}/accept/").raise_for_status()

    def create_character(self, name="Azure Sky", **sheet):
        response = self._player_api.post(f"{self.path}characters/", json={"name": name, "sheet": SWORDSMAN | sheet})
        return f"characters/{response.raise_for_status().json()['id']}/"

    def run_action(self, base_path, action, **params):
        self.api.post(f"{base_path}actions/{action}/", json=params).raise_for_status()

    def get_sheet(self, character):
        return self.api.get(character).json()["sheet"]

    def get_last_roll(self):
        return self.api.get(f"{self.path}log/").json()["results"][0]["rolls"][0]


@pytest.fixture
def campaign(server):
    return ExaltedCampaign(server)


def find_button(scope, name):
    return scope.get_by_role("button", name=re.compile(f"^{re.escape(name)}"))


def type_dice(page, faces):
    page.get_by_label("What the dice show").fill(faces)
    find_button(page, "Use these").click()
    expect(page.locator("#dialog")).to_be_hidden()


def find_trait(page, name):
    return page.locator(".trait").filter(has=page.get_by_text(name, exact=True))


def test_full_story_from_invite_to_end(campaign, laptop, phone):
    dashboard = laptop(campaign.storyteller, f"/{campaign.path}")
    invite_page = dashboard.context.new_page()
    invite_page.goto(dashboard.url)
    find_button(invite_page, "Invite players").click()
    link = invite_page.locator("[value*='/join/']").input_value()
    player = phone(None, link[link.index("/join/") :])
    invite_page.close()
    player.locator("[name=username]").fill("azures-player")
    player.locator("[type=password]").fill("a long enough password")
    find_button(player, "Join the table").click()

    player.get_by_role("link", name="Make a character").click()
    player.get_by_label("Name", exact=True).fill("Azure Sky")
    player.get_by_label("Caste").select_option("Dawn")
    for dot in ("Compassion 3", "Temperance 2", "Valor 4"):
        player.get_by_label(dot).tap()
    expect(player.get_by_label("Willpower 7")).to_be_checked()
    player.get_by_label("Willpower 6").tap()
    expect(player.locator(".plot .now")).to_contain_text("41%")
    player.get_by_label("Virtue Flaw").fill("Berserk Anger")
    find_button(player, "Make character").click()
    card = dashboard.locator(".character-card")
    pending_items = dashboard.locator("#pending-items")
    expect(card).to_contain_text("Limit 0")

    # The example from Hong's rules takes two taps and no scrolling.
    find_button(player, "Real dice").click()
    player.evaluate("scrollTo(0, 0)")
    expect(find_button(player, "Valor")).to_be_in_viewport(ratio=1)
    find_button(player, "Valor").tap()
    type_dice(player, "8 7 4 2")
    expect(find_button(player, "Override")).to_contain_text("1 Willpower, 41% to gain Limit")
    expect(find_button(player, "Override")).to_be_in_viewport(ratio=1)
    assert player.evaluate("scrollY") == 0
    find_button(player, "Override").tap()
    type_dice(player, "9 7 6 3 2 1")
    expect(card).to_contain_text("Limit 1")
    expect(card).to_contain_text("Willpower 5/6")

    # The Storyteller requests a provoked roll. The Limit roll botches, which adds a second point.
    find_button(card, "Valor").click()
    dashboard.get_by_role("spinbutton", name="Provocation").fill("4")
    find_button(dashboard, "Ask the player").click()
    expect(player).to_have_title(re.compile(r"^\(1\)"))
    find_button(player, "Roll Valor").tap()
    type_dice(player, "10 3 3 2")
    find_button(player, "Override").tap()
    type_dice(player, "1")
    find_button(pending_items, "+1 Limit").click()
    expect(card).to_contain_text("Limit 3")

    find_button(player, "Add Limit").tap()
    player.locator("[name=by]").fill("7")
    player.get_by_label("Reason").fill("A long, bad week.")
    find_button(player.locator("#dialog"), "Adjust").tap()
    expect(card).to_contain_text("Limit 10")
    expect(find_button(player, "Valor")).to_contain_text("Roll 2d")

    find_button(player, "Suggest a moment").tap()
    player.get_by_role("textbox", name="Moment").fill("When the thugs come back.")
    find_button(player, "Suggest it").tap()
    expect(pending_items).to_contain_text("When the thugs come back.")
    expect(pending_items).to_contain_text("The scene plays to Berserk Anger")
    find_button(pending_items, "Break").click()
    find_button(dashboard, "Trigger the Break").click()
    expect(player.locator("#highlight")).to_have_text("Azure Sky Breaks, and Berserk Anger takes hold.")
    expect(card).to_contain_text("Limit 0")
    expect(card).to_contain_text("Willpower 8/6")
    find_button(pending_items, "End the Break").click()

    campaign.run_action(player.url.split("/", 3)[3], "adjust", field="limit", by=3)
    find_button(player, "Claim a reduction").tap()
    player.get_by_label("The deed").fill("Paid for the teahouse.")
    player.locator("#dialog").get_by_label("2", exact=True).tap()
    find_button(player.locator("#dialog"), "Claim").tap()
    expect(pending_items).to_contain_text("Paid for the teahouse.")

    find_button(dashboard, "End the story").click()
    dialog = dashboard.locator("#dialog")
    expect(dialog).to_contain_text("Limit 3 → 1")
    dialog.get_by_label("Grant 1").check()
    expect(dialog).to_contain_text("Limit 3 → 2")
    find_button(dialog, "End the story").click()
    expect(dashboard.locator(".campaign-header")).to_contain_text("Story 2")
    expect(player.locator("#virtues")).to_contain_text("Limit 2")


def test_pool_is_built_rolled_and_saved_on_phone(campaign, phone):
    azure = campaign.create_character(health={"lethal": 2})
    page = phone(campaign.player, f"/{azure}")
    for name in ("Dexterity", "Melee", "Melee: Swords"):
        find_trait(page, name).tap()
    preview = page.locator("#builder-preview")
    expect(preview).to_contain_text("Dexterity 4 + Melee 5 + Specialty: Swords 2 − Wounds 1 10 dice")
    find_trait(page, "Melee: Swords").tap()
    page.get_by_text("Stunt, difficulty and more").tap()
    page.locator("#builder").get_by_label("+2").tap()
    page.get_by_label("Channel a Virtue").select_option("valor")
    expect(preview).to_contain_text("14 dice difficulty 1, costs 1 Willpower")
    find_button(page, "Roll this pool").tap()
    expect(page.locator("#toast")).to_contain_text("rolls Dexterity + Melee")
    assert (len(campaign.get_last_roll()["faces"]), campaign.get_sheet(azure)["temporary_willpower"]) == (14, 5)

    expect(preview).to_contain_text("8 dice")
    find_button(page.locator("#builder"), "Save").tap()
    page.locator("#dialog [name=name]").fill("Daiklave")
    find_button(page, "Save this roll").tap()
    page.get_by_label("Roll box").fill("half a thought")
    page.locator("#roll-box").get_by_label("+1").tap()
    find_button(page, "Daiklave").tap()
    expect(page.locator("#toast")).to_contain_text("rolls “Daiklave”")
    assert len(campaign.get_last_roll()["faces"]) == 9


def test_roll_box_preview_updates_on_input(campaign, phone):
    page = phone(campaign.player, f"/{campaign.create_character()}")
    page.get_by_label("Roll box").fill("dex+juggling")
    expect(page.locator("#roll-box-preview")).to_contain_text("no “juggling” on the sheet")
    page.get_by_label("Roll box").fill("/r ex6 vs 3")
    expect(page.locator("#roll-box-preview")).to_contain_text("6 dice difficulty 3 59% success")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("rolls 6 dice")


def test_health_and_motes_change_with_one_tap(campaign, phone):
    azure = campaign.create_character()
    page = phone(campaign.player, f"/{azure}")
    page.get_by_label("Bashing").tap()
    page.get_by_label("mark damage down to box 3").tap()
    expect(page.locator(".box.bashing")).to_have_count(3)
    expect(page.locator(".box:focus")).to_have_count(0)
    page.get_by_label("−0: heal bashing").tap()
    expect(page.locator(".box.bashing")).to_have_count(2)
    page.get_by_label("Spend 5 peripheral").tap()
    expect(page.locator("#reserves")).to_contain_text("Peripheral 25/30")


def test_tracked_number_opens_field_history(campaign, phone):
    azure = campaign.create_character()
    page = phone(campaign.player, f"/{azure}")
    for number, action, params in (
        ("Willpower 5", "adjust", {"field": "temporary_willpower", "by": -1}),
        ("Personal 9", "spend-motes", {"motes": 3, "pool": "personal"}),
        ("Health", "take-damage", {"kind": "lethal"}),
    ):
        campaign.run_action(azure, action, note=f"On account of {action}", **params)
        find_button(page, number).tap()
        expect(page.locator(".history-steps > li")).to_contain_text([f"On account of {action}", "Opens at"])
        find_button(page, "Close").tap()


def test_charm_with_fixed_cost_takes_one_tap_and_variable_cost_opens_dialog(campaign, phone):
    charms = {"a": {"name": "Iron Strike", "cost": "3m, 1wp"}, "b": {"name": "Sure Hand", "cost": "1 mote a die"}}
    page = phone(campaign.player, f"/{campaign.create_character(charms=charms)}")
    page.get_by_role("link", name="Charms").tap()
    expect(find_button(page, "Use Iron Strike")).to_be_in_viewport()
    page.locator("#charms").get_by_label("Peripheral 30").tap()
    find_button(page, "Use Iron Strike").tap()
    expect(page.locator("#virtues")).to_contain_text("Willpower 5/6")
    find_button(page, "Use Sure Hand").tap()
    expect(page.locator("#dialog").get_by_label("Motes")).to_be_focused()
    page.keyboard.type("4\n")
    expect(page.locator("#reserves")).to_contain_text("Peripheral 23/30")
    expect(page.locator("#charms").get_by_label("Peripheral 23")).to_be_checked()


def test_sheet_edit_preserves_concurrent_changes(campaign, laptop):
    azure = campaign.create_character()
    page = laptop(campaign.player, f"/{azure}edit/")
    campaign.run_action(azure, "adjust", field="limit", by=2)
    page.get_by_label(re.compile("^Edition")).select_option("2nd")
    page.get_by_label("Show dots past 5").check()
    for control in ("War 7", "War is favored", "Conviction 2"):
        page.get_by_label(control).check()
    expect(page.locator("#temperament")).to_contain_text("difficulty 2")
    page.get_by_label("Remove Ox-Body Technique").click()
    find_button(page, "Add a background").click()
    page.keyboard.type("Manse")
    find_button(page, "Save").click()
    expect(page.locator("#lists")).to_contain_text("Manse")
    sheet = campaign.get_sheet(azure)
    assert (sheet["abilities"]["war"], sheet["favored"], sheet["charms"], sheet["limit"]) == (7, {"war": True}, {}, 2)


def test_roll_request_scrolls_into_view_and_result_appears_on_dashboard(campaign, laptop, phone):
    page = phone(campaign.player, f"/{campaign.create_character()}")
    campaign.create_character("Jade Ember")
    find_button(page, "Claim a reduction").scroll_into_view_if_needed()
    dashboard = laptop(campaign.storyteller, f"/{campaign.path}")
    find_button(dashboard, "Circle roll").click()
    dashboard.get_by_label("Or type it").fill("dex+melee vs 2")
    find_button(dashboard, "Ask the players").click()
    expect(find_button(page.locator("#call"), "Roll")).to_be_in_viewport()
    page.locator("#call summary").tap()
    page.locator("#call").get_by_role("radio", name="+2").check()
    expect(page.locator("#call output")).to_contain_text("11 dice difficulty 2")
    find_button(page.locator("#call"), "Roll").tap()
    expect(dashboard.locator("#call li").first.locator(".die")).to_have_count(11)
    expect(dashboard.locator("#call li").last).to_contain_text("Jade Ember Waiting")


def test_repeated_taps_on_decrement_button_each_apply(campaign, phone):
    page = phone(campaign.player, f"/{campaign.create_character()}")
    find_button(page, "Spend 1 Willpower").click(click_count=3, delay=5)
    expect(page.locator("#virtues")).to_contain_text("Willpower 3/6")


def test_extras_are_created_in_bulk_and_rolled_from_cards(campaign, laptop):
    page = laptop(campaign.storyteller, f"/{campaign.path}characters/new/?npc")
    page.get_by_label("Name", exact=True).fill("Thug")
    page.get_by_label("How many").fill("3")
    page.get_by_label("Extra").check()
    page.get_by_label("As a group").uncheck()
    page.get_by_label("Notice").fill("2")
    find_button(page, "Make NPC").click()
    expect(page.locator("#npcs .character-card")).to_have_count(3)
    find_button(page, "Real dice").click()
    find_button(page, "Notice").last.click()
    type_dice(page, "10 10")
    expect(page.locator("#entries")).to_contain_text("Thug 3 rolls “Notice”: 2 successes.")

    find_button(page, "Start a fight").click()
    find_button(page, "Roll Initiative").click()
    for face in "191":
        expect(page.get_by_label("What the dice show")).to_be_empty()
        page.keyboard.type(f"{face}\n")
    find_button(page.locator(".active-turn"), "Notice").click()
    type_dice(page, "7 2")
    expect(page.locator("#entries")).to_contain_text("Thug 2 rolls “Notice”: 1 success.")


def test_six_characters_and_four_pending_items_fit_laptop_viewport(campaign, laptop):
    circle = [campaign.create_character(f"Solar {number}", limit=5 + number) for number in range(6)]
    campaign.run_action(circle[0], "virtue-roll", virtue="valor", faces={"virtue": [7, 7, 7, 7]})
    campaign.run_action(circle[1], "claim-reduction", deed="Spared the thug.")
    campaign.run_action(circle[3], "virtue-roll", virtue="valor", faces={"virtue": [7, 7, 7, 7]})
    campaign.run_action(circle[3], "override-virtue", faces={"limit": [1]})
    campaign.run_action(circle[1], "adjust", field="limit", by=4)
    campaign.run_action(circle[1], "put-off-break")
    campaign.api.patch(campaign.path, json={"name": "The Circle at Nexus"}).raise_for_status()
    dashboard = laptop(campaign.storyteller, f"/{campaign.path}")
    expect(dashboard.locator("#pending-items > ul > li")).to_have_count(4)
    expect(dashboard.locator("#party")).to_be_in_viewport(ratio=1)


def test_specialty_selects_its_ability_and_is_cleared_with_it(campaign, phone):
    page = phone(campaign.player, f"/{campaign.create_character()}")
    preview = page.locator("#builder-preview")
    for name in ("Dexterity", "Melee: Swords"):
        find_trait(page, name).tap()
    expect(preview).to_contain_text("Dexterity 4 + Melee 5 + Specialty: Swords 2 11 dice")
    find_trait(page, "Dodge").tap()
    expect(preview).to_contain_text("Dexterity 4 + Dodge 0 4 dice")


@pytest.mark.parametrize("real_dice", [False, True])
def test_pool_is_not_covered_by_toast_and_is_hidden_in_print(campaign, phone, real_dice):
    page = phone(campaign.player, f"/{campaign.create_character()}")
    if real_dice:
        find_button(page, "Real dice").tap()
    find_trait(page, "Dexterity").tap()
    find_button(page, "Roll this pool").tap()
    if real_dice:
        type_dice(page, "8 7 4 2")
    expect(page.locator("#toast")).to_contain_text("rolls Dexterity")
    toast_box = page.locator("#toast").bounding_box()
    pool_box = page.locator(".pool").bounding_box()
    assert toast_box["y"] + toast_box["height"] < pool_box["y"]
    page.emulate_media(media="print")
    expect(page.locator(".pool")).to_be_hidden()


def test_blind_roll_is_announced_to_its_player(campaign, phone):
    page = phone(campaign.player, f"/{campaign.create_character()}")
    find_trait(page, "Dexterity").tap()
    page.get_by_text("Stunt, difficulty and more").tap()
    page.locator("#builder [name=audience]").select_option("blind")
    find_button(page, "Roll this pool").tap()
    expect(page.locator("#announcer")).to_contain_text("only the Storyteller sees it")


def test_storyteller_applies_damage_and_limit_reduction_from_card(campaign, laptop):
    campaign.create_character(limit=4)
    dashboard = laptop(campaign.storyteller, f"/{campaign.path}")
    card = dashboard.locator(".character-card")
    for button_name, field, value, expected in (
        ("Wound", "Levels", "4", "Hurt 4/7 −2"),
        ("Deed", "The deed", "Mercy", "Limit 3"),
    ):
        find_button(card, button_name).click()
        expect(dashboard.get_by_label(field)).to_be_focused()
        dashboard.keyboard.type(f"{value}\n")
        expect(card).to_contain_text(expected)
