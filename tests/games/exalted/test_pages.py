import html
import re
from fractions import Fraction

import pytest

from games.exalted import demo as demo
from games.exalted.presenters import format_percent
from play.demo import DemoBuilder
from rules.exalted.game import Exalted
from tests.support.factories import AZURE_SKY


def get_page_text(user, path):
    response = user.client.get(path)
    assert response.status_code == 200
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def trigger_compulsion(campaign, character, **params):
    campaign.run_action("virtue-roll", character, virtue="valor", faces={"virtue": [8, 7, 4, 2]}, **params)


def test_override_button_shows_cost_and_odds(exalted, azure):
    trigger_compulsion(exalted, azure)
    assert "Override 1 Willpower, 41% to gain Limit" in get_page_text(exalted.ana, f"/characters/{azure}/")
    exalted.run_action("set-provocation", azure, provocation=2)
    assert "Willpower 6 − Provocation 2 4 dice difficulty 3" in get_page_text(exalted.ana, f"/characters/{azure}/")
    assert "Override 1 Willpower, 67% to gain Limit" in get_page_text(exalted.ana, f"/characters/{azure}/")


def test_non_owners_see_the_sheet_without_action_buttons(exalted, azure):
    trigger_compulsion(exalted, azure)
    assert "Give in" in get_page_text(exalted.ana, f"/characters/{azure}/")
    for user in (exalted.ben, exalted.sam):
        text = get_page_text(user, f"/characters/{azure}/")
        assert "Valor compels Azure Sky" in text
        assert "Give in" not in text
        assert "Roll this pool" not in text


def test_the_demo_shows_every_state(exalted):
    demo.populate_campaign(DemoBuilder(exalted.get_member(exalted.gwen), exalted.get_member(exalted.ana)))
    dashboard = get_page_text(exalted.gwen, f"/campaigns/{exalted.id}/")
    for row in ("Valor compels Azure Sky.", "Seventh Ember is on the brink.", "Heron botched", "Delta claims 2 points"):
        assert row in dashboard
    assert "It won't bench the player" in dashboard


def test_every_action_has_a_form(exalted, azure):
    for name, action in Exalted.actions.items():
        path_prefix = f"characters/{azure}" if action.scope == "character" else f"campaigns/{exalted.id}"
        assert "Cancel" in get_page_text(exalted.gwen, f"/{path_prefix}/actions/{name}/"), name


def test_private_answer_to_a_roll_request_is_hidden_from_other_players(exalted, azure):
    exalted.run_action("ask-circle", dice=2, difficulty=3)
    exalted.run_action("answer-call", azure, actor=exalted.ana, audience="private", faces={"roll": [10, 10]})
    dashboard_url = f"/campaigns/{exalted.id}/"
    assert "Azure Sky Success 4 vs 3 10 10" in get_page_text(exalted.gwen, dashboard_url)
    assert "Azure Sky Rolled in private" in get_page_text(exalted.ben, dashboard_url)
    assert "10 10" not in get_page_text(exalted.ben, dashboard_url)


def test_end_scene_form_lists_expiring_and_persisting_states(exalted):
    azure = exalted.create_character("Azure Sky", **AZURE_SKY, scene_penalty=True, limit=10)
    exalted.run_action("ask-virtue-roll", azure, virtue="valor")
    text = get_page_text(exalted.gwen, f"/campaigns/{exalted.id}/actions/end-scene/")
    assert "Valor roll that you asked for lapses. The botch's 2-dice penalty ends. The brink carries over" in text


def test_end_story_form_defaults_do_not_exceed_the_allowance(exalted, azure):
    for points in (1, 2, 2):
        exalted.run_action("claim-reduction", azure, deed="Mercy.", points=points)
    form = exalted.gwen.client.get(f"/campaigns/{exalted.id}/actions/end-story/").text
    assert re.findall(r'\.points" value="(\d)" checked', form) == ["1", "1", "0"]


def test_character_page_renders_with_an_invalid_saved_roll(exalted):
    azure = exalted.create_character("Azure Sky", saved_rolls={"old": {"name": "Old <b>axe", "text": "dex+axes"}})
    assert "Old <b>axe" in get_page_text(exalted.ana, f"/characters/{azure}/")


def test_roll_preview_shows_terms_and_odds(exalted):
    azure = exalted.create_character("Azure Sky", limit=10)
    text = get_page_text(exalted.ana, f"/characters/{azure}/questions/roll-odds/?text=ex7%2B2+vs+3")
    assert text.startswith("Dice 7 − On the brink 2 + Added 2 successes 5 dice difficulty 3 92% success 8% failure 0%")


@pytest.mark.parametrize(
    ("chance", "expected"),
    [(0, "0%"), (0.004, "<1%"), (Fraction(40_824, 100_000), "41%"), (0.996, ">99%"), (1, "100%")],
)
def test_format_percent_never_rounds_to_0_or_100(chance, expected):
    assert format_percent(chance) == expected


def test_roll_preview_lists_an_ability_rated_0(exalted, azure):
    text = get_page_text(exalted.ana, f"/characters/{azure}/questions/roll-odds/?text=cha%2Bsail")
    assert text.startswith("Charisma 1 + Sail 0 1 die")


def test_end_story_form_lists_claims_of_away_characters(exalted, azure):
    exalted.run_action("claim-reduction", azure, deed="Mercy.")
    exalted.run_action("set-status", azure, status="away")
    assert "Azure Sky Mercy. asks 1" in get_page_text(exalted.gwen, f"/campaigns/{exalted.id}/actions/end-story/")


def test_compulsion_is_listed_before_a_claim(exalted, azure):
    exalted.run_action("claim-reduction", azure, deed="Mercy.")
    trigger_compulsion(exalted, azure)
    dashboard = exalted.gwen.client.get(f"/campaigns/{exalted.id}/").text
    assert re.findall(r'id="pending-item-\w+-(\w+)-', dashboard) == ["compulsion", "claim"]


def test_balanced_virtues_are_serene_at_any_willpower(exalted):
    for willpower in range(11):
        text = get_page_text(exalted.ana, f"/campaigns/{exalted.id}/questions/limit-curve/?willpower={willpower}")
        assert text.startswith("Serene by nature.")


def test_only_the_storyteller_can_create_a_character_with_limit_switched_on(exalted):
    path = f"/api/v1/campaigns/{exalted.id}/characters/"
    lunar = {"name": "Red Moon", "sheet": {"exalt_type": "lunar", "limit_switched_on": True}}
    assert exalted.ana.api_client.post(path, lunar).status_code == 403
    form_data = {"name": "Red Moon", "sheet.limit_switched_on": "true"}
    assert exalted.ana.client.post(f"/campaigns/{exalted.id}/actions/create-character/", form_data).status_code == 403
    assert exalted.gwen.api_client.post(path, lunar).json()["sheet"]["limit_switched_on"]
