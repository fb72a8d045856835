"""Rising Legends end to end: the Soulweaver on a laptop and a player on a phone, with every Realistic Mode rule."""

import re

import pytest
from playwright.sync_api import expect

from rules.rising_legends.options import REALISTIC_RULES

MAREN = {
    "skills": {"martial": 2, "endure": 4},
    "resolve": {"maximum": 4},
    "items": {"mace": {"kind": "weapon", "damage": 4, "reduction": 4, "maintained_on": -7}},
}


class RisingLegendsCampaign:
    def __init__(self, server):
        self.soulweaver = server.get_account("soulweaver")
        self.player = server.get_account("wanderer")
        self.api = server.create_api_client(self.soulweaver)
        self.player_api = server.create_api_client(self.player)
        options = {"system": "rising_legends", "realistic_rules": list(REALISTIC_RULES), "players_type_dice": True}
        self.id = self.api.post("campaigns/", json={"name": "The Quarry"} | options).json()["id"]
        self.dashboard_url = f"/campaigns/{self.id}/"
        code = self.api.post(f"campaigns/{self.id}/invites/", json={"role": "player"}).json()["code"]
        self.player_api.post(f"invites/{code}/accept/", json={})

    def create_character(self, name, sheet, *, api=None, **extra_fields):
        response = (api or self.api).post(
            f"campaigns/{self.id}/characters/", json={"name": name, "sheet": sheet} | extra_fields
        )
        return response.json()["id"]

    def get_sheet(self, character):
        return self.api.get(f"characters/{character}/").json()["sheet"]


@pytest.fixture
def campaign(server):
    return RisingLegendsCampaign(server)


