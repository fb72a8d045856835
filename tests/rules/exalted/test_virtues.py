import pytest

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from rules.exalted.game import Exalted
from tests.rules.exalted.helpers import (
    AZURE_SKY,
    BALANCED,
    botch_limit_roll,
    get_roll_terms,
    override_virtue,
    trigger_compulsion,
)
from tests.rules.in_memory import PLAYER, InMemoryCampaign


def test_hongs_example_and_a_second_override_give_the_expected_results(campaign, azure):
    valor = campaign.run_action("virtue-roll", azure, by=PLAYER, virtue="valor", faces={"virtue": [8, 7, 4, 2]})
    assert (valor.get_roll("virtue").result, valor.text) == (2, "Valor compels Azure Sky.")

    first = campaign.run_action("override-virtue", azure, by=PLAYER, faces={"limit": [9, 7, 6, 3, 2, 1]}).get_roll(
        "limit"
    )
    assert (first.result, first.difficulty, first.outcome) == (2, 3, "failure")
    assert (campaign.get_sheet(azure).temporary_willpower, campaign.get_sheet(azure).limit) == (5, 1)

    second = override_virtue(campaign, azure, 10, 7, 3, 2, 1).get_roll("limit")
    assert (second.result, second.outcome, second.worth) == (3, "success", [2, 1, 0, 0, 0])
    assert get_roll_terms(second) == [("Willpower", 6), ("Limit", -1)]
    assert (campaign.get_sheet(azure).temporary_willpower, campaign.get_sheet(azure).limit) == (4, 1)


def test_l1_failed_roll_of_a_low_virtue_changes_nothing(campaign, azure):
    result = campaign.run_action("virtue-roll", azure, virtue="conviction", faces={"virtue": [6]})
    assert (result.get_roll("virtue").outcome, result.changes) == ("failure", [])


def test_l1_botched_virtue_roll_on_the_brink_changes_nothing(campaign, solar_factory):
    azure = solar_factory(limit=10)
    result = campaign.run_action("virtue-roll", azure, virtue="valor", faces={"virtue": [6, 1]})
    assert (result.get_roll("virtue").outcome, result.changes) == ("botch", [])


def test_l2_compulsion_blocks_virtue_rolls_until_give_in_which_costs_nothing(campaign, azure):
    trigger_compulsion(campaign, azure)
    with pytest.raises(ConflictError, match="Valor still compels"):
        trigger_compulsion(campaign, azure, "compassion")
    assert [change.field for change in campaign.run_action("give-in", azure, by=PLAYER).changes] == ["compulsion"]
    trigger_compulsion(campaign, azure, "compassion")


def test_l2_the_scenes_end_counts_as_giving_in(campaign, azure):
    trigger_compulsion(campaign, azure)
    assert "Azure Sky gives in to Valor." in campaign.run_action("end-scene").text
    assert campaign.get_sheet(azure).compulsion is None


@pytest.mark.parametrize("action", ["give-in", "override-virtue"])
def test_give_in_and_override_require_a_compulsion(campaign, azure, action):
    with pytest.raises(ConflictError, match="No Virtue compels"):
        campaign.run_action(action, azure)


def test_l3_a_virtue_that_is_not_the_flawed_one_costs_the_same(campaign, azure):
    trigger_compulsion(campaign, azure, "temperance")
    campaign.run_action("override-virtue", azure, faces={"limit": [2] * 6})
    assert (campaign.get_sheet(azure).temporary_willpower, campaign.get_sheet(azure).limit) == (5, 1)


def test_l3_override_without_willpower_is_rejected(campaign, solar_factory):
    azure = solar_factory(temporary_willpower=0)
    with pytest.raises(ConflictError, match="no Willpower left to override Valor"):
        override_virtue(campaign, azure)
    assert campaign.get_sheet(azure).compulsion


def test_l4_limit_roll_uses_permanent_willpower(campaign, solar_factory):
    assert len(override_virtue(campaign, solar_factory(temporary_willpower=1), *[7] * 6).get_roll("limit").faces) == 6


def test_l4_l8_limit_roll_has_at_least_1_die_and_a_botch_becomes_pending(campaign, solar_factory):
    azure = solar_factory(limit=4)
    result = override_virtue(campaign, azure, 1, provocation=3)
    assert result.get_roll("limit").outcome == "botch"
    assert get_roll_terms(result.get_roll("limit"))[1:] == [
        ("Limit", -4),
        ("Provocation", -3),
        ("Never fewer than one die", 2),
    ]
    assert campaign.get_sheet(azure).limit == 5
    assert [(item.kind, item.key) for item in campaign.get_pending_items(azure)] == [("botch", str(result.number))]


def test_l5_difficulty_is_the_highest_virtue_minus_the_lowest(campaign, solar_factory):
    azure = solar_factory(virtues={"compassion": 5, "conviction": 1, "temperance": 5, "valor": 2})
    assert override_virtue(campaign, azure, *[7] * 6).get_roll("limit").difficulty == 4


