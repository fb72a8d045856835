import pytest

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from tests.rules.exalted.helpers import get_roll_terms
from tests.rules.in_memory import PLAYER

SWORDS = {"swords": {"name": "Swords", "ability": "melee", "rating": 2}}


def roll_with_faces(campaign, character, *faces, **params):
    roll = campaign.run_action(
        "roll", character, faces={"roll": list(faces)}, **{"dice": len(faces)} | params
    ).get_roll("roll")
    return roll.result, roll.outcome


def test_d1_sevens_count_once_and_tens_twice(campaign, azure):
    assert roll_with_faces(campaign, azure, *range(1, 11)) == (5, "success")


def test_d1_tens_count_once_for_damage_and_for_extras(campaign, solar_factory):
    assert roll_with_faces(campaign, solar_factory(), 10, 10, damage=True) == (2, "success")
    assert roll_with_faces(campaign, solar_factory(extra=True), 10, 10) == (2, "success")


@pytest.mark.parametrize(("difficulty", "outcome"), [(None, "success"), (2, "success"), (3, "failure")])
def test_d2_successes_must_reach_the_difficulty(campaign, azure, difficulty, outcome):
    assert roll_with_faces(campaign, azure, 7, 8, difficulty=difficulty) == (2, outcome)


def test_d3_a_botch_is_a_1_with_no_success(campaign, azure):
    assert roll_with_faces(campaign, azure, 1, 6) == (0, "botch")
    assert roll_with_faces(campaign, azure, 2, 6) == (0, "failure")
    assert roll_with_faces(campaign, azure, 1, 1, 7) == (1, "success")
    assert roll_with_faces(campaign, azure, 1, 6, damage=True) == (0, "failure")


def test_d4_roll_records_its_terms(campaign, solar_factory):
    azure = solar_factory(specialties=SWORDS, health={"bashing": 2})
    result = campaign.run_action("roll", azure, attribute="dexterity", ability="melee", specialty="swords", stunt=3)
    assert get_roll_terms(result.get_roll("roll")) == [
        ("Dexterity", 4), ("Melee", 5), ("Specialty: Swords", 2), ("Stunt", 3), ("Wounds", -1)
    ]  # fmt: skip
    assert (len(result.get_roll("roll").faces), result.get_roll("roll").label) == (13, "Dexterity + Melee")


@pytest.mark.parametrize("text", ["dex+archery+swords", "swords+dex+archery", "dex+swords"])
def test_d4_specialty_requires_its_ability(campaign, solar_factory, text):
    azure = solar_factory(specialties=SWORDS)
    with pytest.raises(InvalidInputError, match="Swords is a specialty of Melee"):
        campaign.run_action("roll", azure, text=text)
    assert campaign.ask_question("roll-odds", azure, text="swords+dex+melee").dice == 11


def test_craft_focus_replaces_the_craft_ability(campaign, solar_factory):
    smith = solar_factory(
        crafts={"a": {"name": "Swords", "rating": 3}},
        specialties=SWORDS | {"b": {"name": "Swords", "ability": "craft", "rating": 1}},
    )
    roll = campaign.run_action("roll", smith, attribute="wits", ability="craft", craft="a", specialty="b").get_roll(
        "roll"
    )
    assert get_roll_terms(roll) == [("Wits", 3), ("Craft: Swords", 3), ("Specialty: Swords", 1)]


def test_d5_a_bought_success_cannot_botch(campaign, azure):
    assert roll_with_faces(campaign, azure, 1, 1, buy_success=True) == (1, "success")
    assert roll_with_faces(campaign, azure, 1, 1, buy_success=True, difficulty=2) == (1, "failure")
    assert campaign.get_sheet(azure).temporary_willpower == 4


def test_d5_a_virtue_is_channelled_once_per_dot(campaign, azure):
    for _ in range(2):
        assert len(campaign.run_action("roll", azure, dice=3, channel="temperance").get_roll("roll").faces) == 5
    with pytest.raises(ConflictError, match="no channel of Temperance left"):
        campaign.run_action("roll", azure, dice=3, channel="temperance")
    assert campaign.get_sheet(azure).temporary_willpower == 4


