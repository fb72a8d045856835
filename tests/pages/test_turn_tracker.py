"""The turn tracker, including characters who are incapacitated during a fight."""

import pytest

from tests.support.factories import CampaignFixture

pytestmark = pytest.mark.django_db

# For each game, the field and the adjustment that incapacitate a character.
INCAPACITATING_ADJUSTMENTS = {"exalted": ("health.bashing", 7), "rising_legends": ("ailments.unconscious", 1)}


class Fight:
    def __init__(self, system):
        self.game = CampaignFixture(system)
        self.field, self.amount = INCAPACITATING_ADJUSTMENTS[system]
        self.hero, self.thug, self.brute = (
            self.game.create_character(name, npc=name != "Hero") for name in ("Hero", "Thug", "Brute")
        )
        self.game.run_action("set-turn-order", characters=[self.hero, self.thug, self.brute])

    def incapacitate(self, character):
        self.game.run_action("adjust", character, field=self.field, by=self.amount)

    def revive(self, character):
        self.game.run_action("adjust", character, field=self.field, by=-1)

    def get_turn_order(self):
        return [character.name for character, _ in self.game.get_viewer(self.game.gwen).turn_order]

    def advance_turn(self, **params):
        return self.game.gwen.api_client.post(f"/api/v1/campaigns/{self.game.id}/actions/next-turn/", params)


@pytest.fixture(params=INCAPACITATING_ADJUSTMENTS)
def fight(request):
    return Fight(request.param)


def test_next_turn_skips_incapacitated_characters_until_they_recover(fight):
    fight.incapacitate(fight.thug)
    assert fight.advance_turn().json()["text"] == "It is Brute's turn."
    fight.revive(fight.thug)
    fight.incapacitate(fight.hero)
    assert fight.advance_turn().json()["text"] == "Round 2 begins. It is Thug's turn."


def test_next_turn_returns_409_when_all_are_incapacitated(fight):
    for fighter in (fight.hero, fight.thug, fight.brute):
        fight.incapacitate(fighter)
    assert fight.advance_turn().status_code == 409


def test_tracker_strikes_out_incapacitated_characters_only_if_sheet_is_readable(fight):
    fight.incapacitate(fight.hero)
    fight.incapacitate(fight.thug)
    game = fight.game
    strikethrough_counts = [
        user.client.get(f"/campaigns/{game.id}/").text.count("<s title=") for user in (game.gwen, game.ben)
    ]
    assert strikethrough_counts == [2, 1]


def test_character_who_dies_on_own_turn_is_listed_until_next_turn(fight):
    game = fight.game
    game.run_action("set-status", fight.hero, status="dead")
    assert (
        'aria-current="step"><s title="Hero">Hero</s> <small>dead'
        in game.gwen.client.get(f"/campaigns/{game.id}/").text
    )
    assert fight.hero not in game.gwen.client.get(f"/campaigns/{game.id}/actions/set-turn-order/").text
    fight.advance_turn()
    assert 'title="Hero">Hero</s>' not in game.gwen.client.get(f"/campaigns/{game.id}/").text


def test_entry_details_show_names_for_character_and_member_numbers(fight):
    game = fight.game
    game.run_action("set-turn-order", characters=[fight.brute, fight.hero])
    game.run_action("hand-over", fight.hero, player=game.get_member(game.ben).number)
    turn_order_html, reassignment_html = (
        game.gwen.client.get(f"/campaigns/{game.id}/log/{number}/details/").text for number in (5, 6)
    )
    assert "<td>Brute; Hero</td>" in turn_order_html
    assert "<td>ana</td><td>ben</td>" in reassignment_html


def test_added_character_is_appended_to_manual_turn_order(fight):
    game = fight.game
    game.run_action("set-turn-order", characters=[fight.brute, fight.hero, fight.thug])
    game.run_action("roll-turn-order", characters=[game.create_character("Late")])
    assert fight.get_turn_order() == ["Brute", "Hero", "Thug", "Late"]


def test_removing_current_character_advances_turn(fight):
    fight.advance_turn()
    assert fight.game.run_action("set-turn-order", characters=[fight.hero, fight.brute]).sentences[1:] == [
        "It is Brute's turn."
    ]
    assert fight.game.run_action("set-turn-order", characters=[fight.hero]).sentences[1] == "Round 2 begins."


