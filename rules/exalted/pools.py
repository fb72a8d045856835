"""Building and rolling dice pools (D1 to D8). Both rolls and odds are computed from a `DicePool`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from core.exceptions import InvalidInputError
from core.schemas import humanize_key
from rules.engine.context import ActionContext
from rules.engine.dice import MAX_DICE_PER_ROLL
from rules.engine.records import Roll, Term
from rules.engine.sheets import Character
from rules.exalted.boosts import RollBoosts
from rules.exalted.modifiers import EffectKind, RollPurpose
from rules.exalted.sheet import ExaltedOptions, ExaltedSheet
from rules.exalted.traits import Ability, Virtue

type ExaltedContext = ActionContext[ExaltedSheet, ExaltedOptions]
type ExaltedCharacter = Character[ExaltedSheet]

DIE_SIDES = 10
DEFAULT_TARGET = 7
SCENE_PENALTY = -2


@dataclass(frozen=True)
class DicePool:
    label: str
    terms: list[Term]
    difficulty: int = 1
    target: int = DEFAULT_TARGET
    doubles_tens: bool = True
    can_botch: bool = True
    rule: str = "D1"
    traits: Sequence[Term] = ()
    """The subset of `terms` that are named traits."""
    purpose: RollPurpose = "roll"
    ability: Ability | None = None
    rerolls: bool = False
    """It is rolled twice, and the better result counts."""

    @property
    def unclamped_dice(self) -> int:
        return sum(term.amount for term in self.terms if term.to == "dice")

    @property
    def dice(self) -> int:
        return max(self.unclamped_dice, 0)

    @property
    def automatic_successes(self) -> int:
        """The number of automatic successes."""
        return sum(term.amount for term in self.terms if term.to == "result")

    def count_successes(self, face: int) -> int:
        return 2 if face == DIE_SIDES and self.doubles_tens else int(face >= self.target)


def get_penalty_terms(sheet: ExaltedSheet, options: ExaltedOptions, *, wounds: bool) -> list[Term]:
    return [
        Term("Wounds", sheet.wound_penalty if wounds else 0),
        Term("On the brink", -options.brink_penalty * sheet.is_on_brink),
        Term("Struggling for control", SCENE_PENALTY * sheet.scene_penalty),
    ]


def build_boosted_pool(
    sheet: ExaltedSheet,
    label: str,
    terms: list[Term],
    boosts: RollBoosts,
    purpose: RollPurpose,
    ability: Ability | None,
    *,
    rule: str,
) -> DicePool:
    """Return the pool of `terms` with `boosts` and the sheet's lasting effects added."""
    pool = DicePool(label, terms, doubles_tens=not sheet.extra, rule=rule, purpose=purpose, ability=ability)
    return add_lasting_effects(add_boosts(pool, boosts, sheet), sheet)


def add_boosts(pool: DicePool, boosts: RollBoosts, sheet: ExaltedSheet | None) -> DicePool:
    if boosts.buy_success and boosts.channel:
        raise InvalidInputError.for_field(
            "channel", "Willpower buys a success or channels a Virtue, not both on one roll."
        )
    terms = [*pool.terms, Term("Stunt", boosts.stunt)]
    if sheet and boosts.channel:
        terms.append(Term(f"Channelled {humanize_key(boosts.channel)}", sheet.virtues[boosts.channel]))
    terms.append(Term("Willpower", int(boosts.buy_success), "result"))
    return replace(pool, terms=terms, can_botch=pool.can_botch and not boosts.buy_success)


def add_lasting_effects(pool: DicePool, sheet: ExaltedSheet) -> DicePool:
    if not sheet.effects:
        return pool
    return add_modifiers(pool, lambda kind: sheet.get_effect_terms(kind, pool.purpose, pool.ability))


def add_modifiers(pool: DicePool, get_terms: Callable[[EffectKind], list[Term]]) -> DicePool:
    """Add the dice, successes and reroll that `get_terms` returns for those kinds of effect."""
    successes = [replace(term, to="result") for term in get_terms("successes")]
    return replace(
        pool,
        terms=[*pool.terms, *get_terms("dice"), *successes],
        can_botch=pool.can_botch and not any(term.amount > 0 for term in successes),
        rerolls=pool.rerolls or bool(get_terms("reroll")),
    )


def check_pool_size(pool: DicePool) -> None:
    if pool.dice > MAX_DICE_PER_ROLL:
        raise InvalidInputError.for_field(
            "dice", f"That is {pool.dice} dice, and a roll can have at most {MAX_DICE_PER_ROLL}."
        )


def build_virtue_pool(sheet: ExaltedSheet, options: ExaltedOptions, virtue: Virtue) -> DicePool:
    terms = [
        Term(humanize_key(virtue), sheet.virtues[virtue]),
        *get_penalty_terms(sheet, options, wounds=options.wounds_hinder_virtues),
    ]
    return DicePool(humanize_key(virtue), terms, doubles_tens=not sheet.extra, rule="L1")


def build_limit_pool(sheet: ExaltedSheet, options: ExaltedOptions, provocation: int = 0) -> DicePool:
    terms = [
        # Use permanent Willpower: spending a temporary point must not shrink the pool.
        Term("Willpower", sheet.willpower),
        Term("Limit", -sheet.limit),
        Term("Provocation", -provocation),
        *get_penalty_terms(sheet, options, wounds=options.wounds_hinder_virtues),
    ]
    pool = DicePool("Limit roll", terms, sheet.imbalance, doubles_tens=not sheet.extra, rule="L4")
    return replace(pool, terms=[*terms, Term("Never fewer than one die", max(1 - pool.unclamped_dice, 0))])


def roll_pool(
    context: ExaltedContext,
    name: str,
    pool: DicePool,
    character: ExaltedCharacter | None,
    *,
    against: ExaltedCharacter | None = None,
) -> Roll:
    """Roll `pool` and return the roll that counts. A pool that rerolls logs both rolls."""
    rolls = [_roll_pool_once(context, name, pool, character, against) for _ in range(1 + pool.rerolls)]
    best = max(rolls, key=lambda roll: (roll.result or 0, roll.outcome != "botch"))
    for roll in rolls:
        if roll is not best:
            roll.label = f"{roll.label} (not kept)"
            roll.difficulty = roll.outcome = None
    return best


def _roll_pool_once(
    context: ExaltedContext,
    name: str,
    pool: DicePool,
    character: ExaltedCharacter | None,
    against: ExaltedCharacter | None,
) -> Roll:
    roll = context.roll_dice(
        name,
        count=pool.dice,
        sides=DIE_SIDES,
        by=character,
        label=pool.label,
        terms=pool.terms,
        against=against,
        rule=pool.rule,
    )
    roll.worth = [pool.count_successes(face) for face in roll.faces]
    roll.result = max(sum(roll.worth) + pool.automatic_successes, 0)
    roll.difficulty = pool.difficulty
    if pool.can_botch and 1 in roll.faces and not any(roll.worth):
        roll.outcome = "botch"
    else:
        roll.outcome = "success" if roll.result >= pool.difficulty else "failure"
    return roll
