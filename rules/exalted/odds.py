"""Exact roll probabilities, computed by counting outcomes."""

from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple

from rules.exalted.pools import DEFAULT_TARGET, DIE_SIDES, DicePool, build_limit_pool
from rules.exalted.sheet import BRINK_LIMIT, ExaltedOptions, ExaltedSheet


class Odds(NamedTuple):
    """The probabilities of the three outcomes. They sum to 1."""

    success: Fraction
    failure: Fraction
    botch: Fraction


def compute_odds(pool: DicePool) -> Odds:
    required_successes = max(pool.difficulty - pool.automatic_successes, 0) if pool.difficulty else 0
    odds = _compute_outcome_odds(pool.dice, required_successes, pool.target, pool.doubles_tens, pool.can_botch)
    if not pool.rerolls:
        return odds
    miss, botch = (1 - odds.success) ** 2, odds.botch**2
    return Odds(1 - miss, miss - botch, botch)


def compute_success_distribution(pool: DicePool) -> list[Fraction]:
    """Return the probability of each result of `pool`, indexed by its number of successes."""
    counts = _count_outcomes(pool.dice, 2 * pool.dice + 1, pool.target, pool.doubles_tens)
    roll_count = 1 + pool.rerolls
    # The best of n rolls is at most k exactly when all n are.
    cumulative_counts = [0, *(count**roll_count for count in accumulate(counts))]
    result_counts = [0] * (len(counts) + max(pool.automatic_successes, 0))
    for successes, (below, at_most) in enumerate(pairwise(cumulative_counts)):
        result_counts[max(successes + pool.automatic_successes, 0)] += at_most - below
    return [Fraction(count, cumulative_counts[-1]) for count in result_counts]


def _count_outcomes(dice_count: int, length: int, target: int, doubles_tens: bool) -> list[int]:
    """Return the number of outcomes with exactly n successes, for each n below `length`."""
    zero_faces = target - 1
    double_faces = int(doubles_tens)
    single_faces = DIE_SIDES - zero_faces - double_faces
    counts = [int(successes == 0) for successes in range(length)]
    for _ in range(dice_count):
        counts = [
            zero_faces * same + single_faces * one_less + double_faces * two_less
            for same, one_less, two_less in zip(counts, [0, *counts], [0, 0, *counts], strict=False)
        ]
    return counts


def _compute_outcome_odds(
    dice_count: int, required_successes: int, target: int, doubles_tens: bool, can_botch: bool
) -> Odds:
    zero_faces = target - 1
    counts = _count_outcomes(dice_count, required_successes, target, doubles_tens)
    total_count = DIE_SIDES**dice_count
    botch_count = zero_faces**dice_count - (zero_faces - 1) ** dice_count if can_botch else 0
    # A botch has 0 successes, so `counts` includes it whenever required_successes > 0.
    miss_count = sum(counts) if required_successes else botch_count
    return Odds(
        Fraction(total_count - miss_count, total_count),
        Fraction(miss_count - botch_count, total_count),
        Fraction(botch_count, total_count),
    )


def compute_limit_gain_chance(sheet: ExaltedSheet, options: ExaltedOptions) -> Fraction:
    """Return the probability that an override gains Limit, given the current penalties."""
    return 1 - compute_odds(build_limit_pool(sheet, options, sheet.provocation)).success


def compute_limit_curve(sheet: ExaltedSheet) -> tuple[Fraction, ...]:
    """Return the probability that an override gains Limit at each Limit from 0 to 9, with no other penalty."""
    dice_counts = (max(sheet.willpower - limit, 1) for limit in range(BRINK_LIMIT))
    return tuple(
        1 - _compute_outcome_odds(count, sheet.imbalance, DEFAULT_TARGET, not sheet.extra, True).success
        for count in dice_counts
    )


def compute_expected_overrides(sheet: ExaltedSheet) -> Fraction:
    """Return the expected number of overrides until Limit 10, assuming 1 Limit per failure and no reductions."""
    return sum((1 / chance for chance in compute_limit_curve(sheet)[sheet.limit :]), Fraction(0))


def compute_expected_trigger_limit(sheet: ExaltedSheet) -> Fraction:
    """Return the expected successes of the flawed Virtue, with no penalty."""
    pool = DicePool("Flaw", [], doubles_tens=not sheet.extra)
    per_die = Fraction(sum(map(pool.count_successes, range(1, DIE_SIDES + 1))), DIE_SIDES)
    return per_die * (sheet.virtues[sheet.flaw.virtue] if sheet.flaw.virtue else 0)
