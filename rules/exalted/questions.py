"""Read-only queries: roll previews and odds."""

from typing import Annotated, Self

from pydantic import Field

from core.schemas import Schema
from rules.engine.questions import question
from rules.engine.records import Term
from rules.exalted.charm_use import plan_plain_roll
from rules.exalted.limit import check_uses_limit
from rules.exalted.notation import RollSpec, format_notation
from rules.exalted.odds import (
    compute_expected_overrides,
    compute_expected_trigger_limit,
    compute_limit_curve,
    compute_odds,
)
from rules.exalted.pool_builder import CharmPoolInput, PoolInput, build_pool
from rules.exalted.pools import DicePool, ExaltedCharacter, ExaltedContext, build_limit_pool, build_virtue_pool
from rules.exalted.sheet import BRINK_LIMIT, ExaltedOptions, ExaltedSheet, Provocation, Rating
from rules.exalted.traits import VIRTUES, Virtue


class PoolOdds(Schema):
    """A pool's terms and exact odds. `success`, `failure` and `botch` sum to 1."""

    label: str
    terms: list[Term]
    dice: int
    target: int
    doubles_tens: bool
    difficulty: int
    success: float
    failure: float
    botch: float

    @classmethod
    def from_pool(cls, pool: DicePool, **extra_fields: object) -> Self:
        chances = {outcome: float(chance) for outcome, chance in compute_odds(pool)._asdict().items()}
        terms = [term for term in pool.terms if term.amount or term in pool.traits]
        pool_fields = {name: getattr(pool, name) for name in ("label", "dice", "target", "doubles_tens", "difficulty")}
        return cls.model_validate(pool_fields | chances | {"terms": terms} | extra_fields)


class RollPreview(PoolOdds):
    text: str
    """The same roll as a line for the roll box."""
    damage: bool
    willpower: int
    """What it would cost."""
    motes: int


def build_roll_preview(spec: RollSpec, sheet: ExaltedSheet | None, options: ExaltedOptions) -> RollPreview:
    willpower = int(spec.buy_success or bool(spec.channel))
    pool = build_pool(spec, sheet, options)
    return RollPreview.from_pool(
        pool, text=format_notation(spec), damage=spec.damage, willpower=willpower, motes=spec.motes
    )


@question("roll-odds", scope="character", input=CharmPoolInput, output=RollPreview)
def get_roll_odds(context: ExaltedContext, character: ExaltedCharacter, params: CharmPoolInput) -> RollPreview:
    """How `roll` would parse this input, including the character's penalties, and its exact odds."""
    spec = params.build_spec(character.sheet)
    pool, plan = plan_plain_roll(context, character, build_pool(spec, character.sheet, context.options), spec, params)
    return RollPreview.from_pool(
        pool, text=format_notation(spec), damage=spec.damage, willpower=plan.willpower, motes=plan.motes
    )


@question("dice-odds", scope="campaign", input=PoolInput, output=RollPreview)
def get_dice_odds(context: ExaltedContext, params: PoolInput) -> RollPreview:
    """How `roll-dice` would parse this input, and its exact odds."""
    return build_roll_preview(params.build_spec(None), None, context.options)


class VirtueOddsInput(Schema):
    virtue: Virtue


@question("virtue-odds", scope="character", input=VirtueOddsInput, output=PoolOdds)
def get_virtue_odds(context: ExaltedContext, character: ExaltedCharacter, params: VirtueOddsInput) -> PoolOdds:
    """The odds of a Virtue roll. Success compels."""
    return PoolOdds.from_pool(build_virtue_pool(character.sheet, context.options, params.virtue))


class OverrideOddsInput(Schema):
    provocation: Provocation | None = None
    """By default, that of the open compulsion."""


@question("override-odds", scope="character", input=OverrideOddsInput, output=PoolOdds)
def get_override_odds(context: ExaltedContext, character: ExaltedCharacter, params: OverrideOddsInput) -> PoolOdds:
    """The odds of the Limit roll that an override would call for now. Anything but success gains Limit."""
    check_uses_limit(character)
    provocation = character.sheet.provocation if params.provocation is None else params.provocation
    return PoolOdds.from_pool(build_limit_pool(character.sheet, context.options, provocation))


class LimitCurveInput(Schema):
    compassion: Rating = 1
    conviction: Rating = 1
    temperance: Rating = 1
    valor: Rating = 1
    willpower: Rating | None = None
    """By default the two highest Virtues added."""
    limit: Annotated[int, Field(ge=0, le=BRINK_LIMIT)] = 0
    flaw_virtue: Virtue | None = None

    def build_sheet(self) -> ExaltedSheet:
        virtues = {virtue: getattr(self, virtue) for virtue in VIRTUES}
        return ExaltedSheet.model_validate(
            {"virtues": virtues, "willpower": self.willpower, "limit": self.limit, "flaw": {"virtue": self.flaw_virtue}}
        )


class LimitCurve(Schema):
    difficulty: int
    limit: int
    chances: list[float]
    """That an override gains Limit, at each Limit from 0 to 9."""
    overrides_to_the_brink: float
    """Expected, from `limit`."""
    reduction_allowance: int
    brink_penalty: int
    limit_per_trigger: float | None
    """The Limit that a Flaw's trigger is expected to give. Null without that house rule, or a flawed Virtue."""

    @classmethod
    def from_sheet(cls, sheet: ExaltedSheet, options: ExaltedOptions) -> Self:
        return cls(
            difficulty=sheet.imbalance,
            limit=sheet.limit,
            chances=[float(chance) for chance in compute_limit_curve(sheet)],
            overrides_to_the_brink=float(compute_expected_overrides(sheet)),
            reduction_allowance=options.reduction_allowance,
            brink_penalty=options.brink_penalty,
            limit_per_trigger=float(compute_expected_trigger_limit(sheet))
            if options.flaw_trigger_roll and sheet.flaw.virtue
            else None,
        )


@question("limit-curve", scope="campaign", input=LimitCurveInput, output=LimitCurve)
def get_limit_curve(context: ExaltedContext, params: LimitCurveInput) -> LimitCurve:
    """The probability of gaining Limit at each Limit value, for a Solar with these ratings."""
    return LimitCurve.from_sheet(params.build_sheet(), context.options)