def test_l6_provocation_from_the_request_applies_to_the_limit_roll(campaign, azure):
    campaign.run_action("ask-virtue-roll", azure, virtue="valor", provocation=2)
    assert [(item.kind, item.waits_on) for item in campaign.get_pending_items(azure)] == [("asked_virtue", "player")]
    trigger_compulsion(campaign, azure, by=PLAYER)
    assert campaign.get_sheet(azure).asked_virtue is None
    assert len(campaign.run_action("override-virtue", azure, by=PLAYER).get_roll("limit").faces) == 4


def test_l6_rolling_another_virtue_keeps_the_request(campaign, azure):
    campaign.run_action("ask-virtue-roll", azure, virtue="valor", provocation=2)
    trigger_compulsion(campaign, azure, "compassion", by=PLAYER)
    assert campaign.get_sheet(azure).asked_virtue.provocation == 2


@pytest.mark.parametrize("action", ["override-virtue", "set-provocation"])
def test_l6_a_player_raises_provocation_but_cannot_lower_it(campaign, azure, action):
    trigger_compulsion(campaign, azure, provocation=2)
    with pytest.raises(ForbiddenError, match="only the Storyteller can lower"):
        campaign.run_action(action, azure, by=PLAYER, provocation=1)
    assert campaign.run_action(action, azure, by=PLAYER, provocation=3).changes


def test_l6_player_cannot_lower_provocation_in_the_requested_roll(campaign, azure):
    campaign.run_action("ask-virtue-roll", azure, virtue="valor", provocation=2)
    with pytest.raises(ForbiddenError):
        trigger_compulsion(campaign, azure, by=PLAYER, provocation=0)


def test_l6_the_storyteller_lowers_provocation(campaign, azure):
    trigger_compulsion(campaign, azure, provocation=2)
    campaign.run_action("set-provocation", azure, provocation=0)
    assert campaign.ask_question("override-odds", azure).dice == 6


@pytest.mark.parametrize("boost", [{"stunt": 2}, {"buy_success": True}, {"channel": "valor"}])
def test_l7_virtue_and_limit_rolls_reject_boosts(campaign, azure, boost):
    with pytest.raises(InvalidInputError):
        campaign.run_action("virtue-roll", azure, virtue="valor", **boost)
    trigger_compulsion(campaign, azure)
    with pytest.raises(InvalidInputError):
        campaign.run_action("override-virtue", azure, **boost)


@pytest.mark.parametrize(("faces", "outcome", "limit"), [([5, 3], "success", 4), ([5, 1], "botch", 5)])
def test_l9_at_difficulty_0_only_a_botch_fails_and_nothing_becomes_pending(
    campaign, solar_factory, faces, outcome, limit
):
    balanced = solar_factory(virtues=BALANCED, limit=4)
    roll = override_virtue(campaign, balanced, *faces).get_roll("limit")
    assert (
        roll.difficulty,
        roll.outcome,
        campaign.get_sheet(balanced).limit,
        campaign.get_pending_items(balanced),
    ) == (
        0,
        outcome,
        limit,
        [],
    )


def test_l17_non_solar_override_costs_willpower_without_a_limit_roll(campaign, solar_factory):
    lunar = solar_factory(exalt_type="lunar")
    assert override_virtue(campaign, lunar).rolls == []
    assert (campaign.get_sheet(lunar).temporary_willpower, campaign.get_sheet(lunar).limit) == (5, 0)


def test_l17_the_storyteller_switches_limit_on(campaign, solar_factory):
    lunar = solar_factory(exalt_type="lunar")
    campaign.run_action("edit-character", lunar, version=0, sheet={"limit_switched_on": True})
    botch_limit_roll(campaign, lunar)
    assert campaign.get_sheet(lunar).limit == 1


@pytest.mark.parametrize(("wounds_hinder_virtues", "virtue_dice", "limit_dice"), [(False, 4, 6), (True, 2, 4)])
def test_d7_wounds_affect_virtue_and_limit_rolls_only_with_the_option(wounds_hinder_virtues, virtue_dice, limit_dice):
    campaign = InMemoryCampaign(Exalted(), wounds_hinder_virtues=wounds_hinder_virtues)
    azure = campaign.create_character("Azure Sky", **AZURE_SKY, health={"lethal": 4})
    assert len(trigger_compulsion(campaign, azure).get_roll("virtue").faces) == virtue_dice
    assert len(campaign.run_action("override-virtue", azure).get_roll("limit").faces) == limit_dice


def test_public_events_do_not_expose_an_npcs_sheet(campaign, solar_factory):
    villain = solar_factory(npc=True, limit=9)
    campaign.run_action("ask-virtue-roll", villain, virtue="valor", provocation=3)
    botch_limit_roll(campaign, villain)
    campaign.run_action("limit-break", villain)
    campaign.run_action("roll", villain, text="dex+melee 3m channel valor diff 4")
    public_events = [event for result in campaign.log for event in result.events if not event.secret]
    facts = {(name, value) for event in public_events for name, value in event.facts.items()}
    assert {name for name, _ in facts} == {"virtue", "flaw", "what", "successes", "outcome"}
    assert {("flaw", ""), ("what", "Dexterity + Melee")} <= facts