def test_remaining_characters_reroll_initiative_after_removal():
    fight = Fight("exalted")
    fight.game.run_action(
        "roll-turn-order", characters=[fight.hero, fight.thug, fight.brute], faces={"initiative": [9, 5, 1]}
    )
    fight.game.run_action("set-turn-order", characters=[fight.hero, fight.brute])
    fight.advance_turn()
    assert len(fight.advance_turn().json()["rolls"]) == 2


def test_roll_turn_order_with_empty_selection_returns_409(exalted, azure):
    response = exalted.gwen.client.post(f"/campaigns/{exalted.id}/actions/roll-turn-order/", {"characters[]": ""})
    assert (response.status_code, "nobody to add" in response.text) == (409, True)


def test_entry_shows_count_of_omitted_rolls(exalted):
    exalted.run_action("create-character", name="Guard", npc=True, copies=8)
    exalted.run_action("roll-turn-order")
    assert "And 2 more under Details." in exalted.gwen.client.get(f"/campaigns/{exalted.id}/").text


def test_incapacitated_characters_roll_no_initiative_in_new_round():
    fight = Fight("exalted")
    fight.game.run_action("end-conflict")
    fight.game.run_action("roll-turn-order", faces={"initiative": [9, 5, 1]})
    fight.incapacitate(fight.thug)
    fight.advance_turn()
    assert len(fight.advance_turn().json()["rolls"]) == 2


def test_round_starting_with_hidden_npc_does_not_reveal_it_to_players(fight):
    game = fight.game
    lurker = game.create_character("Lurker", npc=True, hidden=True)
    fight.incapacitate(fight.thug)
    game.run_action("end-conflict")
    game.run_action("set-turn-order", characters=[lurker, fight.hero, fight.thug])
    fight.advance_turn()
    number = fight.advance_turn().json()["number"]
    log = game.ben.api_client.get(f"/api/v1/campaigns/{game.id}/log/")
    entry = log.json()["results"][0]
    assert (entry["number"], entry["text"]) == (number, "Round 2 begins.")
    assert {change["field"] for change in entry["changes"]} <= {"round"}
    for response in log, game.ben.client.get(f"/campaigns/{game.id}/"):
        assert "Lurker" not in response.text
        assert lurker not in response.text


def test_skipped_turn_preserves_sanity_face_and_momentum():
    legends = CampaignFixture("rising_legends", realistic_rules=["sanity", "momentum"])
    sheet_fields = {"resolve": {"maximum": 10}, "resolve_injury": 6, "in_conflict": True, "momentum": 2}
    hero = legends.create_character("Hero", **sheet_fields)
    lurker = legends.create_character("Lurker", npc=True, hidden=True, **sheet_fields)
    legends.run_action("set-turn-order", characters=[hero, lurker], faces={"sanity": [11]})
    legends.run_action("adjust", hero, field="ailments.unconscious", by=1)
    for face in 4, 5:
        legends.run_action("next-turn", faces={"sanity": [face]})
    values = [(sheet.sanity.face, sheet.momentum) for sheet in map(legends.get_sheet, (hero, lurker))]
    assert values == [(11, 2), (5, 2)]
    assert legends.ben.api_client.get(f"/api/v1/campaigns/{legends.id}/log/").json()["results"][0]["rolls"] == []


def test_turn_order_form_labels_hidden_npcs(exalted):
    exalted.create_character("Lurker", npc=True, hidden=True)
    response = exalted.gwen.client.get(f"/campaigns/{exalted.id}/actions/roll-turn-order/")
    assert 'Lurker <span class="badge">Hidden</span>' in response.text


def test_waiting_fighters_are_named_for_game_master_only(fight):
    game = fight.game
    number = game.run_action("set-turn-order", characters=[fight.thug, fight.brute, fight.hero]).number
    game_master_changes, player_changes = (
        user.api_client.get(f"/api/v1/campaigns/{game.id}/log/{number}/").json()["changes"]
        for user in (game.gwen, game.ben)
    )
    assert {change["field"]: change["after"] for change in game_master_changes}["waiting"] == [fight.thug, fight.brute]
    assert player_changes == []
    assert "<td>Thug; Brute</td>" in game.gwen.client.get(f"/campaigns/{game.id}/log/{number}/details/").text
