import pytest

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from rules.registry import GAMES
from tests.rules.in_memory import OTHER_PLAYER, PLAYER, InMemoryCampaign


@pytest.fixture(params=GAMES)
def campaign(request):
    return InMemoryCampaign(GAMES[request.param])


def get_names(campaign):
    return [record.name for record in campaign.get_all()]


def test_copy_numbering_continues_after_existing_names(campaign):
    campaign.run_action("create-character", name="Bandit", npc=True, copies=2)
    campaign.run_action("copy-character", "2", copies=2)
    assert get_names(campaign) == ["Bandit 1", "Bandit 2", "Bandit 3", "Bandit 4"]


def test_player_cannot_create_npc(campaign):
    with pytest.raises(ForbiddenError):
        campaign.create_character("Thug", npc=True, by=PLAYER)


def test_hiding_player_character_is_rejected(campaign):
    with pytest.raises(InvalidInputError):
        campaign.run_action("set-hidden", campaign.create_character("Hero"), hidden=True)


def test_entry_involving_only_npcs_defaults_to_private_audience(campaign):
    thug = campaign.create_character("Thug", npc=True)
    assert campaign.run_action("set-status", thug, status="away").audience == "private"
    assert campaign.run_action("set-status", thug, status="dead", audience="table").audience == "table"


def test_player_cannot_run_action_on_dead_character(campaign):
    hero = campaign.create_character("Hero")
    campaign.run_action("set-status", hero, status="dead")
    with pytest.raises(ConflictError, match="Hero is dead"):
        campaign.run_action("edit-character", hero, by=PLAYER, version=2, name="Ghost")


def test_next_turn_skips_away_characters_and_starts_next_round(campaign):
    first, second, third = (campaign.create_character(name) for name in "ABC")
    campaign.run_action("set-turn-order", characters=[third, first, second])
    campaign.run_action("set-status", first, status="away")
    turns = [(campaign.state.round, campaign.state.turn)]
    for _ in range(2):
        campaign.run_action("next-turn")
        turns.append((campaign.state.round, campaign.state.turn))
    assert turns == [(1, 3), (1, 2), (2, 3)]


def test_player_can_end_only_own_turn(campaign):
    campaign.run_action(
        "set-turn-order", characters=[campaign.create_character("Hero"), campaign.create_character("Thug", npc=True)]
    )
    with pytest.raises(ForbiddenError):
        campaign.run_action("next-turn", by=OTHER_PLAYER)
    campaign.run_action("next-turn", by=PLAYER)
    assert campaign.state.turn == 2


@pytest.mark.parametrize("ending", ["end-conflict", "end-scene", "end-story", "advance-time"])
def test_ending_conflict_scene_story_or_day_clears_turn_order(campaign, ending):
    campaign.create_character("Hero")
    campaign.run_action("roll-turn-order")
    campaign.run_action(ending)
    assert (campaign.state.round, campaign.state.order, campaign.state.turn) == (0, [], None)


@pytest.mark.parametrize(
    ("system", "sheet", "field", "expected_error"),
    [
        ("rising_legends", {}, "momentum", ConflictError),
        ("exalted", {"exalt_type": "mortal"}, "limit", ConflictError),
        ("exalted", {}, "charm", InvalidInputError),
    ],
)
def test_adjust_distinguishes_disabled_rule_from_unknown_field(system, sheet, field, expected_error):
    campaign = InMemoryCampaign(GAMES[system])
    with pytest.raises(expected_error):
        campaign.run_action("adjust", campaign.create_character("Hero", **sheet), field=field, by_=1)
