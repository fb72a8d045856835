import re

import pytest

from play.demo import get_or_create_demo
from rules.rising_legends.game import RisingLegends
from rules.rising_legends.options import REALISTIC_RULES
from tests.support.factories import CampaignFixture

pytestmark = pytest.mark.django_db

POPULATED_SHEET = {
    "grit": {"maximum": 10, "current": 4},
    "resolve": {"maximum": 10},
    "resolve_injury": 6,
    "in_conflict": True,
    "size": 2,
    "ailments": {"unconscious": 1},
    "parts": {"left_arm": {"injury": 2, "wounded": 1}, "tail": {}},
    "items": {
        "mace": {"kind": "weapon", "damage": 5, "damage_type": "chopping", "injury": 1, "maintained_on": -8},
        "bow": {"kind": "weapon", "skill": "nimble", "ammunition": "arrows"},
        "arrows": {"kind": "ammunition"},
        "axe": {"kind": "weapon", "injury": 10},
    },
}
OPTIONAL_RULE_PATTERN = "Momentum|Sanity|Camouflage|[Mm]aintain|Burst|no part|Resolve Pool Injury"


def create_campaign(*rules):
    return CampaignFixture("rising_legends", realistic_rules=list(rules))


def get_html(user, path, **query):
    response = user.client.get(path, query)
    assert response.status_code == 200, path
    return response.text


def get_all_pages(game, user, character):
    """Return the HTML by path of the main pages and of every action form that they link to."""
    campaign_url = f"/campaigns/{game.id}/"
    paths = [
        campaign_url,
        f"{campaign_url}characters/new/",
        f"/characters/{character}/",
        f"/characters/{character}/edit/",
    ]
    pages = {path: get_html(user, path) for path in paths}
    forms = {path for html in pages.values() for path in re.findall(r'hx-get="([^"]*/actions/[^"]*)"', html)}
    return pages | {path: user.client.get(path.replace("&amp;", "&")).text for path in forms}


def test_every_action_is_linked_from_a_page():
    game = CampaignFixture("rising_legends", realistic_rules=list(REALISTIC_RULES), ailment_rules=True)
    ana = game.create_character(
        "Ana", abilities={"cause_insanity": {}, "ward": {"duration": "scene"}}, **POPULATED_SHEET
    )
    game.run_action("use-ability", ana, ability="ward")
    game.run_action("add-ailment", ana, ailment="slow")
    ben = game.create_character(
        "Ben", actor=game.ben, focused=True, items={"darts": {"kind": "ammunition", "loosed": [0]}}
    )
    game.run_action("wake", ana)
    game.run_action("attack", ana, actor=game.ana, target=ben)
    game.run_action("attack", ana, target=game.create_character("Bandit", npc=True))
    game.run_action("adjust", ana, field="ailments.unconscious", by=1)
    game.run_action("take-control", ben)
    game.run_action("form-group", characters=[game.create_character(f"Wolf {index}", npc=True) for index in (1, 2)])
    page_sets = [
        get_all_pages(game, *user_and_character)
        for user_and_character in [(game.gwen, ana), (game.gwen, ben), (game.ana, ana)]
    ]
    linked_actions = set(
        re.findall(r"/actions/([a-z-]+)/", "".join(html for pages in page_sets for html in pages.values()))
    )
    game_actions = {
        name for name, action in RisingLegends.actions.items() if "rising_legends" in action.rule.__module__
    }
    assert game_actions - linked_actions == set()


@pytest.mark.parametrize("rules", [[], list(REALISTIC_RULES)])
def test_every_action_form_renders_without_query_parameters(rules):
    game = create_campaign(*rules)
    ana = game.create_character("Ana", **POPULATED_SHEET)
    for name, action in RisingLegends.actions.items():
        base_url = f"/characters/{ana}" if action.scope == "character" else f"/campaigns/{game.id}"
        assert 'id="dialog-title"' in get_html(game.gwen, f"{base_url}/actions/{name}/")


def test_disabled_rules_render_no_controls():
    game = create_campaign()
    ana = game.create_character("Ana", **POPULATED_SHEET)
    game.create_character("Bandit", npc=True)
    for path, html in get_all_pages(game, game.gwen, ana).items():
        controls = re.findall(r"<(?:button|label|option|legend|h2)\b.*?</", html, flags=re.DOTALL)
        assert not [control for control in controls if re.search(OPTIONAL_RULE_PATTERN, control)], path


def test_rules_page_shows_enabled_rules_to_players():
    game = create_campaign("momentum")
    html = get_html(game.ana, f"/campaigns/{game.id}/rules/")
    assert re.findall(r">On</span>\s*<span><strong>([^<]*)", html) == ["Momentum"]
    assert html.count(">Off</span>") == 8


def test_rule_checkboxes_are_disabled_after_first_roll():
    game = create_campaign("momentum")
    settings_url = f"/campaigns/{game.id}/settings/"
    assert 'value="momentum" checked>' in get_html(game.gwen, settings_url)
    game.run_action("skill-roll", game.create_character("Ana"), skill="poise")
    assert 'value="momentum" checked disabled>' in get_html(game.gwen, settings_url)


