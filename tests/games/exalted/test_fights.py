"""Fights through the database and HTTP: the API's fields, secrecy, undo and replay."""

import html
import json
import random
import re
from collections import Counter
from contextlib import suppress
from functools import partial

import pytest

from archives.verification import verify_stored_campaign
from core.exceptions import ApplicationError
from rules.engine.dice import Dice
from tests.rules.exalted.combat.arena import ALL_RULES, CHARMS, FIGHTER, SWORD, build_faces
from tests.support.factories import CampaignFixture

pytestmark = pytest.mark.django_db

MARKER = "xqsecret"
SECRET_FIGHTER = FIGHTER | {
    "weapons": {"sword": SWORD | {"name": MARKER}},
    "charms": {key: charm | {"name": f"{MARKER} {key}"} for key, charm in CHARMS.items()},
}


def create_fight(rules):
    game = CampaignFixture("exalted", combat_rules=rules)
    game.solar = game.create_character("Azure", **FIGHTER, charms=CHARMS)
    game.foe = game.create_character("Foe", npc=True, **SECRET_FIGHTER)
    return game


def test_api_reports_stats_and_ticks_and_locks_the_rules_during_a_fight():
    game = create_fight("2e")
    api = game.gwen.api_client
    stats = api.get(f"/api/v1/characters/{game.solar}/questions/combat-stats/").json()
    assert (stats["soak"], stats["dodge"]) == ({"bashing": 3, "lethal": 1, "aggravated": 0}, 5)
    assert stats["weapons"]["sword"].items() >= {"attack": 10, "parry": 5, "damage": 7}.items()
    assert game.ana.api_client.get(f"/api/v1/characters/{game.foe}/questions/combat-stats/").status_code == 404

    game.run_action("roll-turn-order", faces={"join_battle": build_faces(1, 5) + build_faces(3, 5)})
    turns = game.ana.api_client.get(f"/api/v1/campaigns/{game.id}/turns/").json()
    assert (turns["tick"], [(slot["name"], slot["tick"]) for slot in turns["order"]]) == (0, [("Foe", 0), ("Azure", 2)])
    response = api.patch(f"/api/v1/campaigns/{game.id}/", {"combat_rules": "1e"})
    assert (response.status_code, "during a fight" in response.json()["detail"]) == (409, True)
    game.run_action("end-conflict")
    assert api.patch(f"/api/v1/campaigns/{game.id}/", {"combat_rules": "1e"}).json()["combat_rules"] == "1e"


def test_attack_is_one_line_in_the_log_with_its_steps_under_details():
    game = create_fight("1e")
    faces = {"attack": build_faces(1, 10), "damage": build_faces(2, 7)}
    entry = game.run_action("attack", game.solar, target=game.foe, weapon="sword", defense="none", faces=faces)
    log = game.gwen.client.get(f"/campaigns/{game.id}/log/").text
    assert ">Azure hits Foe with Sword: 2 levels of lethal damage.<" in log
    assert "Raw damage" not in log
    path = f"/campaigns/{game.id}/log/{entry.number}/"
    assert "Raw damage 8 (Strength 4 + Weapon 3 + Successes 1) less soak 1" in game.gwen.client.get(path).text
    assert "Raw damage" not in game.ana.client.get(path).text


def test_player_sees_an_npcs_anima_level_and_the_rules_page_marks_sources():
    game = create_fight("1e")
    game.run_action("spend-motes", game.foe, pool="peripheral", motes=8)
    for path in (f"/campaigns/{game.id}/", f"/characters/{game.solar}/"):
        assert "Foe's anima: Aura" in game.ana.client.get(path).text
    rules_page = game.ana.client.get(f"/campaigns/{game.id}/rules/").text
    assert "Unconfirmed" in rules_page.partition('id="F3"')[2].partition("</div>")[0]


@pytest.mark.parametrize(("audience", "expected_count"), [("private", 0), ("table", 1)])
def test_onslaught_count_of_a_private_attack_does_not_reveal_its_target(audience, expected_count):
    game = create_fight("2e")
    game.run_action("roll-turn-order")
    game.run_action("attack", game.solar, target=game.foe, audience=audience)
    sheets = [user.api_client.get(f"/api/v1/characters/{game.solar}/").json()["sheet"] for user in (game.ana, game.ben)]
    assert [len(sheet["attacks_by_target"]) for sheet in sheets] == [1, expected_count]


def test_private_attack_stays_private_on_the_sheet_and_in_its_defense():
    game = create_fight("1e")
    game.run_action("attack", game.foe, target=game.solar, audience="private")
    sheets = [user.api_client.get(f"/api/v1/characters/{game.solar}/").json()["sheet"] for user in (game.ana, game.ben)]
    assert [len(sheet["incoming_attacks"]) for sheet in sheets] == [1, 0]
    assert game.run_action("defend", game.solar, actor=game.ana).body.audience == "private"


@pytest.mark.parametrize(
    ("rules", "action_count", "surprised", "expected_buttons"),
    [
        ("1e", 2, False, ["Parry", "Dodge"]),
        ("1e", 1, False, ["No defense"]),
        ("1e", 2, True, ["No defense"]),
        ("2e", 1, True, ["Parry", "Dodge"]),
    ],
)
def test_prompt_leads_with_a_defense_that_is_available(rules, action_count, surprised, expected_buttons):
    game = create_fight(rules)
    game.run_action("roll-turn-order")
    game.run_action("attack", game.solar, target=game.foe, action_count=action_count, extra_dice=-100)
    entry = game.run_action("attack", game.foe, target=game.solar, surprised=surprised)
    prompt = game.ana.client.get(f"/characters/{game.solar}/").text.partition(f'id="defend-{entry.number}"')[2]
    visible_part, _, collapsed_part = prompt.partition("</form>")[0].partition("<details")
    assert re.findall(r">([\w ]+)</button>", visible_part) == expected_buttons
    assert (">Parry</button>" in collapsed_part) == ("Parry" not in expected_buttons)