def test_d5_buy_success_and_channel_are_exclusive_and_require_willpower(campaign, solar_factory):
    with pytest.raises(InvalidInputError, match="not both"):
        campaign.run_action("roll", solar_factory(), dice=3, channel="valor", buy_success=True)
    with pytest.raises(ConflictError, match="no Willpower left"):
        campaign.run_action("roll", solar_factory(temporary_willpower=0), dice=3, buy_success=True)


@pytest.mark.parametrize(("filled", "dice"), list(enumerate([9, 9, 8, 8, 7, 7, 5, 5])))
def test_d6_d7_wound_penalty_applies_except_to_damage_rolls(campaign, solar_factory, filled, dice):
    azure = solar_factory(health={"lethal": filled})
    assert campaign.ask_question("roll-odds", azure, dice=9).dice == dice
    assert campaign.ask_question("roll-odds", azure, dice=9, damage=True).dice == 9


def test_d8_empty_pool_rolls_no_dice_and_cannot_botch(campaign, solar_factory):
    roll = campaign.run_action("roll", solar_factory(limit=10), dice=1).get_roll("roll")
    assert (roll.faces, roll.result, roll.outcome) == ([], 0, "failure")


def test_roll_spends_motes_and_is_rejected_without_enough(campaign, azure):
    campaign.run_action("roll", azure, dice=3, motes=30, mote_pool="peripheral")
    with pytest.raises(ConflictError, match="0 motes of peripheral Essence left, not 1"):
        campaign.run_action("roll", azure, text="3 1m peripheral")


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({}, "Say what to roll"),
        ({"dice": -1}, "Dice must be at least 0"),
        ({"dice": 10_000}, "Dice must be at most 200"),
        ({"dice": "many"}, "Dice must be a whole number"),
        ({"dice": 200, "stunt": 1}, "201 dice"),
        ({"dice": 3, "stunt": 4}, "Stunt must be at most 3"),
        ({"dice": 3, "text": "4"}, "one way only"),
        ({"attribute": "wits", "ability": "war"}, "War is not an Ability in this character's edition"),
        ({"attribute": "wits", "specialty": "axes"}, "no “axes” on the sheet"),
        ({"saved": "axe"}, "no saved roll"),
        ({"dice": 2, "faces": {"roll": [0, 5]}}, "no face 0"),
        ({"dice": 2, "motes": 1, "audience": "blind"}, "can't be blind"),
    ],
)
def test_invalid_roll_input_is_rejected_with_a_specific_message(campaign, azure, params, message):
    with pytest.raises(InvalidInputError, match=message):
        campaign.run_action("roll", azure, **params)


def test_saved_roll_uses_current_ratings_and_accepts_a_stunt(campaign, solar_factory):
    azure = solar_factory(specialties=SWORDS)
    pool = {"attribute": "dexterity", "ability": "melee", "specialty": "swords", "extra_dice": 2, "motes": 1}
    campaign.run_action("save-roll", azure, by=PLAYER, name="Daiklave", **pool)
    campaign.run_action("edit-character", azure, version=0, sheet={"attributes": {"dexterity": 5}})
    result = campaign.run_action("roll", azure, by=PLAYER, saved="daiklave", stunt=1)
    assert (len(result.get_roll("roll").faces), result.get_roll("roll").label) == (15, "Daiklave")
    assert campaign.get_sheet(azure).motes.personal.spent == 1


def test_saved_roll_is_updated_on_specialty_rename_and_rejected_after_deletion(campaign, solar_factory):
    azure = solar_factory(specialties=SWORDS)
    campaign.run_action("save-roll", azure, name="Daiklave", attribute="dexterity", ability="melee", specialty="swords")
    campaign.run_action("edit-character", azure, version=0, sheet={"specialties": {"swords": {"name": "Great blades"}}})
    assert len(campaign.run_action("roll", azure, saved="daiklave").get_roll("roll").faces) == 11
    campaign.run_action("edit-character", azure, version=0, sheet={"specialties": {"swords": None}})
    with pytest.raises(InvalidInputError, match=r"“Daiklave” needs editing\. There is no “great blades”"):
        campaign.run_action("roll", azure, saved="daiklave")


