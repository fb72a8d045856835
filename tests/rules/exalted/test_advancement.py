"""Purchases: X1 to X5."""

import pytest

from core.exceptions import ApplicationError, ConflictError
from core.json_paths import get_path
from tests.rules.in_memory import PLAYER


@pytest.fixture
def hero(solar_factory):
    return solar_factory(
        experience={"awarded": 30},
        essence=3,
        favored={"lore": True},
        crafts={"fire": {"name": "Fire", "rating": 2}},
        specialties={"swords": {"name": "Swords", "ability": "melee"}},
    )


@pytest.mark.parametrize(
    ("trait", "rating", "cost", "days"),
    [
        ("attributes.strength", 4, 12, 84),
        ("abilities.melee", 6, 9, 0),
        ("abilities.awareness", 3, 4, 14),
        ("abilities.sail", 1, 3, 21),
        ("crafts.fire.rating", 3, 4, 14),
        ("specialties.swords.rating", 2, 3, 21),
        ("essence", 4, 24, 84),
        ("virtues.valor", 5, 12, 0),
        ("willpower", 7, 12, 0),
    ],
)
def test_price_and_training_time(campaign, hero, trait, rating, cost, days):
    campaign.run_action("buy-trait", hero, trait=trait)
    sheet = campaign.get_sheet(hero)
    assert (get_path(sheet.as_json(), trait), sheet.experience.spent) == (rating, cost)
    assert [reminder.day for reminder in campaign.state.reminders.values()] == ([days] if days else [])
    assert sheet.willpower == (7 if trait == "willpower" else 6)


def test_essence_3_needs_no_training(campaign, azure):
    price = campaign.ask_question("purchase-price", azure, trait="essence")
    assert (price.cost, price.training_days) == (16, 0)


@pytest.mark.parametrize(("ability", "total"), [("sail", 9), ("lore", 7), ("archery", 7)])
def test_ability_from_0_to_3(campaign, hero, ability, total):
    for _ in range(3):
        campaign.run_action("buy-trait", hero, by=PLAYER, trait=f"abilities.{ability}")
    assert campaign.get_sheet(hero).abilities[ability] == 0
    assert [item.kind for item in campaign.get_pending_items(hero)] == ["purchase"] * 3
    for _ in range(3):
        campaign.run_action("decide-purchase", hero, approve=True)
    sheet = campaign.get_sheet(hero)
    assert (sheet.abilities[ability], sheet.experience.spent, sheet.purchases) == (3, total, {})


@pytest.mark.parametrize(
    ("trait", "ability", "collection", "cost"),
    [
        ("charms", "melee", "charms", 8),
        ("charms", "sail", "charms", 10),
        ("spells", None, "charms", 10),
        ("specialties", "sail", "specialties", 3),
    ],
)
def test_item_is_added_on_approval(campaign, hero, trait, ability, collection, cost):
    campaign.run_action("buy-trait", hero, by=PLAYER, trait=trait, name="Storm Song", ability=ability)
    campaign.run_action("decide-purchase", hero, training_days=5)
    sheet = campaign.get_sheet(hero)
    assert (getattr(sheet, collection)["storm_song"].ability, sheet.experience.spent) == (ability or "occult", cost)
    assert [reminder.day for reminder in campaign.state.reminders.values()] == [5]


@pytest.mark.parametrize(
    ("action", "params", "expected"),
    [
        ("decide-purchase", {"cost": 1}, (6, 1)),
        ("decide-purchase", {"approve": False}, (5, 0)),
        ("withdraw-purchase", {}, (5, 0)),
    ],
)
def test_purchase_is_settled_once(campaign, hero, action, params, expected):
    number = campaign.run_action("buy-trait", hero, by=PLAYER, trait="abilities.melee").number
    campaign.run_action(action, hero, purchase=number, **params)
    sheet = campaign.get_sheet(hero)
    assert (sheet.abilities["melee"], sheet.experience.spent) == expected
    with pytest.raises(ConflictError, match=f"no purchase from entry {number}"):
        campaign.run_action("decide-purchase", hero, purchase=number)


def test_approval_checks_the_rating_and_the_experience_again(campaign, hero):
    campaign.run_action("buy-trait", hero, by=PLAYER, trait="abilities.melee")
    campaign.run_action("buy-trait", hero, trait="abilities.melee", cost=25)
    with pytest.raises(ConflictError, match="the next step is now Melee 7"):
        campaign.run_action("decide-purchase", hero)
    with pytest.raises(ConflictError, match="has 5 experience left, and Melee 7 costs 6"):
        campaign.run_action("decide-purchase", hero, cost=6)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"trait": "willpower"}, "has 6 experience left after the purchases that wait, and Willpower 7 costs 12"),
        ({"trait": "abilities.war"}, "no trait “abilities.war”"),
        ({"trait": "limit"}, "no trait “limit”"),
        ({"trait": "abilities.sail", "cost": 0}, "Only the Storyteller can change a price"),
        ({"trait": "charms"}, "name of the Charm"),
        ({"trait": "charms", "name": "X", "ability": "cooking"}, "not an Ability"),
        ({"trait": "specialties", "name": "X"}, "Choose the Ability"),
        ({"trait": "specialties", "name": "swords", "ability": "melee"}, "already has the specialty"),
    ],
)
def test_invalid_purchase_is_rejected(campaign, hero, params, message):
    campaign.run_action("buy-trait", hero, by=PLAYER, trait="essence")
    with pytest.raises(ApplicationError, match=message):
        campaign.run_action("buy-trait", hero, by=PLAYER, **params)


def test_highest_rating_cannot_rise(campaign, solar_factory):
    with pytest.raises(ConflictError, match="Essence can't rise past 10"):
        campaign.run_action("buy-trait", solar_factory(essence=10), trait="essence", cost=0)


def test_edit_names_each_rating_and_its_change(campaign, azure):
    sheet = {"abilities": {"awareness": 5}, "willpower": 5, "concept": "Duellist"}
    assert campaign.run_action("edit-character", azure, by=PLAYER, version=0, sheet=sheet).text == (
        "Azure Sky's sheet is edited. Awareness rises by 3, from 2 to 5. Willpower falls by 1, from 6 to 5."
    )