def click_button(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def type_dice(page, *rolls):
    """Enter each (label, faces) of `rolls`. The dialog requests a roll only after the previous one is submitted."""
    dialog = page.locator("#dialog")
    for label, faces in rolls:
        expect(dialog.locator("header")).to_contain_text(re.compile(rf"Roll {len(faces.split())}d12\s+.*{label}"))
        dialog.get_by_label("What the dice show").fill(faces)
        click_button(dialog, "Use these")
    expect(dialog).to_be_hidden()


def find_latest_entry(page):
    return page.locator("#entries .entry-text").first


def test_full_fight_with_all_realistic_rules(campaign, laptop, phone):
    maren = campaign.create_character("Maren", MAREN, api=campaign.player_api)
    bandit = campaign.create_character("Bandit", {"physical_reduction": 1, "skills": {"elude": 0}}, npc=True)
    dashboard = laptop(campaign.soulweaver, campaign.dashboard_url)
    player = phone(campaign.player, f"/characters/{maren}/")
    dialog = dashboard.locator("#dialog")
    player_dialog = player.locator("#dialog")
    click_button(dashboard, "Real dice")

    click_button(dashboard, "Sanity event")
    dialog.get_by_role("radio", name="3").check()
    click_button(dialog, "Roll the event")
    type_dice(dashboard, ("Sanity event", "4 7 10"), ("Defense", "5"), ("Damage", "3 8 11"))
    expect(player.locator("#sanity")).to_contain_text("Unravelling")

    click_button(dashboard, "Start a fight")
    click_button(dialog, "Roll Priority")
    type_dice(dashboard, ("Maren: Priority", "2"), ("Bandit: Priority", "12"), ("Sanity's face", "11"))
    expect(player.locator("#sanity")).to_contain_text("now it is 11")

    # The player selects a part in the body diagram and enters their own dice. The server rolls the bandit's.
    click_button(player, "Real dice")
    click_button(player, "Attack")
    player_dialog.get_by_text("Aim at a part").click()
    player_dialog.locator('path[data-part="torso"]').tap()
    expect(player_dialog.get_by_role("radio", name="Torso")).to_be_checked()
    click_button(player_dialog, "Attack")
    type_dice(player, ("Attack", "11 9"), ("Damage", "4 5 6 7"))
    expect(find_latest_entry(player)).to_contain_text("Maren attacks Bandit's torso with Mace and hits.")
    expect(find_latest_entry(player)).to_contain_text(
        "Maren gains 2 Momentum. Bandit takes 4 Injury to the torso. Maren's Mace is"
    )
    expect(find_latest_entry(dashboard)).to_contain_text("Bandit gains Wounded 4 on the torso")
    expect(dashboard.locator(f"#card-{bandit}")).to_contain_text("Trauma 4")

    click_button(player, "Focus")
    expect(dashboard.locator(f"#card-{maren}")).to_contain_text("Focused")
    click_button(player, "End my turn")
    click_button(dashboard.locator(".active-turn"), "Attack")
    dialog.get_by_label("Damage", exact=True).fill("2")
    click_button(dialog, "Attack")
    type_dice(dashboard, ("Attack", "8"), ("Defense", "7"), ("Damage", "3 9"), ("Body part", "8"), ("Focus", "3"))
    expect(find_latest_entry(player)).to_contain_text("Maren loses Focus.")

    # The mace's wear came from a random roll and may be 0, so add a known change.
    campaign.api.post(
        f"characters/{maren}/actions/adjust/", json={"field": "items.mace.injury", "by": 1, "note": "Rust"}
    )
    expect(player.locator("#entries")).to_contain_text("Rust")
    for number, cause in ("Why is it Left arm Injury", "Bandit attacks"), ("Why the Injury of Mace", "Rust"):
        player.get_by_role("button", name=number).click()
        expect(player.locator(".history-steps > li").first).to_contain_text(cause)
        click_button(player_dialog, "Close")

    click_button(player, "Left arm Injury 2")
    player_dialog.get_by_label("Amount").fill("5")
    click_button(player_dialog, "Heal")
    expect(find_latest_entry(player)).to_contain_text("Maren regains 2 Grit.")

    click_button(player, "Luck roll")
    player_dialog.get_by_label("Opponent 1").fill("2")
    expect(player_dialog.get_by_role("radio", name="2d12")).to_be_disabled()
    player_dialog.get_by_role("radio", name="1d12").check()
    expect(player_dialog.locator("output")).to_have_text("That costs 1 of 2 Momentum.")
    click_button(player_dialog, "Roll")
    type_dice(player, ("Maren: Luck", "9"), ("Opposing Luck", "4"))

    player.get_by_role("button", name="Again").click()
    # The first attack was aimed, and this one is not.
    type_dice(player, ("Attack", "10 9"), ("Damage", "4 5 6 7"), ("Body part", "5"))
    expect(find_latest_entry(player)).to_contain_text("Bandit goes down.")
    expect(dashboard.locator("#pending-items")).to_contain_text("Bandit is Unconscious.")

    click_button(dashboard, "End the fight")
    expect(player.get_by_role("button", name="Why Momentum")).to_contain_text("0/3")
    click_button(dashboard.locator("#pending-items"), "Maintain")
    expect(player.locator("#gear")).to_contain_text("maintained today")

    click_button(player, "Craft Camouflage")
    player_dialog.get_by_label("Environment").fill("quarry")
    expect(player_dialog.locator("output")).to_contain_text("DL 7, in 2 minutes")
    click_button(player_dialog, "Roll Tools")
    type_dice(player, ("Craft", "7"))
    expect(player.locator("#gear")).to_contain_text("Concealment 2 against vision (quarry)")

    click_button(dashboard, "Pass time")
    dialog.get_by_label("Days").fill("6")
    dialog.get_by_label("The party is").select_option("Not recovering")
    click_button(dialog, "Pass time")
    expect(player.locator("#sanity")).to_contain_text("due today")
    click_button(player, "Rest to recover")
    click_button(player_dialog, "Rest")
    type_dice(player, ("Sanity Recovery", "7"))
    expect(player.locator("#sanity")).to_contain_text("Shaken")


def test_attack_on_player_character_requires_approval(campaign, laptop, phone):
    maren = campaign.create_character("Maren", MAREN, api=campaign.player_api)
    tobin = campaign.create_character("Tobin", {})
    campaign.create_character("Wyrm", {"body": "unusual", "parts": {"coils": {"faces": "1-12"}}}, npc=True)
    dashboard = laptop(campaign.soulweaver, campaign.dashboard_url)
    player = phone(campaign.player, f"/characters/{maren}/")
    player_dialog = player.locator("#dialog")
    click_button(player, "Attack")
    expect(player_dialog.locator("#aim")).to_contain_text("Coils")
    player_dialog.get_by_label("Target").select_option(tobin)
    expect(player_dialog).to_contain_text("waits for the Soulweaver's yes")
    player_dialog.get_by_role("radio", name="No weapon").check()
    expect(player_dialog.get_by_label("Damage")).to_have_value("1")
    click_button(player_dialog, "Attack")
    expect(dashboard.locator("#pending-items")).to_contain_text(
        "Maren asks to attack Tobin, rolling Martial, for 1 Bashing damage."
    )
    click_button(dashboard, "Allow")
    expect(find_latest_entry(player)).to_contain_text("Maren attacks Tobin")


def test_toast_shows_only_entries_affecting_own_character(campaign, phone):
    maren = campaign.create_character("Maren", MAREN, api=campaign.player_api)
    tobin = campaign.create_character("Tobin", {})
    bandit = campaign.create_character("Bandit", {}, npc=True)
    player = phone(campaign.player, f"/characters/{maren}/")
    campaign.api.post(f"characters/{bandit}/actions/attack/", json={"target": tobin})
    expect(find_latest_entry(player)).to_contain_text("Bandit attacks Tobin")
    assert not player.locator("#toast .entry").count()
    campaign.api.post(f"characters/{bandit}/actions/attack/", json={"target": maren})
    expect(player.locator("#toast .entry")).to_contain_text("Bandit attacks Maren")
    expect(player.locator("#toast .entry")).to_be_in_viewport()


def test_area_effect_damages_only_selected_parts(campaign, laptop):
    giant = campaign.create_character("Giant", {"size": 3, "severe_threshold": 0}, npc=True)
    dashboard = laptop(campaign.soulweaver, campaign.dashboard_url)
    dialog = dashboard.locator("#dialog")
    click_button(dashboard, "Real dice")
    click_button(dashboard, "Area effect")
    dialog.get_by_label("Giant").check()
    dialog.get_by_label("Size inside").fill("1")
    dialog.get_by_label("Left leg").check()
    dialog.get_by_label("Damage dice").fill("2")
    click_button(dialog, "Deal damage")
    type_dice(dashboard, ("Damage", "9 9"))
    assert campaign.get_sheet(giant)["parts"]["left_leg"]["wounded"] == 4


def test_small_creature_can_be_partly_inside_and_hidden_invalid_fields_do_not_block_the_form(campaign, laptop):
    campaign.create_character("Giant", {"size": 3}, npc=True)
    imp = campaign.create_character("Imp", {"severe_threshold": 0}, npc=True)
    dashboard = laptop(campaign.soulweaver, campaign.dashboard_url)
    dialog = dashboard.locator("#dialog")
    click_button(dashboard, "Real dice")
    click_button(dashboard, "Area effect")
    dialog.get_by_label("Giant").check()
    dialog.get_by_label("Size inside").fill("9")
    dialog.get_by_label("Giant").uncheck()
    dialog.get_by_label("Imp").check()
    dialog.get_by_text("Only partly inside").last.click()
    dialog.get_by_label("Head").last.check()
    dialog.get_by_label("Damage dice").fill("1")
    overrides = dialog.get_by_text("unless you change it")
    overrides.click()
    dialog.get_by_label("Reduction").fill("99")
    overrides.click()
    click_button(dialog, "Deal damage")
    expect(dialog.get_by_label("Reduction")).to_be_focused()
    dialog.get_by_label("Reduction").fill("")
    click_button(dialog, "Deal damage")
    type_dice(dashboard, ("Damage", "9"))
    assert campaign.get_sheet(imp)["parts"]["head"]["wounded"] == 2


def test_sheet_with_gear_and_unusual_body_is_created_and_edited(campaign, laptop):
    page = laptop(campaign.soulweaver, f"{campaign.dashboard_url}characters/new/?npc")
    page.get_by_label("Name", exact=True).fill("Naga")
    click_button(page, "Set all Skills to 2")
    for name, kind in ("War bow", "weapon"), ("Barbed arrows", "ammunition"):
        click_button(page, "Add a weapon or other item")
        page.get_by_label("Item name").last.fill(name)
        page.locator("[data-kind]").last.select_option(kind)
    page.get_by_label("Shoots").first.select_option(label="Barbed arrows")
    click_button(page, "Make NPC")
    page.get_by_role("link", name="Naga").click()
    expect(page.locator("#gear")).to_contain_text("shoots Barbed arrows")
    naga = page.url.split("/")[-2]

    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Maximum Grit").fill("9")
    page.get_by_label("Can Repair it").first.uncheck()
    page.get_by_text("Body parts").click()
    click_button(page, "Remove left leg")
    expect(page.get_by_label("Kind of body")).to_have_value("unusual")
    click_button(page, "Remove right leg")
    click_button(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("1 lands on none")
    click_button(page, "Add a part")
    page.get_by_label("Part", exact=True).fill("Long tail")
    page.get_by_label("Faces", exact=True).fill("1-4")
    click_button(page, "Save")
    expect(page.locator("#body")).to_contain_text("Long tail")
    sheet = campaign.get_sheet(naga)
    assert (sheet["grit"]["current"], sheet["skills"]["zeal"], sheet["items"]["war_bow"]["repairable"]) == (9, 2, False)
    assert (sheet["parts"]["long_tail"]["faces"], "left_leg" in sheet["parts"]) == ([1, 2, 3, 4], False)


def test_six_characters_fit_laptop_and_long_names_fit_small_phone(campaign, laptop, phone):
    injured_sheet = {
        "in_conflict": True,
        "resolve_injury": 1,
        "parts": {"head": {"wounded": 1}},
        "ailments": {"trauma": 1},
    }
    for number in range(6):
        campaign.create_character(f"Hero {number}", MAREN | injured_sheet if number == 0 else injured_sheet)
    last_card_box = laptop(campaign.soulweaver, campaign.dashboard_url).locator("#party article").last.bounding_box()
    assert last_card_box["y"] + last_card_box["height"] <= 768

    long_name = "W" * 60
    character_id = campaign.create_character(
        long_name,
        {"items": {long_name: {"kind": "weapon"}}, "parts": {long_name: {"wounded": 1}}, "training_limit": 12},
    )
    for path in campaign.dashboard_url, f"/characters/{character_id}/", f"/characters/{character_id}/edit/":
        page = phone(campaign.soulweaver, path, viewport={"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path


def test_check_all_button_selects_all_realistic_rules(campaign, laptop):
    page = laptop(campaign.soulweaver, "/")
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Campaign name").fill("The Ford")
    page.get_by_label("Rising Legends").check()
    click_button(page, "Choose all nine")
    click_button(page, "Create campaign")
    expect(page.get_by_role("heading", name="The Ford")).to_be_visible()
    assert campaign.api.get(f"campaigns/{page.url.split('/')[-2]}/").json()["realistic_rules"] == list(REALISTIC_RULES)


def test_unarmed_attack_hides_weapon_choice_and_shows_one_line_per_roll(campaign, phone):
    campaign.create_character("Bandit", {}, npc=True)
    player = phone(campaign.player, f"/characters/{campaign.create_character('Tobin', {}, api=campaign.player_api)}/")
    click_button(player, "Attack")
    expect(player.get_by_label("Target")).to_be_visible()
    expect(player.get_by_text("No weapon")).to_be_hidden()
    click_button(player.locator("#dialog"), "Attack")
    expect(find_latest_entry(player)).to_contain_text("Tobin attacks Bandit")
    label, dice = (player.locator(f"#entries {part}").first.bounding_box() for part in (".roll-label", ".dice"))
    assert label["y"] + label["height"] > dice["y"]


def test_b19_character_is_made_on_a_phone_with_steppers_and_live_totals(campaign, phone):
    page = phone(campaign.player, f"{campaign.dashboard_url}characters/new/")
    totals = page.locator(".pool-totals")
    page.get_by_label("Name", exact=True).fill("Wren")
    expect(totals).to_have_text("Grit 6 Energy 6 Resolve 6 12 of 12 increases left, to at most Tier 3.")
    for name in ["Raise Endure"] * 2 + ["Raise Nimble", "Raise Zeal", "Raise Zeal"] + ["Lower Tools"] * 2:
        page.get_by_role("button", name=name).tap()
    page.get_by_role("button", name="Raise Magic").tap()
    expect(totals).to_have_text("Grit 9 Energy 16 Resolve 9 6 of 12 increases left, to at most Tier 3.")
    expect(totals).to_be_in_viewport()
    page.get_by_label("Guile", exact=True).fill("8")
    expect(totals).to_contain_text("1 over the usual 12 increases. A Skill is above Tier 3.")
    for _ in range(2):
        page.get_by_role("button", name="Raise Size").tap()
    click_button(page, "Add a Reduction for one damage type")
    page.get_by_label("Against").fill("Flowing Earth")
    page.get_by_label("Its Reduction").fill("2")
    shown_totals = [int(text) for text in totals.locator("b").all_text_contents()]
    click_button(page, "Make character")
    expect(page.locator(".ratings")).to_contain_text("Flowing Earth Reduction")
    sheet = campaign.get_sheet(page.url.split("/")[-2])
    assert [sheet[pool]["maximum"] for pool in ("grit", "energy", "resolve")] == shown_totals == [17, 16, 16]
    assert (sheet["skills"]["tools"], sheet["reductions"]) == (0, {"flowing_earth": 2})


def test_ability_is_written_and_used_and_ailment_is_rolled_off_at_end_of_turn(campaign, laptop, phone):
    campaign.api.patch(f"campaigns/{campaign.id}/", json={"ailment_rules": True})
    maren = campaign.create_character("Maren", {"ailments": {"blind": 1}}, api=campaign.player_api)
    player = phone(campaign.player, f"/characters/{maren}/edit/")
    click_button(player, "Add an ability")
    player.get_by_label("Ability", exact=True).fill("Ward")
    player.get_by_label("Cost").fill("2")
    player.get_by_label("Lasts").select_option("turns")
    click_button(player, "Save")
    expect(player.locator("#body")).to_contain_text("Each turn ends with Nature at DL 7.")

    campaign.api.post(f"campaigns/{campaign.id}/actions/roll-turn-order/", json={})
    expect(player.get_by_role("button", name="End my turn")).to_be_visible()
    click_button(player, "Use Ward")
    expect(player.locator("#abilities")).to_contain_text("Active for 1 turn")
    expect(player.get_by_role("button", name="Why Energy")).to_contain_text("4/6")
    click_button(player, "Real dice")
    click_button(player, "End my turn")
    type_dice(player, ("Maren: Blind", "7"))
    expect(find_latest_entry(player)).to_have_text(re.compile("Maren is rid of Blind.*Maren's Ward ends."))

    dashboard = laptop(campaign.soulweaver, campaign.dashboard_url)
    click_button(dashboard, "Party roll")
    click_button(dashboard.locator("#dialog"), "Roll")
    expect(find_latest_entry(player)).to_contain_text("Everyone rolls Observe. Maren gets")


def test_burst_entry_lists_each_target_on_its_own_line(campaign, laptop):
    targets = [campaign.create_character(f"Bandit {number}", {}, npc=True) for number in range(8)]
    params = {"targets": targets, "dice": 4, "faces": {"damage": [12] * 32}}
    campaign.api.post(f"campaigns/{campaign.id}/actions/area-effect/", json=params)
    lines = find_latest_entry(laptop(campaign.soulweaver, campaign.dashboard_url)).inner_text().splitlines()
    assert [line.partition(" is dealt")[0] for line in lines] == [f"Bandit {number}" for number in range(8)]
    assert all(line.endswith("That brings Trauma 1.") for line in lines)
