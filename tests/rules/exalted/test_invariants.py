"""Random action sequences. `InMemoryCampaign` checks after each one that replaying the log rebuilds every sheet."""

import random
from collections import Counter

import pytest

from core.exceptions import ApplicationError
from rules.exalted.game import Exalted
from rules.exalted.traits import DAMAGE_KINDS, MOTE_POOLS, VIRTUES
from tests.rules.in_memory import InMemoryCampaign


def choose_random_action(rng, character):
    actions = [
        *[("virtue-roll", {"virtue": rng.choice(VIRTUES), "provocation": rng.randint(0, 6)})] * 5,
        *[("override-virtue", {})] * 5,
        ("give-in", {}),
        ("resolve-botch", {"consequence": rng.choice(["extra_limit", "break", "scene_penalty", "none"])}),
        ("limit-break", {}),
        ("end-break", {}),
        ("claim-reduction", {"deed": "A kindness.", "points": rng.randint(1, 2)}),
        *[("decide-reduction", {"points": rng.randint(0, 2)})] * 2,
        ("decide-reduction", {"deed": "A mercy.", "points": rng.randint(1, 2)}),
        ("adjust", {"field": rng.choice(["limit", "temporary_willpower"]), "by_": rng.randint(-2, 9)}),
        ("roll", {"dice": 4, "motes": rng.randint(0, 9), "channel": rng.choice([None, *VIRTUES])}),
        ("take-damage", {"kind": rng.choice(DAMAGE_KINDS), "levels": rng.randint(1, 3)}),
        ("regain-willpower", {}),
    ]
    if rng.random() < 0.04:
        return rng.choice(["end-scene", "end-story"]), None, {}
    action, params = rng.choice(actions)
    return action, character, params


@pytest.mark.parametrize("seed", range(5))
def test_invariants_hold_for_random_action_sequences(seed):
    rng = random.Random(seed)
    campaign = InMemoryCampaign(Exalted(), seed, wounds_hinder_virtues=seed % 2 == 0)
    circle = [
        campaign.create_character(name, virtues={virtue: rng.randint(1, 5) for virtue in VIRTUES}, limit=7)
        for name in "AB"
    ]
    reduction_totals = Counter()
    action_counts = Counter()
    for _ in range(600):
        action, character, params = choose_random_action(rng, rng.choice(circle))
        try:
            outcome = campaign.run_action(action, character, **params)
        except ApplicationError as error:
            if error.detail.startswith("That would break a rule"):
                pytest.fail(f"{action} produced an invalid sheet: {error.detail}")
            continue
        action_counts[action] += 1
        assert all(roll.faces for roll in outcome.rolls if roll.name == "limit")
        if action == "decide-reduction":
            reduction = sum(change.before - change.after for change in outcome.changes if change.field == "limit")
            reduction_totals[character, campaign.state.story] += reduction
        for sheet in map(campaign.get_sheet, circle):
            assert 0 <= sheet.limit <= 10
            assert sheet.health.total_damage <= len(sheet.health_levels)
            assert all(sheet.motes[pool].spent <= sheet.get_max_motes(pool) for pool in MOTE_POOLS)
            assert all(sheet.channels_used[virtue] <= sheet.virtues[virtue] for virtue in VIRTUES)
    assert max(reduction_totals.values()) == 2
    assert action_counts["override-virtue"] > 5
