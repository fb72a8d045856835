import re
from html import unescape

import pytest

from play.actions import get_actions
from tests.support.factories import CampaignFixture

HTMX_HEADERS = {"HX-Request": "true"}


def post_htmx(user, path, data=None, **headers):
    return user.client.post(path, data or {}, headers=HTMX_HEADERS | headers)


def parse_hidden_fields(response):
    matches = re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', response.text)
    return {name: unescape(value) for name, value in matches}


def test_action_response_contains_escaped_entry_and_revision(exalted, azure):
    form_data = {"virtue": "valor", "faces.virtue": "8, 7 4 2", "note": "<b>thugs</b>"}
    response = post_htmx(exalted.ana, f"/characters/{azure}/actions/virtue-roll/", form_data)
    assert re.findall(r'class="die ?(\w*)">(\d+)', response.text) == [("hit", "8"), ("hit", "7"), ("", "4"), ("", "2")]
    assert "&lt;b&gt;thugs" in response.text
    assert response["Brink-Revision"] == str(exalted.campaign.revision)


def test_repeated_idempotency_key_rolls_once(exalted, azure):
    path = f"/characters/{azure}/actions/roll/"
    headers = {"Idempotency-Key": "tap"}
    first, second = (post_htmx(exalted.ana, path, {"dice": 9}, **headers) for _ in range(2))
    assert first.text == second.text
    assert exalted.campaign.head == 2


@pytest.mark.parametrize(
    ("action", "form_data", "status", "expected_message"),
    [
        ("roll", {"dice": "seven"}, 400, "Dice must be a whole number."),
        ("roll", {"dice": "10000"}, 400, "Dice must be at most 200."),
        ("roll", {"dice": "2", "faces.roll": "0 4"}, 400, "A d10 has no face 0"),
        ("roll", {"dice": "2", "faces.roll": "a b"}, 400, "as a number"),
        ("limit-break", {}, 403, "Only the Storyteller"),
        ("fly", {}, 404, "no such action"),
        ("give-in", {}, 409, "No Virtue compels"),
    ],
)
def test_rejected_action_returns_status_and_message(exalted, azure, action, form_data, status, expected_message):
    response = post_htmx(exalted.ana, f"/characters/{azure}/actions/{action}/", form_data)
    assert (response.status_code, exalted.campaign.head) == (status, 1)
    assert expected_message in response.text


def test_blind_roll_hides_dice_from_player(exalted, azure):
    response = post_htmx(exalted.ana, f"/characters/{azure}/actions/roll/", {"dice": 5, "audience": "blind"})
    assert "only the Storyteller sees it" in response.text
    assert 'class="die' not in response.text
    assert 'id="entry-2"' not in exalted.ana.client.get(f"/characters/{azure}/").text
    assert 'id="entry-2"' in exalted.gwen.client.get(f"/characters/{azure}/").text


def test_real_dice_are_prompted_per_roll_and_server_rolls_are_reused(legends, monkeypatch):
    hero = legends.create_character("Kestrel")
    bandit = legends.create_character("Bandit", npc=True)
    path = f"/characters/{hero}/actions/attack/"
    form_data = {"target": bandit, "skill": "martial", "damage": 2, "real_dice": "true"}
    faces = iter([0, *[11] * 9])  # The server's first die is a 1, and a re-roll would be a 12.
    monkeypatch.setattr("secrets.randbelow", lambda sides: next(faces))

    prompt = post_htmx(legends.ana, path, form_data)
    assert "Roll 1d12" in prompt.text
    prompt = post_htmx(legends.ana, path, parse_hidden_fields(prompt) | {"faces.attack": "9", "real_dice": "true"})
    assert "Roll 2d12" in prompt.text
    post_htmx(legends.ana, path, parse_hidden_fields(prompt) | {"faces.damage": "1 2", "real_dice": "true"})

    rolls = [(roll.name, roll.faces, roll.typed) for roll in legends.get_log_payloads()[-1].rolls]
    assert rolls == [("attack", [9], True), ("defense", [1], False), ("damage", [1, 2], True)]


def test_create_character_redirects_to_character_page(exalted):
    form_data = {"name": "Azure Sky", "sheet.virtues.valor": 4, "then": "character"}
    response = post_htmx(exalted.ana, f"/campaigns/{exalted.id}/actions/create-character/", form_data)
    assert "<h1>Azure Sky</h1>" in exalted.ana.client.get(response["HX-Redirect"]).text


@pytest.mark.parametrize("system", ["exalted", "rising_legends"])
def test_every_action_has_a_form(db, system):
    game = CampaignFixture(system)
    base_urls = {"campaign": f"/campaigns/{game.id}", "character": f"/characters/{game.create_character('Hero')}"}
    for name, action in get_actions(game.campaign.game).items():
        assert game.gwen.client.get(f"{base_urls[action.scope]}/actions/{name}/").status_code == 200, name


def test_npc_action_form_returns_403_for_player(exalted):
    npc = exalted.create_character("Thug", npc=True)
    assert exalted.ana.client.get(f"/characters/{npc}/actions/roll/").status_code == 403


def test_roll_the_rest_generates_remaining_faces_of_repeated_roll(exalted, azure):
    exalted.create_character("Thug", npc=True)
    path = f"/campaigns/{exalted.id}/actions/roll-turn-order/"
    prompt = post_htmx(exalted.gwen, path, {"faces.initiative": "7", "real_dice": "true"})
    assert "Thug: Initiative" in prompt.text
    post_htmx(exalted.gwen, path, {"faces.initiative": "7", "real_dice": "true", "roll_the_rest": "true"})
    assert [roll.typed for roll in exalted.get_log_payloads()[-1].rolls] == [True, False]


def test_player_ending_round_enters_only_own_initiative(exalted, azure):
    exalted.create_character("Thug", npc=True)
    exalted.run_action("roll-turn-order", faces={"initiative": [1, 9]})
    exalted.run_action("next-turn")
    path = f"/campaigns/{exalted.id}/actions/next-turn/"
    assert exalted.ana.api_client.post(f"/api/v1{path}", {"faces": {"initiative": [9, 1]}}).status_code == 403
    assert "Azure Sky: Initiative" in post_htmx(exalted.ana, path, {"real_dice": "true"}).text
    assert post_htmx(exalted.ana, path, {"faces.initiative": "7", "real_dice": "true"}).status_code == 200
    assert [roll.typed for roll in exalted.get_log_payloads()[-1].rolls] == [False, True]