def test_edit_rejects_an_invalid_saved_roll(campaign, solar_factory):
    patch = {"saved_rolls": {"cut": {"name": "Cut", "text": "dex+sowrds"}}}
    with pytest.raises(InvalidInputError, match="no “sowrds”") as exc_info:
        campaign.run_action("edit-character", solar_factory(), version=0, sheet=patch)
    assert list(exc_info.value.fields) == ["sheet.saved_rolls.cut.text"]


@pytest.mark.parametrize("action", ["ask-circle", "roll-circle"])
def test_circle_roll_error_names_the_character_that_cannot_roll(campaign, solar_factory, action):
    solar_factory(edition=2)
    solar_factory("Jade Ember")
    with pytest.raises(InvalidInputError, match=r"Jade Ember can't make that roll\. War is not"):
        campaign.run_action(action, text="wits+war")


def test_spending_motes_without_a_pool_is_rejected(campaign, solar_factory):
    with pytest.raises(ConflictError, match="no pool of personal Essence"):
        campaign.run_action("roll", solar_factory(exalt_type="lunar"), dice=3, motes=1)


def test_roll_request_targets_player_characters_and_accepts_one_answer_each(campaign, solar_factory):
    azure = solar_factory()
    jade = solar_factory("Jade Ember", limit=10)
    solar_factory("Thug", npc=True)
    assert campaign.run_action("ask-circle", text="per+awareness diff 2").involved == [int(azure), int(jade)]
    answer = campaign.run_action("answer-call", jade, by=PLAYER, stunt=1)
    assert (len(answer.get_roll("roll").faces), answer.get_roll("roll").difficulty) == (3, 2)
    assert campaign.get_sheet(jade).call.answer == answer.number
    assert [item.kind for item in campaign.get_pending_items(azure)] == ["call"]
    with pytest.raises(ConflictError, match="No roll is being asked"):
        campaign.run_action("answer-call", jade)
    campaign.run_action("close-call")
    assert campaign.get_pending_items(azure) == []


def test_the_storyteller_rolls_blind_for_the_whole_circle(campaign, solar_factory):
    circle = [solar_factory(), solar_factory("Jade Ember", limit=10)]
    result = campaign.run_action("roll-circle", attribute="perception", ability="awareness", audience="blind")
    assert [(str(roll.character), len(roll.faces)) for roll in result.rolls] == [(circle[0], 4), (circle[1], 2)]


def test_roll_dice_has_no_character_and_requires_the_storyteller(campaign):
    result = campaign.run_action("roll-dice", text="3 diff 4", faces={"roll": [10, 7, 1]})
    assert result.text == "The Storyteller rolls 3 dice: 3 successes, not enough."
    with pytest.raises(InvalidInputError, match="no sheet"):
        campaign.run_action("roll-dice", text="dex+melee")
    with pytest.raises(ForbiddenError):
        campaign.run_action("roll-dice", by=PLAYER, dice=3)


def test_initiative_is_rolled_again_each_round(campaign, solar_factory):
    azure = solar_factory(weapon_speed=3)
    thug = campaign.create_character("Thug", npc=True)
    campaign.run_action("roll-turn-order", faces={"initiative": [1, 10]})
    assert [(str(slot.character), slot.score) for slot in campaign.state.order] == [(thug, 12), (azure, 11)]
    campaign.run_action("next-turn")
    campaign.run_action("next-turn", faces={"initiative": [10, 2]})
    assert [(str(slot.character), slot.score) for slot in campaign.state.order] == [(azure, 12), (thug, 12)]
    assert (campaign.state.round, str(campaign.state.turn)) == (2, azure)


def test_manual_turn_order_is_not_rerolled(campaign, azure):
    campaign.run_action("set-turn-order", characters=[azure])
    assert (campaign.run_action("next-turn").rolls, campaign.state.round) == ([], 2)
