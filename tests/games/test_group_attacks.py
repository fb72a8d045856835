"""Attacking with a whole group, and a group's card, in both games."""

import pytest

from core.exceptions import ConflictError, InvalidInputError
from tests.support.factories import CampaignFixture
from tests.support.groups import create_group

EXTRA_SHEET = {
    "exalt_type": "mortal",
    "extra": True,
    "weapons": {"spear": {"name": "Spear", "attack_total": 2, "damage": 1, "speed": 4}},
}


@pytest.fixture(params=["exalted", "rising_legends"])
def game(request, db):
    return CampaignFixture(request.param)


def create_sturdy_npc(game, name):
    is_exalted = game.campaign.system == "exalted"
    sheet = {"extra_levels": {"minus_0": 60}} if is_exalted else {"grit": {"maximum": 900}}
    return game.create_character(name, npc=True, **sheet)


def get_attacker_numbers(entry):
    return [roll.character for roll in entry.body.rolls if roll.name == "attack"]


def test_attackers_are_divided_among_targets_in_one_entry(game):
    bandits = create_group(game, "Bandit", 5)
    targets = [create_sturdy_npc(game, name) for name in ("Ox", "Yak")]
    game.run_action("set-status", bandits[1], status="dead")
    entry = game.run_action("group-attack", bandits[0], targets=targets, attacker_count=3)

    assert get_attacker_numbers(entry) == [1, 3, 4]
    assert [game.get_sheet(bandits[index]).last_attack.target for index in (0, 2, 3)] == [6, 7, 6]


def test_hidden_members_stay_out_of_a_visible_groups_attack(game):
    bandits = create_group(game, "Bandit", 3)
    game.run_action("set-hidden", bandits[1], hidden=True)
    entry = game.run_action("group-attack", bandits[0], targets=[create_sturdy_npc(game, "Ox")])
    assert get_attacker_numbers(entry) == [1, 3]


def test_invalid_group_attack_names_the_cause(game):
    bandits = create_group(game, "Bandit", 2)
    with pytest.raises(InvalidInputError, match="Bandit 2 is in the attacking group"):
        game.run_action("group-attack", bandits[0], targets=[bandits[1]])
    with pytest.raises(InvalidInputError, match=r"Bandit 1 (has no weapon|carries no such item)"):
        game.run_action("group-attack", bandits[0], targets=[create_sturdy_npc(game, "Ox")], weapon="lance")


def test_attack_stops_when_target_is_down(exalted):
    sheet = {"weapons": {"maul": {"name": "Maul", "attack_total": 1, "damage": 30}}}
    ogres = create_group(exalted, "Ogre", 4, **sheet)
    victim = exalted.create_character("Victim", npc=True, extra=True, standing_defense="none")
    entry = exalted.run_action("group-attack", ogres[0], targets=[victim], faces={"attack": [2, 9]})
    assert get_attacker_numbers(entry) == [1, 2]


def test_player_defends_against_each_attacker_in_turn(exalted, azure):
    bandits = create_group(exalted, "Bandit", 3, **EXTRA_SHEET)
    exalted.run_action("group-attack", bandits[0], targets=[azure])
    assert "3 waiting" in exalted.ana.client.get(f"/characters/{azure}/").text

    entries = [exalted.run_action("defend", azure, actor=exalted.ana, defense="dodge") for _ in bandits]
    assert [get_attacker_numbers(entry) for entry in entries] == [[2], [3], [4]]
    assert exalted.get_sheet(azure).incoming_attacks == {}

    exalted.run_action("undo", entry=entries[-1].number)
    assert [attack.attacker for attack in exalted.get_sheet(azure).incoming_attacks.values()] == [4]


def test_withdrawal_drops_all_remaining_attacks_of_the_group(exalted, azure):
    bandits = create_group(exalted, "Bandit", 3, **EXTRA_SHEET)
    exalted.run_action("group-attack", bandits[0], targets=[azure])
    exalted.run_action("withdraw-attack", azure)

    assert exalted.get_sheet(azure).incoming_attacks == {}
    assert not any(exalted.get_sheet(bandit).declared_attacks for bandit in bandits)