@pytest.mark.parametrize("form", ["attack", "heal"])
def test_player_form_lists_npc_parts_without_their_injuries(form):
    game = create_campaign(*REALISTIC_RULES)
    ana = game.create_character("Ana")
    hidden_npc = game.create_character("Lurker", npc=True, hidden=True, parts={"stinger": {}})
    injured_npc = game.create_character("Troll", npc=True, **POPULATED_SHEET)
    uninjured_npc = game.create_character("Ogre", npc=True, parts={"tail": {}})

    def get_form_html(user, target):
        return get_html(user, f"/characters/{ana}/actions/{form}/", target=target).replace(" selected", "")

    assert 'value="tail"' in get_form_html(game.ana, injured_npc)
    assert get_form_html(game.ana, injured_npc) == get_form_html(game.ana, uninjured_npc)
    assert "Injury 2, Wounded 1" in get_form_html(game.gwen, injured_npc)
    assert not re.search("Lurker|stinger", get_form_html(game.ana, hidden_npc))


def test_attack_form_defaults_to_first_weapon_then_to_last_attack():
    game = create_campaign()
    ana = game.create_character("Ana", **POPULATED_SHEET)
    game.create_character("Bandit", npc=True)
    boss = game.create_character("Boss", npc=True)
    form_url = f"/characters/{ana}/actions/attack/"
    for expected in 'value="mace" checked', 'name="damage" value="5"', 'value="Chopping" list', 'value="axe" disabled':
        assert expected in get_html(game.ana, form_url)
    game.run_action("attack", ana, target=boss, item="bow")
    for expected in 'value="bow" checked', 'value="nimble" selected', f'value="{boss}" selected', "9 left":
        assert expected in get_html(game.ana, form_url)


def test_attack_form_default_skips_unconscious_target():
    game = create_campaign()
    ana = game.create_character("Ana")
    bandit = game.create_character("Bandit", npc=True)
    boss = game.create_character("Boss", npc=True)
    game.run_action("attack", ana, target=bandit, damage=0)
    game.run_action("adjust", bandit, field="ailments.unconscious", by=1)
    assert f'value="{boss}" selected' in get_html(game.ana, f"/characters/{ana}/actions/attack/")


def test_pending_proposal_shows_current_name_of_renamed_target():
    game = create_campaign()
    ben = game.create_character("Ben", actor=game.ben)
    campaign_url = f"/campaigns/{game.id}/"
    game.run_action("attack", game.create_character("Ana"), actor=game.ana, target=ben)
    assert "Ana asks to attack Ben." in get_html(game.gwen, campaign_url)
    version = game.ben.api_client.get(f"/api/v1/characters/{ben}/").json()["version"]
    game.ben.api_client.patch(f"/api/v1/characters/{ben}/", {"version": version, "name": "Benedict"})
    assert "Ana asks to attack Benedict." in get_html(game.gwen, campaign_url)


def test_pending_proposal_shows_submitted_skill_and_damage_type():
    game = create_campaign()
    ben = game.create_character("Ben", actor=game.ben)
    game.run_action(
        "attack", game.create_character("Ana"), actor=game.ana, target=ben, skill="nimble", damage_type="fire"
    )
    assert re.search("attack Ben, rolling Nimble, for +Fire damage", get_html(game.gwen, f"/campaigns/{game.id}/"))


def test_proposal_is_listed_before_other_pending_items():
    game = create_campaign("maintenance")
    ana = game.create_character("Ana", items={"axe": {"kind": "weapon", "injury": 10, "maintained_on": -7}})
    game.run_action("attack", game.create_character("Ben", actor=game.ben), actor=game.ben, target=ana)
    assert re.findall(r'id="pending-item-\w+-(\w+)', get_html(game.gwen, f"/campaigns/{game.id}/")) == [
        "proposal",
        "broken",
    ]


def test_launcher_without_ammunition_is_disabled_and_gathering_is_offered_after_conflict():
    game = create_campaign()
    items = {"bow": {"kind": "weapon", "ammunition": "arrows"}, "arrows": {"kind": "ammunition", "quantity": 2}}
    ana = game.create_character("Ana", items=items | {"knife": {"kind": "weapon"}})
    bandit = game.create_character("Bandit", npc=True)
    character_url = f"/characters/{ana}/"
    game.run_action("attack", ana, target=bandit, item="bow")
    assert "Bow at Bandit, 1 left" in get_html(game.ana, character_url)
    game.run_action("repeat-attack", ana)
    assert "repeat-attack" not in get_html(game.ana, character_url) + get_html(game.gwen, f"/campaigns/{game.id}/")
    item_states = re.findall(
        r'name="item" value="(\w*)" (checked|disabled)', get_html(game.ana, f"{character_url}actions/attack/")
    )
    assert item_states == [("bow", "disabled"), ("knife", "checked")]
    assert "Gather ammunition" not in get_html(game.ana, character_url)
    game.run_action("end-conflict")
    assert "Gather ammunition" in get_html(game.ana, character_url)


