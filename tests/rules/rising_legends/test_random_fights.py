"""Random fights under random rule sets. InMemoryCampaign also checks the replay and the sheet validators."""

import copy
import random
from collections import Counter

import pytest

from core.exceptions import ApplicationError, ConflictError
from core.json_paths import set_path
from rules.rising_legends.body import HUMANOID_FACES
from rules.rising_legends.game import RisingLegends
from rules.rising_legends.types import SKILLS
from tests.rules.in_memory import GAME_MASTER, OTHER_PLAYER, PLAYER
from tests.rules.rising_legends.helpers import ALL_RULES, create_campaign, create_campaign_without

ITEMS = {
    "mace": {"kind": "weapon", "reduction": 1, "damage": 5, "durability": 3},
    "bow": {"kind": "weapon", "damage": 4, "damage_type": "stabbing", "ammunition": "arrows"},
    "arrows": {"kind": "ammunition", "quantity": 4, "durability": 3},
}
ABILITIES = {duration: {"cost": 1, "skill": "magic", "dl": 4, "duration": duration} for duration in ("turns", "focus")}
ROLL_NAMES_BY_RULE = {
    "ailments": {"ailment"},
    "weapon_breakdown": {"wear"},
    "keeping_focus": {"focus"},
    "camouflage": {"craft"},
    "sanity": {"event", "sanity"},
    "sanity_recovery": {"recovery"},
}
CAMPAIGN_ACTIONS = {name for name, action in RisingLegends.actions.items() if action.scope == "campaign"}


def generate_actions(choose, character_ids):
    def choose_int(low, high):
        return choose(range(low, high + 1))

    part = choose([*HUMANOID_FACES])
    pool = choose(["grit", "grit", "energy", "resolve"])
    damage_type = choose(["bashing", "stabbing", "flowing_earth", "fire", "weak"])
    field = choose(["grit.current", "resolve_injury", "momentum", f"parts.{part}.injury", "items.arrows.quantity"])
    attack = {"target": choose(character_ids), "item": choose([None, *ITEMS]), "part": choose([None, None, part])}
    patch = choose(
        [{"size": choose_int(0, 3)}, {"resolve": {"maximum": choose_int(0, 12)}}, {"training_limit": choose_int(0, 5)}]
    )
    actions_without_params = (
        "repeat-attack focus focus begin-turn leave-conflict roll-turn-order next-turn end-conflict wake maintain"
    )
    return [
        *[("attack", attack)] * 8,
        *((name, {}) for name in [*actions_without_params.split(), "gather-ammunition"]),
        (
            "damage",
            {"dice": choose_int(0, 9), "damage_type": damage_type, "pool": pool, "area": choose(["none", "burst"])},
        ),
        ("area-effect", {"dice": choose_int(1, 9), "damage_type": damage_type, "targets": character_ids[:3]}),
        (
            "heal",
            {
                "dice": choose_int(1, 12),
                "part": choose([None, part, "general"]),
                "pool": pool,
                "target": choose(character_ids),
            },
        ),
        ("luck-roll", {"opponents": [choose_int(0, 4)], "remove": choose_int(0, 2)}),
        ("sanity-event", {"tier": choose_int(1, 6)}),
        ("rest", {"recoveries": choose_int(7, 17), "energy": 3, "resolve": 3, "parts": {part: 4}}),
        ("advance-time", {"days": choose_int(1, 9)}),
        ("craft-camouflage", {"concealment": choose_int(1, 6), "environment": "forest"}),
        ("repair", {"item": choose([*ITEMS]), "amount": choose_int(1, 5)}),
        ("use-ability", {"ability": choose([*ABILITIES])}),
        ("roll-ailments", {}),
        ("decide-proposal", {"allow": True}),
        ("adjust", {"field": field, "by_": choose_int(-6, 6)}),
        ("edit-character", {"version": 0, "sheet": patch}),
    ]


