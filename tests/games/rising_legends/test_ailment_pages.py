"""The `ailment_rules` option, and what each member sees of Ailments, abilities and party rolls."""

import pytest

from tests.support.factories import CampaignFixture

pytestmark = pytest.mark.django_db

TICKED_CHECKBOX = 'name="ailment_rules" value="true" checked'


@pytest.fixture
def game():
    return CampaignFixture("rising_legends", ailment_rules=True)


def test_option_is_ticked_on_new_campaign_form_and_off_over_rest(game):
    gwen = game.gwen
    assert TICKED_CHECKBOX in gwen.client.get("/new-campaign/").text
    campaign = gwen.api_client.post("/api/v1/campaigns/", {"name": "Ford", "system": "rising_legends"}).json()
    assert campaign["ailment_rules"] is False
    assert TICKED_CHECKBOX not in gwen.client.get(f"/campaigns/{campaign['id']}/settings/").text
    assert "are <strong>off</strong>" in gwen.client.get(f"/campaigns/{campaign['id']}/rules/").text


@pytest.mark.parametrize("system", ["exalted", "rising_legends"])
def test_new_campaign_form_accepts_ticked_option_for_any_game(game, system):
    response = game.gwen.client.post("/new-campaign/", {"name": "Ford", "system": system, "ailment_rules": "true"})
    campaign = game.gwen.api_client.get(f"/api/v1{response.url}").json()
    assert campaign.get("ailment_rules", False) == (system == "rising_legends")


def test_b16_effects_are_shown_as_reminders_only_with_the_option(game):
    ana = game.create_character("Ana", ailments={"dazzled": 5})
    paths = f"/characters/{ana}/", f"/campaigns/{game.id}/"
    assert all("2 off Manifest rolls" in game.gwen.client.get(path).text for path in paths)
    assert "Endure at DL 11" in game.ana.client.get(paths[0]).text
    game.gwen.api_client.patch(f"/api/v1/campaigns/{game.id}/", {"ailment_rules": False})
    assert not any("Manifest" in game.gwen.client.get(path).text for path in paths)


@pytest.mark.parametrize("hidden", [False, True])
def test_end_of_npc_turn_does_not_reveal_its_ailments_or_abilities(game, hidden):
    npcs = [
        game.create_character(
            name, npc=True, hidden=hidden, ailments={"trauma": 9}, abilities={"mirage": {"duration": "turns"}}
        )
        for name in ("Troll", "Ogre")
    ]
    game.run_action("set-turn-order", characters=npcs)
    game.run_action("use-ability", npcs[1], ability="mirage")
    entry = game.run_action("next-turn")
    assert "Troll's Trauma stays at 9." in entry.sentences
    assert "Ogre's Mirage ends." in entry.sentences
    for path in f"/api/v1/campaigns/{game.id}/log/", f"/campaigns/{game.id}/log/{entry.number}/details/":
        text = game.ana.client.get(path).text.lower()
        assert ("trauma" in text, "mirage" in text, hidden and "troll" in text) == (False, False, False)
    assert game.get_viewer(game.ana).get_entry_or_404(entry.number).sentences


def test_undoing_addition_of_active_ability_also_ends_it(game):
    ana = game.create_character("Ana")
    patch = {"abilities": {"ward": {"duration": "scene"}}}
    edit = game.run_action("edit-character", ana, version=game.get_character(ana).version, sheet=patch)
    game.run_action("use-ability", ana, ability="ward")
    game.run_action("undo", entry=edit.number)
    assert game.get_sheet(ana).active_abilities == {}
    assert game.ana.client.get(f"/characters/{ana}/").status_code == 200


def test_party_roll_omits_npc_results_for_players(game):
    characters = [game.create_character("Ana"), game.create_character("Lurker", npc=True, hidden=True)]
    entry = game.run_action("party-skill-roll", skill="elude", characters=characters, faces={"skill": [3, 9]})
    assert entry.text == "Everyone rolls Elude. Lurker gets 9. Ana gets 3."
    visible_entry = game.get_viewer(game.ben).get_entry_or_404(entry.number)
    assert (visible_entry.text, len(visible_entry.body.rolls)) == ("Everyone rolls Elude. Ana gets 3.", 1)


def test_ability_of_hidden_npc_is_not_named_to_players(game):
    lurker = game.create_character("Lurker", npc=True, hidden=True, abilities={"mirage": {"cost": 1}})
    entry = game.run_action("use-ability", lurker, ability="mirage", audience="table")
    assert game.get_viewer(game.ana).get_entry_or_404(entry.number).text == "Someone uses an ability."
