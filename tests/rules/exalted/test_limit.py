import pytest

from core.exceptions import ConflictError, ForbiddenError
from tests.rules.exalted.helpers import botch_limit_roll, get_roll_terms, override_virtue, trigger_compulsion
from tests.rules.in_memory import PLAYER


def get_pending_kinds(campaign, character):
    return [item.kind for item in campaign.get_pending_items(character)]


@pytest.mark.parametrize(
    ("consequence", "limit", "dice", "breaking"),
    [
        ("extra_limit", 2, 5, False),
        ("break", 0, 5, True),
        ("scene_penalty", 1, 3, False),
        ("other", 1, 5, False),
        ("none", 1, 5, False),
    ],
)
def test_l8_resolve_botch_applies_the_chosen_consequence(campaign, azure, consequence, limit, dice, breaking):
    botch_limit_roll(campaign, azure)
    campaign.run_action("resolve-botch", azure, consequence=consequence)
    sheet = campaign.get_sheet(azure)
    assert (sheet.limit, sheet.breaking, sheet.botches) == (limit, breaking, {})
    assert campaign.ask_question("roll-odds", azure, dice=5).dice == dice


def test_l8_scene_penalties_do_not_stack_and_end_with_the_scene(campaign, azure):
    for _ in range(2):
        botch_limit_roll(campaign, azure)
        campaign.run_action("resolve-botch", azure, consequence="scene_penalty")
    assert campaign.ask_question("roll-odds", azure, dice=5).dice == 3
    campaign.run_action("end-scene")
    assert campaign.ask_question("roll-odds", azure, dice=5).dice == 5


def test_l8_botches_are_resolved_oldest_first_or_by_entry_number(campaign, solar_factory):
    azure = solar_factory(temporary_willpower=10)
    entry_numbers = [botch_limit_roll(campaign, azure).number for _ in range(6)]
    assert entry_numbers[0] < 10 < entry_numbers[-1]
    campaign.run_action("resolve-botch", azure, consequence="none")
    campaign.run_action("resolve-botch", azure, consequence="none", botch=entry_numbers[2])
    assert [int(item.key) for item in campaign.get_pending_items(azure)] == [entry_numbers[1], *entry_numbers[3:]]
    with pytest.raises(ConflictError, match=f"no botch from entry {entry_numbers[0]}"):
        campaign.run_action("resolve-botch", azure, consequence="none", botch=entry_numbers[0])


def test_l10_limit_is_capped_at_10_without_an_automatic_break(campaign, solar_factory):
    azure = solar_factory(limit=9)
    assert "on the brink" in botch_limit_roll(campaign, azure).text
    campaign.run_action("resolve-botch", azure, consequence="extra_limit")
    override_virtue(campaign, azure, 2)
    assert (campaign.get_sheet(azure).limit, get_pending_kinds(campaign, azure)) == (10, ["brink"])


def test_l10_brink_subtracts_2_dice_from_every_roll(campaign, solar_factory):
    azure = solar_factory(limit=10)
    outcomes = [
        campaign.run_action("roll", azure, dice=5),
        campaign.run_action("roll", azure, dice=5, damage=True),
        trigger_compulsion(campaign, azure),
    ]
    outcomes.append(campaign.run_action("override-virtue", azure))
    assert all(("On the brink", -2) in get_roll_terms(outcome.rolls[0]) for outcome in outcomes)
    assert [len(outcome.rolls[0].faces) for outcome in outcomes] == [3, 3, 2, 1]


def test_l11_limit_break_requires_the_storyteller_and_limit_10(campaign, solar_factory):
    with pytest.raises(ForbiddenError):
        campaign.run_action("limit-break", solar_factory(limit=10), by=PLAYER)
    with pytest.raises(ConflictError, match="has Limit 9"):
        campaign.run_action("limit-break", solar_factory(limit=9))


def test_l11_l12_break_resets_limit_and_pending_items_and_lasts_until_ended(campaign, solar_factory):
    azure = solar_factory(limit=9)
    botch_limit_roll(campaign, azure)
    trigger_compulsion(campaign, azure)
    assert campaign.run_action("limit-break", azure).text.startswith("Azure Sky Breaks, and Berserk Anger takes hold.")
    campaign.run_action("end-scene")
    assert (campaign.get_sheet(azure).limit, campaign.get_sheet(azure).temporary_willpower) == (0, 9)
    assert get_pending_kinds(campaign, azure) == ["breaking"]
    campaign.run_action("end-break", azure)
    assert (get_pending_kinds(campaign, azure), campaign.get_sheet(azure).temporary_willpower) == ([], 9)
    with pytest.raises(ConflictError, match="not Breaking"):
        campaign.run_action("end-break", azure)


def test_l11_postponed_break_is_pending_again_after_a_suggestion_or_scene_end(campaign, solar_factory):
    azure = solar_factory(limit=10)
    campaign.run_action("put-off-break", azure, note="Not in the library.")
    assert get_pending_kinds(campaign, azure) == []
    campaign.run_action("suggest-break", azure, by=PLAYER, moment="When the duke laughs.")
    assert (get_pending_kinds(campaign, azure), campaign.get_sheet(azure).suggested_moment) == (
        ["brink"],
        "When the duke laughs.",
    )
    campaign.run_action("put-off-break", azure)
    campaign.run_action("end-scene")
    assert (get_pending_kinds(campaign, azure), campaign.get_sheet(azure).suggested_moment) == (["brink"], None)


@pytest.mark.parametrize(
    ("sheet", "params", "expected"),
    [({}, {}, 10), ({}, {"willpower": 1}, 7), ({"flaw": None}, {}, 6), ({"temporary_willpower": 18}, {}, 20)],
)
def test_l12_a_break_restores_willpower(campaign, solar_factory, sheet, params, expected):
    azure = solar_factory(limit=10, **sheet)
    campaign.run_action("limit-break", azure, **params)
    assert campaign.get_sheet(azure).temporary_willpower == expected


def test_l16_player_can_raise_limit_and_only_the_storyteller_can_lower_it(campaign, azure):
    assert "on the brink" in campaign.run_action("adjust", azure, by=PLAYER, field="limit", by_=12).text
    with pytest.raises(ForbiddenError):
        campaign.run_action("adjust", azure, by=PLAYER, field="limit", by_=-1)
    campaign.run_action("adjust", azure, field="limit", by_=-3)
    assert (
        campaign.get_sheet(azure).limit,
        campaign.get_sheet(azure).get_allowance(campaign.options),
        get_pending_kinds(campaign, azure),
    ) == (
        7,
        2,
        [],
    )


def test_l12_standard_flaw_name_sets_the_default_virtue(campaign, solar_factory):
    azure = solar_factory(limit=10, flaw={"name": "Heart of Tears"})
    assert "regains 3 Willpower" in campaign.run_action("limit-break", azure).text