def run_random_fight(seed):
    rng = random.Random(seed)
    rules = {rule for rule in ALL_RULES if rng.random() < 0.6}
    rules -= set() if "sanity" in rules else {"sanity_recovery"}
    campaign = create_campaign(
        *rules, seed=seed, ties=rng.choice(["attacker", "defender"]), ailment_rules=seed % 2 == 1
    )
    owners = {}
    for owner in PLAYER, OTHER_PLAYER, GAME_MASTER, GAME_MASTER:
        sheet = {
            "skills": {skill: rng.randint(0, 3) for skill in SKILLS},
            "size": rng.randint(0, 3),
            "physical_reduction": rng.randint(0, 3),
            "severe_threshold": rng.randint(-1, 4),
        }
        owners[
            campaign.create_character(
                f"Fighter {len(owners)}", npc=owner is GAME_MASTER, by=owner, items=ITEMS, abilities=ABILITIES, **sheet
            )
        ] = owner
    for _ in range(120):
        action, params = rng.choice(generate_actions(rng.choice, [*owners]))
        character = rng.choice([*owners])
        before = copy.deepcopy(campaign.fields)
        actor = rng.choice([owners[character], GAME_MASTER])
        try:
            entry = campaign.run_action(action, None if action in CAMPAIGN_ACTIONS else character, by=actor, **params)
        except ApplicationError as error:
            # This error is the engine's final sheet validation: it means that a rule violated an invariant.
            if "break a rule of the sheet" in error.detail:
                raise
            continue
        yield campaign, action, entry, before


@pytest.mark.parametrize("seed", range(25))
def test_random_fight_preserves_invariants(seed):
    action_count = 0
    for campaign, action, entry, before in run_random_fight(seed):
        action_count += 1
        has_rule = campaign.options.has_rule
        disabled_roll_names = {
            name for rule, roll_names in ROLL_NAMES_BY_RULE.items() if not has_rule(rule) for name in roll_names
        }
        assert not disabled_roll_names & {roll.name for roll in entry.rolls}
        assert has_rule("sanity") or not any(roll.removed for roll in entry.rolls)
        assert entry.text
        for number in entry.involved:
            sheet = campaign.get_sheet(number)
            assert sheet.as_json().items() <= campaign.fields[number].items()
            assert has_rule("momentum") or not sheet.momentum
            assert has_rule("sanity") or not sheet.resolve_injury
            assert has_rule("accumulated_damage") or not any(part.accumulated for part in sheet.parts.values())
            # All lost Grit can be healed, through a part or through `general`.
            healable = sheet.unassigned_injury + sum(part.injury for part in sheet.parts.values())
            assert healable >= sheet.grit.maximum - sheet.grit.current
            assert sheet.ailment_states.keys() <= sheet.ailments.keys()
            assert sheet.focused or "focus" not in sheet.active_abilities
            assert sheet.ailments.get("unconscious", 0) <= 1
            assert all(part.wounded >= before[number]["parts"][key]["wounded"] for key, part in sheet.parts.items())
            if action not in {"adjust", "rest"}:
                assert sheet.resolve_injury >= before[number]["resolve_injury"]
        undone = dict(campaign.fields)
        for change in entry.changes:
            undone[change.character] = set_path(undone[change.character], change.field, change.before)
        assert undone == before
    assert action_count > 50


def test_random_fights_cover_expected_events():
    event_counts = Counter(
        event.key for seed in range(12) for _, _, entry, _ in run_random_fight(seed) for event in entry.events
    )
    expected_keys = (
        "down wounded flowed item_broken piece_worn momentum_spent focus_lost insane neglected attack_proposed"
    )
    assert [key for key in expected_keys.split() if not event_counts[f"legends.{key}"]] == []


@pytest.mark.parametrize(
    ("rule", "action", "params"),
    [
        ("sanity", "sanity-event", {"tier": 1}),
        ("sanity", "take-control", {}),
        ("sanity", "cause-insanity", {"target": "1", "tier": 1}),
        ("camouflage", "craft-camouflage", {"concealment": 1, "environment": "forest"}),
        ("camouflage", "gather-material", {"environment": "forest"}),
        ("maintenance", "maintain", {}),
    ],
)
def test_action_of_disabled_rule_is_rejected(rule, action, params):
    campaign = create_campaign_without(rule)
    with pytest.raises(ConflictError, match=f"does not use the {rule.title()} rule"):
        campaign.run_action(action, campaign.create_character("Ana"), **params)