def test_second_edition_group_attacks_once_and_waits_its_weapon_speed(db):
    game = CampaignFixture("exalted", combat_rules="2e")
    bandits = create_group(game, "Bandit", 3, **EXTRA_SHEET)
    ox = create_sturdy_npc(game, "Ox")
    game.run_action("set-turn-order", characters=[bandits[0], ox])
    game.run_action("group-attack", bandits[0], targets=[ox], attacker_count=2)
    assert get_attacker_numbers(game.run_action("group-attack", bandits[0], targets=[ox])) == [3]
    with pytest.raises(ConflictError, match="no action left"):
        game.run_action("group-attack", bandits[0], targets=[ox])

    game.run_action("next-turn")
    assert game.campaign.state.ticks == {4: 0, 1: 4, 2: 4, 3: 4}
    assert [game.get_sheet(bandit).turn_state.dv_penalty for bandit in bandits] == [1, 1, 1]


def test_rising_legends_members_use_their_first_usable_weapon(legends):
    items = {
        "arrows": {"kind": "ammunition", "quantity": 0},
        "bow": {"kind": "weapon", "ammunition": "arrows"},
        "mace": {"kind": "weapon"},
    }
    bandits = create_group(legends, "Bandit", 2, items=items)
    legends.run_action("group-attack", bandits[0], targets=[create_sturdy_npc(legends, "Ox")])
    assert [legends.get_sheet(bandit).last_attack.strike.item for bandit in bandits] == ["mace", "mace"]


def test_dashboard_has_one_card_and_one_slot_and_players_count_only_visible_members(game):
    hero, bandits = game.create_character("Hero"), create_group(game, "Bandit", 20)
    game.run_action("set-hidden", bandits[0], hidden=True)
    game.run_action("set-turn-order", characters=[bandits[0], hero])
    dashboard, player_page = (user.client.get(f"/campaigns/{game.id}/").text for user in (game.gwen, game.ana))

    assert (dashboard.count("group-card"), dashboard.count('<li id="turn-')) == (1, 2)
    assert all(f'id="card-{bandit}"' in dashboard for bandit in bandits)
    assert "Bandit ×20 act" in dashboard
    assert 'aria-current="step"><span title="Bandit ×19">' in player_page
    assert ("×20" in player_page, bandits[0] in player_page, "sort-handle" in player_page) == (False, False, False)


def test_hidden_group_stays_secret_when_it_takes_a_turn_and_attacks(game):
    hero, assassins = game.create_character("Hero"), create_group(game, "Assassin", 3, hidden=True)
    game.run_action("set-turn-order", characters=[assassins[0], hero])
    entry = game.run_action("group-attack", assassins[0], targets=[hero])
    paths = [f"campaigns/{game.id}/", f"campaigns/{game.id}/log/", f"characters/{hero}/"]
    responses = [game.ana.client.get(f"/{path}") for path in paths]
    responses += [game.ana.api_client.get(f"/api/v1/{path}") for path in (*paths, f"campaigns/{game.id}/turns/")]

    assert f"#{entry.number}" in responses[1].text
    for response in responses:
        assert response.status_code == 200
        assert not any(secret in response.text for secret in ("Assassin", "×3", *assassins))


def test_group_forms_render_and_only_a_member_can_leave(game):
    hero, bandits = game.create_character("Hero"), create_group(game, "Bandit", 2)
    client, path = game.gwen.client, f"/characters/{bandits[0]}/"
    attack_form = client.get(f"{path}actions/group-attack/").text
    assert (f'value="{hero}"' in attack_form, f'value="{bandits[1]}"' in attack_form) == (True, False)
    assert f'value="{bandits[1]}"' in client.get(f"/campaigns/{game.id}/actions/form-group/").text
    assert "For the whole group" in client.get(f"{path}actions/set-status/").text
    assert "Leave the group" in client.get(path).text

    assert client.post(f"{path}actions/leave-group/").status_code == 302
    assert "Leave the group" not in client.get(path).text
