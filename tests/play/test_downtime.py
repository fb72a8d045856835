"""Reminders, counters, purchases and the ledger in both games, through the database and the pages."""

import pytest

from archives.verification import verify_stored_campaign
from core.exceptions import ApplicationError, ConflictError

TRAITS = {"exalted": "abilities.sail", "rising_legends": "skills.poise"}
ITEMS = {"exalted": "charms", "rising_legends": "abilities"}


@pytest.fixture(params=["exalted", "legends"])
def game(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def hero(game):
    character_id = game.create_character("Hero")
    game.run_action("award-experience", points=20)
    return character_id


def read_everything(game, person, hero):
    campaign_path, character_path = f"/campaigns/{game.id}/", f"/characters/{hero}/"
    paths = [campaign_path, f"{campaign_path}log/", character_path, f"{character_path}why/experience/"]
    return "".join(person.client.get(path).text + person.api_client.get(f"/api/v1{path}").text for path in paths)


def test_reminder_comes_up_on_its_day_for_the_game_master_only(game, hero):
    def is_listed():
        return "Day 3: The debt falls due" in game.gwen.client.get(f"/campaigns/{game.id}/").text

    number = game.run_action("add-reminder", text="The debt falls due", in_days=3).number
    game.run_action("advance-time", days=2, hours=23)
    assert not is_listed()
    assert "The debt" in game.gwen.client.get(f"/campaigns/{game.id}/questions/time-preview/?hours=1").text
    game.run_action("advance-time", hours=1)
    assert is_listed()
    dismissal = game.run_action("dismiss-reminder", reminder=number)
    assert not is_listed()
    game.run_action("undo", entry=dismissal.number)
    assert is_listed()
    assert "The debt" not in read_everything(game, game.ana, hero)
    verify_stored_campaign(game.id)


@pytest.mark.parametrize(("params", "message"), [({"day": 0}, "day 0 has passed"), ({}, "either a day or")])
def test_invalid_reminder_is_rejected(exalted, params, message):
    exalted.run_action("advance-time")
    with pytest.raises(ApplicationError, match=message):
        exalted.run_action("add-reminder", text="Debt", **params)


def test_one_undo_reverts_a_rest(exalted):
    hero = exalted.create_character("Hero", health={"lethal": 4}, temporary_willpower=0)
    before = exalted.get_sheet(hero), exalted.campaign.state
    entry = exalted.run_action("advance-time", days=5, hours=3, activity="resting")
    assert "heals after 21 hours of rest" in exalted.ana.client.get(f"/characters/{hero}/").text
    exalted.run_action("undo", entry=entry.number)
    assert (exalted.get_sheet(hero), exalted.campaign.state) == before
    verify_stored_campaign(exalted.id)


def test_purchase_is_approved_listed_in_the_ledger_and_undone(game, hero):
    game.run_action("buy-trait", hero, actor=game.ana, trait=TRAITS[game.campaign.system])
    assert ">Approve<" in game.gwen.client.get(f"/campaigns/{game.id}/").text
    before = game.get_sheet(hero)
    game.run_action("undo", entry=game.run_action("withdraw-purchase", hero, actor=game.ana).number)
    approval = game.run_action("decide-purchase", hero, cost=4)
    ledger = game.ben.client.get(f"/characters/{hero}/why/experience/").text
    assert all(text in ledger for text in ("<b>+20</b>", "<b>−4</b>", "Hero buys", "<b>16</b> left"))
    with pytest.raises(ConflictError, match="Without that entry"):
        game.run_action("undo", entry=approval.number - 4)
    game.run_action("undo", entry=approval.number)
    assert (game.get_sheet(hero), game.campaign.state.reminders) == (before, {})
    verify_stored_campaign(game.id)


def test_private_purchase_and_its_refusal_stay_private(game, hero):
    params = {"trait": ITEMS[game.campaign.system], "name": "Traitor's Kiss", "audience": "private"}
    game.run_action("buy-trait", hero, actor=game.ana, **params)
    assert "Kiss" in read_everything(game, game.ana, hero)
    assert "Kiss" not in read_everything(game, game.ben, hero)
    game.run_action("decide-purchase", hero, approve=False)
    assert "Kiss" not in read_everything(game, game.ben, hero)


def test_npc_purchase_with_training_is_private(game):
    npc = game.create_character("Spy", npc=True)
    entry = game.run_action("buy-trait", npc, trait=TRAITS[game.campaign.system], cost=0, training_days=3)
    assert entry.body.audience == "private"


def test_counter_has_bounds_history_and_undo(game, hero):
    game.run_action("add-counter", hero, actor=game.ana, name="Jade obols", value=2, maximum=5)
    field = "counters.jade_obols.value"
    entry = game.run_action("adjust", hero, actor=game.ana, field=field, by=9, note="Loot")
    assert entry.text == "Hero: Jade obols goes from 2 to 5."
    assert "Loot" in game.ben.client.get(f"/characters/{hero}/why/{field}/").text
    game.run_action("undo", entry=entry.number)
    assert "Jade obols&nbsp;<b>2</b>" in game.gwen.client.get(f"/campaigns/{game.id}/").text
    game.run_action("remove-counter", hero, counter="jade_obols")
    assert game.get_sheet(hero).counters == {}
    verify_stored_campaign(game.id)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"name": "JADE"}, "already has a counter"),
        ({"name": "Rice", "value": 3, "maximum": 2}, "above the maximum"),
        ({"name": "Rice", "audience": "private"}, "can't be private"),
    ],
)
def test_invalid_counter_is_rejected(exalted, azure, params, message):
    exalted.run_action("add-counter", azure, name="Jade")
    with pytest.raises(ApplicationError, match=message):
        exalted.run_action("add-counter", azure, **params)
