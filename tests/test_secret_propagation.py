"""A secret stays hidden through every action that can follow it, and through that action's undo.

The actions come from each game's registry and their inputs from their schemas, so a new action is tested automatically.
"""

import pytest
from django.db import transaction

from campaigns.models import Member
from play.actions import get_actions
from rules.rising_legends.options import REALISTIC_RULES
from tests.support.factories import AZURE_SKY, CampaignFixture
from tests.support.random_actions import RandomActionGenerator

pytestmark = pytest.mark.django_db

MARKER = "xqsecret"
# Actions whose purpose is to give more members access.
DISCLOSING_ACTIONS = {"reveal", "hand-over", "set-hidden"}


class DefaultAudienceGenerator(RandomActionGenerator):
    """Acts as the game master or as Ana, and never chooses an audience or shows a hidden NPC."""

    def get_member(self, role="game_master"):
        members = Member.objects.select_related("campaign").filter(campaign=self.campaign_id, role=role)
        return members.earliest("number")

    def _generate_value(self, schema, root_schema, name=""):
        value = super()._generate_value(schema, root_schema, name)
        if isinstance(value, dict):
            return {field: item for field, item in value.items() if field not in {"audience", "hidden"}}
        return value


def create_exalted_secrets():
    game = CampaignFixture("exalted")
    azure = game.create_character("Azure", **AZURE_SKY, limit=10)
    jade = game.create_character("Jade", actor=game.ben)
    private = {"actor": game.ana, "audience": "private"}
    game.run_action("claim-reduction", azure, deed=f"{MARKER} deed", **private)
    game.run_action("suggest-break", azure, moment=f"{MARKER} moment", **private)
    # The generator's input names the saved roll with the key `dodge`.
    game.run_action("save-roll", azure, name="Dodge", text=f"5 # {MARKER} label", **private)
    game.run_action("ask-virtue-roll", azure, virtue="valor", audience="private")
    spy = game.create_character(f"{MARKER} spy", npc=True, hidden=True)
    game.run_action("ask-circle", characters=[spy], text=f"3 # {MARKER} call")
    required_actions = {"decide-reduction", "end-story", "put-off-break", "limit-break", "copy-character", "end-scene"}
    return game, [azure, jade], required_actions


def create_rising_legends_secrets():
    game = CampaignFixture("rising_legends", realistic_rules=list(REALISTIC_RULES))
    maren = game.create_character("Maren")
    onyx = game.create_character("Onyx", actor=game.gwen)
    jade = game.create_character("Jade", actor=game.ben)
    game.run_action("attack", maren, actor=game.ana, target=onyx, damage=0, damage_type=MARKER, audience="private")
    items = {"knife": {"name": f"{MARKER} knife", "kind": "weapon", "durability": 9}}
    spy = game.create_character(f"{MARKER} spy", npc=True, hidden=True, items=items)
    game.run_action("attack", spy, target=jade, item="knife", damage=0)
    return game, [maren, onyx, jade], {"decide-proposal", "withdraw-proposal", "repeat-attack", "end-story"}


def read_campaign(game, person, character_ids):
    """Return the responses to `person` that can contain a sheet or an entry, by path."""
    api_url = f"/api/v1/campaigns/{game.id}"
    paths = [f"{api_url}/log/", f"{api_url}/characters/", f"/campaigns/{game.id}/", f"/campaigns/{game.id}/journal/1/"]
    paths += [f"/characters/{character_ids[0]}/", f"/api/v1/characters/{character_ids[0]}/export/"]
    responses = {path: person.client.get(path) for path in paths}
    assert {path for path, response in responses.items() if response.status_code != 200} == set()
    return {path: response.getvalue().decode().lower() for path, response in responses.items()}


def assert_no_leak(game, character_ids, description):
    # Ana's requests fill the fragment cache first, so a key that omits the reader would serve her HTML to Ben.
    game.ana.client.get(f"/characters/{character_ids[0]}/")
    leaking_paths = [path for path, text in read_campaign(game, game.ben, character_ids).items() if MARKER in text]
    assert leaking_paths == [], description


@pytest.fixture(params=[create_exalted_secrets, create_rising_legends_secrets])
def scenario(request):
    return request.param()


def get_action_names(game):
    return sorted(get_actions(game.campaign.game).keys() - DISCLOSING_ACTIONS)


def test_secrets_stay_hidden_after_each_action_and_its_undo(scenario, monkeypatch):
    game, character_ids, required_actions = scenario
    assert MARKER in read_campaign(game, game.ana, character_ids)[f"/characters/{character_ids[0]}/"]
    assert_no_leak(game, character_ids, "before any action")
    generator = DefaultAudienceGenerator(game.id, 1, monkeypatch)
    executed_actions = set()
    for name in get_action_names(game):
        with transaction.atomic():
            if number := generator.try_action(name):
                executed_actions.add(name)
                assert_no_leak(game, character_ids, f"after {name}")
                if generator.try_action("undo", {"entry": number}):
                    assert_no_leak(game, character_ids, f"after undoing {name}")
            transaction.set_rollback(True)
    assert required_actions <= executed_actions


@pytest.mark.parametrize("seed", range(2))
def test_secrets_stay_hidden_after_a_sequence_of_all_actions(scenario, monkeypatch, seed):
    """Reaches the actions that need an earlier one, such as a turn in a fight."""
    game, character_ids, _ = scenario
    generator = DefaultAudienceGenerator(game.id, seed, monkeypatch)
    names = get_action_names(game) * 2
    generator.random.shuffle(names)
    for index, name in enumerate(names):
        generator.try_action(name)
        # The log is read one page at a time, so check before an entry can leave the first page.
        if index % 20 == 0 or index == len(names) - 1:
            assert_no_leak(game, character_ids, f"after {names[: index + 1]}")
