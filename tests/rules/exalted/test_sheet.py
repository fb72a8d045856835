import pytest

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from rules.exalted.game import Exalted
from rules.exalted.sheet import ExaltedSheet
from rules.exalted.traits import CASTE_ABILITIES
from tests.rules.exalted.helpers import botch_limit_roll, trigger_compulsion
from tests.rules.in_memory import PLAYER


def edit_sheet(campaign, character, **sheet):
    return campaign.run_action("edit-character", character, by=PLAYER, version=0, sheet=sheet)


def test_a_partial_sheet_takes_defaults_and_round_trips(campaign):
    sheet = campaign.get_sheet(
        campaign.create_character("Jade", virtues={"valor": 4, "compassion": 3}, caste="Full Moon")
    )
    assert (sheet.edition, sheet.exalt_type, sheet.essence, sheet.caste) == (1, "solar", 2, "full_moon")
    assert (sheet.willpower, sheet.temporary_willpower) == (7, 7)
    assert (sheet.virtues["temperance"], sheet.attributes["wits"], sheet.abilities["lore"]) == (1, 1, 0)
    assert ExaltedSheet.model_validate(sheet.as_json()) == sheet


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ({"virtues": {"valor": 11}}, "Valor must be at most 10."),
        ({"limit": -1}, "Limit must be at least 0."),
        ({"willpower": "six"}, "Willpower must be a whole number."),
        ({"edition": 3}, "Edition must be at most 2."),
    ],
)
def test_invalid_rating_error_names_the_field(campaign, sheet, message):
    with pytest.raises(InvalidInputError) as exc_info:
        campaign.create_character("Jade", **sheet)
    assert exc_info.value.detail == message


def test_each_edition_has_its_own_caste_abilities():
    assert CASTE_ABILITIES[1]["dawn"] == ("archery", "brawl", "martial_arts", "melee", "thrown")
    assert CASTE_ABILITIES[2]["dawn"] == ("archery", "martial_arts", "melee", "thrown", "war")
    assert CASTE_ABILITIES[2]["zenith"][0] == "integrity"


def test_max_motes_are_derived_for_solars_and_explicit_for_others(campaign, solar_factory):
    azure = campaign.get_sheet(solar_factory())
    lunar = campaign.get_sheet(solar_factory(exalt_type="lunar", motes={"personal": {"maximum": 14}}))
    assert (azure.get_max_motes("personal"), azure.get_max_motes("peripheral")) == (12, 30)
    assert (lunar.get_max_motes("personal"), lunar.get_max_motes("peripheral")) == (14, 0)


@pytest.mark.parametrize(
    "change",
    [
        {"limit": 0},
        {"limit_reduced": 0},
        {"temporary_willpower": 9},
        {"scene_penalty": False},
        {"health": {"lethal": 0}},
        {"motes": {"personal": {"spent": 0}}},
        {"motes": None},
        {"claims": {"1": {"deed": "Forged."}}},
        {"experience": {"awarded": 99}},
    ],
)
def test_edit_rejects_action_only_fields(campaign, solar_factory, change):
    tracked_fields = {"health": {"lethal": 1}, "motes": {"personal": {"spent": 3}}}
    with pytest.raises(InvalidInputError, match="only an action can change it"):
        edit_sheet(campaign, solar_factory(limit=5, limit_reduced=2, scene_penalty=True, **tracked_fields), **change)


def test_a_player_cannot_switch_limit_off_or_on(campaign, solar_factory):
    with pytest.raises(ForbiddenError, match="only the Storyteller"):
        edit_sheet(campaign, solar_factory(limit=10), exalt_type="mortal")
    with pytest.raises(ForbiddenError, match="only the Storyteller"):
        edit_sheet(campaign, solar_factory(exalt_type="lunar"), limit_switched_on=True)


def test_player_cannot_edit_virtues_during_a_compulsion(campaign, azure):
    trigger_compulsion(campaign, azure)
    with pytest.raises(ConflictError, match="while a Virtue compels"):
        edit_sheet(campaign, azure, virtues={"conviction": 4})


def test_new_or_copied_character_has_no_pending_items(campaign, solar_factory, azure):
    forged = solar_factory(claims={"1": {"deed": "Forged."}}, compulsion={"virtue": "valor"})
    botch_limit_roll(campaign, azure)
    copy = str(campaign.run_action("copy-character", azure).involved[-1])
    assert (campaign.get_pending_items(forged), campaign.get_pending_items(copy), campaign.get_sheet(copy).limit) == (
        [],
        [],
        1,
    )


@pytest.mark.parametrize(("keep_wounds", "expected"), [(False, (0, 0, 2, 6)), (True, (3, 4, 2, 1))])
def test_copy_resets_damage_and_resources_unless_keep_wounds_is_set(campaign, solar_factory, keep_wounds, expected):
    azure = solar_factory(health={"lethal": 3}, motes={"personal": {"spent": 4, "committed": 2}}, temporary_willpower=1)
    copy = campaign.get_sheet(str(campaign.run_action("copy-character", azure, keep_wounds=keep_wounds).involved[-1]))
    motes = copy.motes.personal
    assert (copy.health.lethal, motes.spent, motes.committed, copy.temporary_willpower) == expected


def test_lowering_ratings_clamps_willpower_motes_and_damage(campaign, solar_factory):
    azure = solar_factory(
        motes={"personal": {"spent": 10, "committed": 2}}, extra_levels={"minus_1": 2}, health={"lethal": 9}
    )
    edit_sheet(campaign, azure, willpower=3, essence=1, extra_levels={"minus_1": 0})
    sheet = campaign.get_sheet(azure)
    assert (sheet.temporary_willpower, sheet.motes.personal.spent, sheet.health.lethal) == (3, 4, 7)


def test_the_rulebook_has_every_rule_once():
    numbers = [rule.number for rules in Exalted.rulebook.values() for rule in rules]
    assert len(numbers) == len(set(numbers))
    assert {*numbers} >= {f"D{number}" for number in range(1, 12)} | {f"L{number}" for number in range(1, 18)}
