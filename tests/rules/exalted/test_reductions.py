import pytest

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from tests.rules.exalted.helpers import botch_limit_roll, trigger_compulsion
from tests.rules.in_memory import PLAYER


def claim_reduction(campaign, character, points=2):
    return campaign.run_action("claim-reduction", character, by=PLAYER, deed="Spared the thug.", points=points).number


def get_limit_and_allowance(campaign, character):
    return campaign.get_sheet(character).limit, campaign.get_sheet(character).get_allowance(campaign.options)


@pytest.mark.parametrize("points", [0, 1, 2])
def test_l13_a_claim_changes_nothing_until_the_storyteller_grants_it(campaign, solar_factory, points):
    azure = solar_factory(limit=5)
    claim_reduction(campaign, azure, 1)
    with pytest.raises(ForbiddenError):
        campaign.run_action("decide-reduction", azure, by=PLAYER, points=points)
    assert get_limit_and_allowance(campaign, azure) == (5, 2)
    campaign.run_action("decide-reduction", azure, points=points)
    assert (get_limit_and_allowance(campaign, azure), campaign.get_pending_items(azure)) == (
        (5 - points, 2 - points),
        [],
    )


@pytest.mark.parametrize("points", [0, 3])
def test_l13_a_claim_is_for_1_or_2_points(campaign, azure, points):
    with pytest.raises(InvalidInputError, match="Points must be"):
        claim_reduction(campaign, azure, points)


def test_l13_granting_an_unclaimed_deed_leaves_claims_pending(campaign, solar_factory):
    azure = solar_factory(limit=5)
    entry_number = claim_reduction(campaign, azure)
    assert (
        "from 5 to 4: “Walked away.”"
        in campaign.run_action("decide-reduction", azure, deed="Walked away.", points=1).text
    )
    assert list(campaign.get_sheet(azure).claims) == [str(entry_number)]


def test_l13_break_does_not_change_the_allowance(campaign, solar_factory):
    azure = solar_factory(limit=10, limit_reduced=1)
    campaign.run_action("limit-break", azure)
    assert get_limit_and_allowance(campaign, azure) == (0, 1)


def test_l14_granting_2_points_leaves_the_brink_and_exhausts_the_allowance(campaign, solar_factory):
    azure = solar_factory(limit=10)
    campaign.run_action("decide-reduction", azure, deed="Mercy.", points=2)
    assert (get_limit_and_allowance(campaign, azure), campaign.ask_question("roll-odds", azure, dice=5).dice) == (
        (8, 0),
        5,
    )
    claim_reduction(campaign, azure)
    with pytest.raises(ConflictError, match="0 points of that allowance left"):
        campaign.run_action("decide-reduction", azure, points=1)


def test_l14_allowance_decreases_only_by_the_limit_removed(campaign, solar_factory):
    azure = solar_factory(limit=1)
    campaign.run_action("decide-reduction", azure, deed="Mercy.", points=2)
    assert get_limit_and_allowance(campaign, azure) == (0, 1)


def test_l15_a_story_cannot_end_with_a_claim_undecided(campaign, solar_factory):
    first = solar_factory(limit=5)
    second = solar_factory("Jade Ember", limit=5)
    entry_numbers = claim_reduction(campaign, first), claim_reduction(campaign, second)
    decisions = [{"character": first, "claim": entry_numbers[0], "points": 2}]
    with pytest.raises(ConflictError, match="Still waiting: Jade Ember"):
        campaign.run_action("end-story", decisions=decisions)
    campaign.run_action(
        "end-story", decisions=[*decisions, {"character": second, "claim": entry_numbers[1], "points": 0}]
    )
    assert (
        get_limit_and_allowance(campaign, first),
        get_limit_and_allowance(campaign, second),
        campaign.state.story,
    ) == ((3, 2), (5, 2), 2)


def test_l15_decisions_at_the_storys_end_share_one_allowance(campaign, solar_factory):
    azure = solar_factory(limit=5)
    decisions = [{"character": azure, "claim": claim_reduction(campaign, azure), "points": 2} for _ in range(2)]
    with pytest.raises(ConflictError, match="allowance"):
        campaign.run_action("end-story", decisions=decisions)


def test_l15_claim_of_an_away_character_stays_pending_and_does_not_block_end_story(campaign, solar_factory):
    azure = solar_factory(limit=5)
    claim_reduction(campaign, azure)
    campaign.run_action("set-status", azure, status="away")
    campaign.run_action("end-story")
    campaign.run_action("end-story", decisions=[{"character": azure, "points": 2}])
    assert get_limit_and_allowance(campaign, azure) == (3, 2)


def test_l15_end_story_resets_channels_and_keeps_the_brink_and_botches(campaign, solar_factory):
    azure = solar_factory(limit=9, channels_used={"valor": 4})
    botch_limit_roll(campaign, azure)
    trigger_compulsion(campaign, azure)
    campaign.run_action("end-story")
    assert [item.kind for item in campaign.get_pending_items(azure)] == ["botch", "brink"]
    assert (campaign.get_sheet(azure).get_remaining_channels("valor"), campaign.state.scene) == (4, 2)


def test_l17_claim_is_rejected_for_a_character_without_limit(campaign, solar_factory):
    with pytest.raises(ConflictError, match="has no Limit"):
        claim_reduction(campaign, solar_factory(exalt_type="mortal"))
