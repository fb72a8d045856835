from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import pytest

from rules.engine.records import Term
from rules.exalted.odds import compute_expected_overrides, compute_limit_curve, compute_odds
from rules.exalted.pools import DicePool
from rules.exalted.sheet import ExaltedSheet
from tests.rules.exalted.helpers import AZURE_SKY, BALANCED, trigger_compulsion


def compute_brute_force_odds(dice, difficulty, *, added=0, target=7, damage=False):
    outcomes = Counter()
    for faces in product(range(1, 11), repeat=dice):
        successes = sum(face >= target for face in faces) + (0 if damage else faces.count(10))
        if not successes and added <= 0 and 1 in faces and not damage:
            outcomes["botch"] += 1
        else:
            outcomes["success" if max(successes + added, 0) >= difficulty else "failure"] += 1
    return tuple(Fraction(outcomes[outcome], 10**dice) for outcome in ("success", "failure", "botch"))


@pytest.mark.parametrize("dice", range(4))
def test_odds_match_brute_force_enumeration(campaign, dice):
    for difficulty, added, target, damage in product((0, 1, 2, 5), (-1, 0, 2), (2, 7, 10), (False, True)):
        odds = campaign.ask_question("dice-odds", text=f"ex{dice}t{target}{added:+} vs {difficulty}", damage=damage)
        expected = compute_brute_force_odds(dice, difficulty, added=added, target=target, damage=damage)
        assert (odds.success, odds.failure, odds.botch) == tuple(map(float, expected))


@pytest.mark.parametrize("dice", [1, 2, 3, 200])
def test_botch_probability_matches_the_closed_form(dice):
    assert compute_odds(DicePool("", [Term("Dice", dice)])).botch == Fraction(6, 10) ** dice - Fraction(5, 10) ** dice


def test_200_dice_of_damage_follow_the_binomial():
    pool = DicePool("", [Term("Dice", 200)], difficulty=100, doubles_tens=False, can_botch=False)
    outcome_count = sum(comb(200, successes) * 4**successes * 6 ** (200 - successes) for successes in range(100, 201))
    assert compute_odds(pool).success == Fraction(outcome_count, 10**200)


def test_azure_skys_first_override_gains_limit_40_824_percent_of_the_time(campaign, azure):
    assert compute_limit_curve(campaign.get_sheet(azure))[0] == Fraction(40_824, 100_000)
    assert campaign.ask_question("override-odds", azure).success == 0.59176
    trigger_compulsion(campaign, azure, provocation=2)
    assert campaign.ask_question("override-odds", azure).dice == 4


@pytest.mark.parametrize("virtues", [AZURE_SKY["virtues"], BALANCED, BALANCED | {"valor": 4}])
def test_limit_curve_and_expected_overrides_match_brute_force(virtues):
    sheet = ExaltedSheet.model_validate({"virtues": virtues, "willpower": 4, "limit": 2})
    chances = [1 - compute_brute_force_odds(max(4 - limit, 1), sheet.imbalance)[0] for limit in range(10)]
    assert list(compute_limit_curve(sheet)) == chances

    # Compute the expected value by advancing the distribution of Limit one override at a time.
    distribution = {2: 1.0}
    expected = 0
    for _ in range(1_000):
        expected += sum(distribution.values())
        next_distribution = Counter()
        for limit, probability in distribution.items():
            next_distribution[limit] += probability * float(1 - chances[limit])
            next_distribution[limit + 1] += probability * float(chances[limit])
        distribution = {limit: probability for limit, probability in next_distribution.items() if limit < 10}
    assert compute_expected_overrides(sheet) == pytest.approx(expected)


def test_limit_curve_query_needs_no_character(campaign):
    curve = campaign.ask_question("limit-curve", **AZURE_SKY["virtues"], willpower=6, limit=9)
    assert (curve.difficulty, curve.chances[0], curve.overrides_to_the_brink) == (3, 0.40824, 1)
