"""Saves, edits and undos store what the user entered, and the log describes it."""

import pytest

from core.exceptions import InvalidInputError
from tests.support.factories import AZURE_SKY

pytestmark = pytest.mark.django_db


def edit_sheet(game, character_id, **sheet):
    return game.run_action("edit-character", character_id, version=game.campaign.head, sheet=sheet)


def get_saved_rolls(game, character_id):
    return {saved_roll.name: saved_roll.text for saved_roll in game.get_sheet(character_id).saved_rolls.values()}


@pytest.mark.parametrize(("first_name", "second_name"), [("Sword +1", "Sword -1"), ("🗡", "🏹")])
def test_saved_roll_replaces_only_the_roll_with_the_same_name(exalted, azure, first_name, second_name):
    for dice, name in enumerate([first_name, second_name, second_name], 1):
        exalted.run_action("save-roll", azure, name=name, dice=dice)
    assert get_saved_rolls(exalted, azure) == {first_name: "1", second_name: "3"}


def test_saving_under_a_renamed_rolls_old_name_keeps_both(exalted, azure):
    exalted.run_action("save-roll", azure, name="Sword", dice=1)
    edit_sheet(exalted, azure, saved_rolls={"sword": {"name": "Axe"}})
    exalted.run_action("save-roll", azure, name="Sword", dice=2)
    exalted.run_action("save-roll", azure, name="Axe", dice=3)
    assert get_saved_rolls(exalted, azure) == {"Axe": "3", "Sword": "2"}


@pytest.mark.parametrize("value", [None, "none"])
def test_usual_flaws_virtue_can_be_cleared_and_set_again(exalted, azure, value):
    edit_sheet(exalted, azure, flaw={"virtue": value})
    edit_sheet(exalted, azure, flaw={"trigger": "Insults"})
    assert exalted.get_sheet(azure).flaw.virtue is None
    edit_sheet(exalted, azure, flaw={"virtue": "temperance"})
    assert exalted.get_sheet(azure).flaw.virtue == "temperance"
    created = exalted.create_character("Jade", flaw={"name": "Berserk Anger", "virtue": value})
    assert exalted.get_sheet(created).flaw.virtue is None


def test_only_a_solar_has_a_solar_caste(exalted, azure):
    assert exalted.get_sheet(exalted.create_character("Moon", exalt_type="lunar", caste="dawn")).caste == ""
    edit_sheet(exalted, azure, exalt_type="lunar")
    assert exalted.get_sheet(azure).caste == ""
    with pytest.raises(InvalidInputError, match="Zenith is a Solar caste"):
        edit_sheet(exalted, azure, caste="zenith")
    edit_sheet(exalted, azure, caste="Full Moon")
    assert exalted.get_sheet(azure).caste == "full_moon"


def test_restoring_names_the_characters_unless_it_is_the_whole_circle(exalted, azure):
    jade = exalted.create_character("Jade")
    entry = exalted.run_action("refresh-party", characters=[azure], motes=True, willpower=True)
    assert entry.text == "Essence flows back to Azure Sky. Azure Sky's Willpower is restored."
    for characters in ([], [azure, jade]):
        entry = exalted.run_action("refresh-party", characters=characters, motes=True)
        assert entry.text == "Essence flows back to the circle."


def test_npcs_wound_shown_to_the_table_is_described(exalted):
    thug = exalted.create_character("Thug", npc=True)
    for action, expected in [("take-damage", "Thug takes 2 levels"), ("heal-damage", "Thug heals 2 levels")]:
        number = exalted.run_action(action, thug, kind="lethal", levels=2, audience="table").number
        entry = exalted.get_viewer(exalted.ana).get_entry_or_404(number)
        assert (entry.text, entry.body.changes) == (f"{expected} of lethal damage.", [])


@pytest.mark.parametrize(("action", "params"), [("suggest-break", {"moment": "Now"}), ("put-off-break", {})])
def test_undoing_the_rise_to_limit_10_clears_the_breaks_timing(exalted, action, params):
    jade = exalted.create_character("Jade", **AZURE_SKY, limit=9)
    rise = exalted.run_action("adjust", jade, field="limit", by=1)
    exalted.run_action(action, jade, **params)
    exalted.run_action("undo", entry=rise.number)
    sheet = exalted.get_sheet(jade)
    assert (sheet.limit, sheet.suggested_moment, sheet.break_put_off) == (9, None, False)
