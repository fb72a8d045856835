"""A group of NPCs has one turn, and is shown, hidden and dismissed as one, in both games."""

import pytest

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from tests.support.factories import CampaignFixture
from tests.support.groups import create_group


@pytest.fixture(
    params=[("exalted", {}), ("exalted", {"combat_rules": "2e"}), ("rising_legends", {})], ids=["1e", "2e", "legends"]
)
def game(request, db):
    system, options = request.param
    return CampaignFixture(system, **options)


def get_turn_names(game, turn_count):
    names = []
    for _ in range(turn_count):
        names.append(game.get_viewer(game.gwen).current_turn_character.name)
        game.run_action("next-turn")
    return names


def get_order_names(game):
    return [character.name for character, _ in game.get_viewer(game.gwen).turn_order]


def test_group_rolls_once_and_has_adjacent_slots_with_one_score(game):
    hero = game.create_character("Hero")
    bandits = create_group(game, "Bandit", 4)
    entry = game.run_action("roll-turn-order", characters=[bandits[2], hero])

    assert len(entry.body.rolls) == 2
    assert len({(slot.score, slot.tick) for slot in game.campaign.state.order if slot.character > 1}) == 1
    assert get_order_names(game).index("Hero") in {0, 4}


def test_group_takes_one_turn(game):
    hero = game.create_character("Hero")
    game.run_action("set-turn-order", characters=[create_group(game, "Bandit", 4)[0], hero])
    assert get_turn_names(game, 4) == ["Bandit 1", "Hero", "Bandit 1", "Hero"]


def test_group_keeps_its_turn_when_first_member_is_dead(game):
    hero, bandits = game.create_character("Hero"), create_group(game, "Bandit", 3)
    game.run_action("set-turn-order", characters=[hero, bandits[0]])
    game.run_action("set-status", bandits[0], status="dead")
    assert get_turn_names(game, 3) == ["Hero", "Bandit 2", "Hero"]


def test_reorder_moves_whole_group(game):
    hero, rival = game.create_character("Hero"), game.create_character("Rival")
    bandits = create_group(game, "Bandit", 2)
    game.run_action("set-turn-order", characters=[hero, bandits[0], rival])
    game.run_action("set-turn-order", characters=[hero, rival, bandits[1]])
    assert get_order_names(game) == ["Hero", "Rival", "Bandit 1", "Bandit 2"]


def test_copy_joins_group_and_its_slot_without_a_roll(game):
    hero, bandits = game.create_character("Hero"), create_group(game, "Bandit", 2)
    game.run_action("set-turn-order", characters=[hero, bandits[0]])
    game.run_action("copy-character", bandits[0])

    assert game.run_action("roll-turn-order").body.rolls == []
    assert get_turn_names(game, 3) == ["Hero", "Bandit 1", "Hero"]
    with pytest.raises(InvalidInputError, match="at most 50 members, not 51"):
        game.run_action("copy-character", bandits[0], copies=48)


def test_member_that_leaves_gets_its_own_turn(game):
    hero, bandits = game.create_character("Hero"), create_group(game, "Bandit", 3)
    game.run_action("set-turn-order", characters=[hero, bandits[0]])
    game.run_action("leave-group", bandits[2])
    assert get_turn_names(game, 3) == ["Hero", "Bandit 1", "Bandit 3"]


def test_group_formed_during_fight_takes_one_turn(game):
    hero = game.create_character("Hero")
    wolf, bear = (game.create_character(name, npc=True) for name in ("Wolf", "Bear"))
    game.run_action("set-turn-order", characters=[hero, wolf, game.create_character("Rival"), bear])
    game.run_action("form-group", characters=[wolf, bear])
    assert get_turn_names(game, 5) == ["Hero", "Wolf", "Rival", "Hero", "Wolf"]


def test_show_and_dismiss_are_single_undoable_entries(game):
    bandits = create_group(game, "Bandit", 3, hidden=True)
    game.run_action("set-group-hidden", bandits[0], hidden=False)
    assert len(game.get_viewer(game.ana).npcs) == 3
    with pytest.raises(ConflictError, match="already in view"):
        game.run_action("set-group-hidden", bandits[0], hidden=False)

    entry = game.run_action("set-group-status", bandits[0], status="away")
    assert game.get_viewer(game.ana).npcs == []
    game.run_action("undo", entry=entry.number)
    assert len(game.get_viewer(game.ana).npcs) == 3


def test_group_status_leaves_dead_members_dead(game):
    bandits = create_group(game, "Bandit", 3)
    game.run_action("set-status", bandits[1], status="dead")
    for status in ("away", "active"):
        game.run_action("set-group-status", bandits[0], status=status)
    assert [game.get_character(bandit).status for bandit in bandits] == ["active", "dead", "active"]


def test_only_group_actions_set_the_group_field(game):
    bandits = create_group(game, "Bandit", 2)
    group = game.get_sheet(bandits[0]).group
    hero = game.create_character("Hero", group=group)

    assert game.get_sheet(hero).group is None
    assert "group" not in game.gwen.api_client.get(f"/api/v1/characters/{bandits[0]}/export/").json()["sheet"]
    with pytest.raises(InvalidInputError, match="only an action"):
        game.run_action("edit-character", hero, version=game.get_character(hero).version, sheet={"group": group})
    with pytest.raises(InvalidInputError, match="Hero is not an NPC"):
        game.run_action("form-group", characters=[hero, *bandits])
    with pytest.raises(InvalidInputError, match="at least 2 NPCs"):
        game.run_action("form-group", characters=[bandits[0], bandits[0]])
    with pytest.raises(ConflictError, match="Hero is not in a group"):
        game.run_action("set-group-status", hero, status="away")
    with pytest.raises(ForbiddenError):
        game.run_action("form-group", actor=game.ana, characters=bandits)
