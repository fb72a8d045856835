import pytest

from core.exceptions import ConflictError, InvalidInputError
from tests.rules.in_memory import PLAYER


def test_d6_most_severe_damage_fills_the_first_levels(campaign, solar_factory):
    azure = solar_factory(extra_levels={"minus_0": 1})
    for kind in ("bashing", "aggravated", "lethal"):
        campaign.run_action("take-damage", azure, by=PLAYER, kind=kind)
    sheet = campaign.get_sheet(azure)
    assert sheet.health_levels[:4] == [
        ("−0", 0, "aggravated"),
        ("−0", 0, "lethal"),
        ("−1", -1, "bashing"),
        ("−1", -1, None),
    ]
    assert sheet.wound_penalty == -1
    campaign.run_action("heal-damage", azure, kind="bashing", levels=5)
    assert campaign.get_sheet(azure).wound_penalty == 0


def test_d6_severe_damage_replaces_lighter_damage_on_a_full_track(campaign, azure):
    assert "falls, Incapacitated" in campaign.run_action("take-damage", azure, kind="bashing", levels=7).text
    campaign.run_action("take-damage", azure, kind="lethal", levels=2)
    assert campaign.get_sheet(azure).health.as_json() == {"bashing": 5, "lethal": 2, "aggravated": 0, "dying": 0}


@pytest.mark.parametrize(("before", "expected"), [(1, 3), (5, 6), (9, 9)])
def test_d9_morning_roll_restores_willpower_up_to_the_rating(campaign, solar_factory, before, expected):
    azure = solar_factory(temporary_willpower=before)
    campaign.run_action("regain-willpower", azure, by=PLAYER, faces={"conviction": [10]})
    assert (campaign.get_sheet(azure).temporary_willpower, campaign.get_pending_items(azure)) == (expected, [])


def test_committed_motes_are_not_regained_until_released(campaign, azure):
    campaign.run_action("spend-motes", azure, motes=5, commit=True)
    campaign.run_action("spend-motes", azure, motes=7)
    with pytest.raises(ConflictError, match="0 motes of personal Essence left"):
        campaign.run_action("spend-motes", azure, motes=1)
    campaign.run_action("regain-motes", azure, motes=99)
    campaign.run_action("release-motes", azure, motes=5)
    assert campaign.get_sheet(azure).motes.personal.as_json() == {"spent": 5, "committed": 0}


def test_adjust_is_clamped_to_the_mote_pool_and_health_track(campaign, solar_factory):
    azure = solar_factory(motes={"personal": {"committed": 5}}, health={"lethal": 3})
    for field in ("motes.personal.spent", "health.bashing", "temporary_willpower"):
        campaign.run_action("adjust", azure, by=PLAYER, field=field, by_=99)
    sheet = campaign.get_sheet(azure)
    assert (sheet.motes.personal.spent, sheet.health.bashing, sheet.temporary_willpower) == (7, 4, 6)


def test_refresh_party_affects_only_active_player_characters(campaign, solar_factory):
    depleted = {"temporary_willpower": 1, "motes": {"personal": {"spent": 4, "committed": 5}}}
    characters = [
        solar_factory(**depleted),
        solar_factory(**depleted | {"temporary_willpower": 9}),
        solar_factory(**depleted),
        solar_factory(npc=True, **depleted),
    ]
    campaign.run_action("set-status", characters[2], status="away")
    campaign.run_action("refresh-party", motes=True, willpower=True)
    actual = [
        (sheet.temporary_willpower, sheet.get_remaining_motes("personal"))
        for sheet in map(campaign.get_sheet, characters)
    ]
    assert actual == [(6, 7), (9, 7), (1, 3), (1, 3)]
    with pytest.raises(InvalidInputError, match="Choose motes"):
        campaign.run_action("refresh-party")


def test_only_experience_that_was_awarded_can_be_spent(campaign, azure):
    campaign.run_action("award-experience", points=5)
    campaign.run_action("spend-experience", azure, by=PLAYER, points=4, note="Lore 1 to 2")
    with pytest.raises(ConflictError, match="has 1 experience to spend, not 2"):
        campaign.run_action("spend-experience", azure, by=PLAYER, points=2)