def test_area_effect_roll_labels_name_their_targets():
    game = create_campaign("area_effect_damage")
    ana = game.create_character("Ana", severe_threshold=0)
    hidden_npc = game.create_character("Lurker", npc=True, hidden=True, severe_threshold=0)
    game.run_action("area-effect", targets=[ana, hidden_npc], dice=1, faces={"damage": [9, 9]})
    campaign_url = f"/campaigns/{game.id}/"
    labels = re.findall(r'"roll-label">([\w ]+\w)', get_html(game.gwen, campaign_url))
    assert labels == ["Damage for Ana", "Body part for Ana", "Damage for Lurker", "Body part for Lurker"]
    assert "Lurker" not in get_html(game.ana, campaign_url)


def test_turn_order_form_preselects_only_visible_characters():
    game = create_campaign()
    ana = game.create_character("Ana")
    hidden_npc = game.create_character("Lurker", npc=True, hidden=True)
    html = get_html(game.gwen, f"/campaigns/{game.id}/actions/roll-turn-order/")
    assert re.findall(r'characters\[\]" value="(\w+)"( checked)?', html) == [(ana, " checked"), (hidden_npc, "")]


def test_dashboard_offers_end_conflict_to_game_master_without_turn_order():
    game = create_campaign()
    ana = game.create_character("Ana")
    campaign_url = f"/campaigns/{game.id}/"
    assert "End the fight" not in get_html(game.gwen, campaign_url)
    game.run_action("attack", game.create_character("Bandit", npc=True), target=ana)
    assert (
        "End the fight" in get_html(game.gwen, campaign_url),
        "End the fight" in get_html(game.ana, campaign_url),
    ) == (True, False)


def test_insane_character_page_has_no_actions_for_player():
    game = create_campaign("sanity")
    ana = game.create_character("Ana", resolve_injury=6)
    html = get_html(game.ana, f"/characters/{ana}/")
    assert "Ana is insane" in html
    assert f"/characters/{ana}/actions/" not in html
    assert "/edit/" not in html
    assert "/actions/attack/" in get_html(game.gwen, f"/characters/{ana}/")


def test_dead_character_page_has_no_actions_for_player():
    game = create_campaign()
    ana = game.create_character("Ana")
    game.run_action("set-status", ana, status="dead")
    assert f"/characters/{ana}/actions/" not in get_html(game.ana, f"/characters/{ana}/")


def test_only_game_master_can_attack_with_unconscious_character():
    game = create_campaign()
    ana = game.create_character("Ana", **POPULATED_SHEET)
    bandit = game.create_character("Bandit", npc=True)
    path = f"/api/v1/characters/{ana}/actions/attack/"
    assert (
        game.ana.api_client.post(path, {"target": bandit}).json()["detail"] == "Ana is Unconscious, and can't attack."
    )
    assert game.gwen.api_client.post(path, {"target": bandit}).status_code == 201


def test_launcher_without_ammunition_has_no_attack_button():
    game = create_campaign()
    ana = game.create_character("Ana", **POPULATED_SHEET)
    assert "Attack with Bow" in get_html(game.gwen, f"/characters/{ana}/")
    game.run_action("adjust", ana, field="items.arrows.quantity", by=-10)
    assert "Attack with Bow" not in get_html(game.gwen, f"/characters/{ana}/")


def test_sheet_shows_due_day_of_next_recovery_roll():
    game = create_campaign("sanity", "sanity_recovery")
    ana = game.create_character("Ana", **POPULATED_SHEET)
    assert "due on day 6 (it is day 0), after eight Recoveries: Poise at DL 9" in get_html(
        game.ana, f"/characters/{ana}/"
    )
    game.run_action("advance-time", days=6)
    assert "due today" in get_html(game.ana, f"/characters/{ana}/")


def test_names_are_html_escaped():
    game = create_campaign(*REALISTIC_RULES)
    markup = '"><script>'
    ana = game.create_character(
        markup, items={markup: {"kind": "weapon", "injury": 10}}, abilities={markup: {"text": markup}}
    )
    assert not [path for path, html in get_all_pages(game, game.gwen, ana).items() if "<script>" in html]


def test_demo_campaign_is_in_round_2_with_all_rules_enabled():
    campaign = get_or_create_demo()["Game master"].memberships.get(campaign__system="rising_legends").campaign
    assert (campaign.state.round, campaign.options.realistic_rules) == (2, list(REALISTIC_RULES))


def test_raising_skills_does_not_conflict_with_energy_spent_during_the_edit():
    game = create_campaign()
    ana = game.create_character("Ana")
    version = game.get_character(ana).version
    game.run_action("spend", ana, pool="energy", amount=2)
    game.ana.api_client.patch(f"/api/v1/characters/{ana}/", {"version": version, "sheet": {"skills": {"zeal": 2}}})
    energy = game.get_sheet(ana).energy
    assert (energy.current, energy.maximum) == (6, 8)