def find_again_params(game):
    page = game.ana.client.get(f"/characters/{game.solar}/").text
    match = re.search(r'hx-vals="([^"]*)">Again', page)
    return match and json.loads(html.unescape(match[1]))


@pytest.mark.parametrize("audience", [None, "private"])
def test_again_keeps_the_specialty_and_audience_of_the_last_attack(audience):
    game = CampaignFixture("exalted")
    specialties = {"duels": {"name": "Duels", "ability": "melee", "rating": 2}}
    game.solar = game.create_character("Azure", **FIGHTER | {"specialties": specialties})
    foe = game.create_character("Foe", npc=True)
    first = game.run_action(
        "attack", game.solar, actor=game.ana, target=foe, weapon="sword", specialty="duels", audience=audience
    )
    game.ana.client.post(f"/characters/{game.solar}/actions/attack/", find_again_params(game))

    second = game.ana.api_client.get(f"/api/v1/campaigns/{game.id}/log/{first.number + 1}/").json()
    assert (second["audience"], len(second["rolls"][0]["faces"])) == (audience or "table", 12)
    sheet = game.ben.api_client.get(f"/api/v1/characters/{game.solar}/").json()["sheet"]
    assert (sheet["last_attack"] is None) == (audience == "private")


def test_again_is_not_offered_against_a_dead_target():
    game = create_fight("1e")
    game.run_action("attack", game.solar, target=game.foe)
    assert find_again_params(game)["target"] == game.foe
    game.run_action("set-status", game.foe, status="dead")
    assert find_again_params(game) is None


def choose_action(rng, fighters):
    """Return (action, character id, params)."""
    character, target = rng.sample(fighters, 2)
    boosts = {"stunt": rng.randint(0, 2), "mote_pool": rng.choice(["personal", "peripheral"])}
    attack = boosts | {
        "target": target,
        "weapon": rng.choice(["sword"] * 4 + ["kick", "presence"]),
        "action_count": rng.choice([None, None, 2, 3]),
        "charms": rng.sample(["first.2", "third", "edge", "focus"], rng.randint(0, 1)),
    }
    defense = boosts | {"charms": rng.sample(["wall", "perfect", "reflex", "skin"], rng.randint(0, 1))}
    return rng.choice(
        [
            *[("attack", character, attack)] * 6,
            *[("defend", fighters[0], defense)] * 3,
            *[("next-turn", None, {"action": rng.choice([None, None, "guard", "aim"]), "target": target})] * 4,
            ("heal-damage", character, {"kind": "lethal", "levels": 3}),
            ("take-stunt-reward", character, {}),
            ("resist-hit", character, {"check": "knockdown"}),
            ("answer-influence", character, {}),
            ("set-tick", character, {"tick": rng.randint(0, 40)}),
            ("stabilize", character, {}),
            ("roll-turn-order", None, {"characters": fighters}),
        ]
    )


def snapshot_fight(game):
    campaign = game.campaign
    return campaign.state, {character.pk: character.sheet for character in campaign.characters.all()}


@pytest.mark.parametrize("rules", ALL_RULES)
def test_random_fight_replays_keeps_secrets_and_can_be_undone(rules, monkeypatch):
    rng = random.Random(rules)
    monkeypatch.setattr("play.services.actions.Dice", partial(Dice, die=lambda sides: rng.randint(1, sides)))
    game = create_fight(rules)
    spy = game.create_character(f"{MARKER} spy", npc=True, hidden=True, extra=True, **SECRET_FIGHTER)
    fighters = [game.solar, game.foe, spy]
    before = snapshot_fight(game)
    entries = [game.run_action("roll-turn-order", characters=fighters)]
    if rules != "1e":
        faces = {"attack": [10] * 10}
        social_attack = {"weapon": "presence", "extra_dice": 9, "defense": "none", "faces": faces}
        entries.append(game.run_action("attack", game.foe, target=game.solar, **social_attack))
        entries.append(game.run_action("answer-influence", game.solar, actor=game.ana))
        entries.append(game.run_action("set-tick", game.foe, tick=9))
    for _ in range(90):
        action, character, params = choose_action(rng, fighters)
        actor = game.ana if character == game.solar and rng.random() < 0.7 else game.gwen
        with suppress(ApplicationError):
            entries.append(game.run_action(action, character, actor=actor, **params))
    counts = Counter(entry.body.action for entry in entries)
    assert min(counts[action] for action in ("attack", "defend", "next-turn")) >= 2
    verify_stored_campaign(game.id)

    log = game.ana.api_client.get(f"/api/v1/campaigns/{game.id}/log/?limit=100")
    pages = [game.ana.client.get(path) for path in (f"/campaigns/{game.id}/", f"/characters/{game.solar}/")]
    for response in (log, *pages):
        assert (response.status_code, MARKER in response.text, spy in response.text) == (200, False, False)
    for entry in log.json()["results"]:
        assert {change["character"] for change in entry["changes"]} <= {game.solar, None}
        assert not {event["kind"] for event in entry["events"]} & {"exalted.damage_steps"}
        for roll in entry["rolls"]:
            assert roll["character"] == game.solar or roll["terms"] == []
            assert roll["name"] == "roll" or roll["difficulty"] is None

    for entry in reversed(entries):
        if entry.body.changes:
            game.run_action("undo", entry=entry.number)
    assert snapshot_fight(game) == before
    verify_stored_campaign(game.id)
