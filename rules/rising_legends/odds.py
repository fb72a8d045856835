"""The exact success probability of a Skill roll, allowing for the dice that Sanity removes."""

from fractions import Fraction

from core.schemas import Schema
from rules.engine.questions import question
from rules.rising_legends.skills import get_removed_faces
from rules.rising_legends.types import D12, Modifier, Skill
from rules.rising_legends.validators import Creature, LegendsContext


class SkillOddsQuery(Schema):
    skill: Skill
    dl: Modifier | None = None
    modifier: Modifier = 0
    extra_dice: Modifier = 0


class SkillOdds(Schema):
    dice: int
    success: float | None = None
    """From 0 to 1, if there is a DL."""


@question("skill-odds", scope="character", input=SkillOddsQuery, output=SkillOdds)
def get_skill_odds(context: LegendsContext, creature: Creature, params: SkillOddsQuery) -> SkillOdds:
    """The chance that a Skill roll meets a DL."""
    dice_count = max(creature.sheet.skills.get_tier(params.skill) + params.extra_dice, 0)
    if params.dl is None:
        return SkillOdds(dice=dice_count)
    required_face = params.dl - params.modifier
    if required_face <= 0 or not dice_count:
        return SkillOdds(dice=dice_count, success=required_face <= 0)
    failure_count = 0
    for lowest_face in range(1, D12 + 1):
        removed_faces = get_removed_faces(context, creature, lowest_face)
        failing_faces = [face for face in range(lowest_face, D12 + 1) if face < required_face or face in removed_faces]
        if lowest_face in failing_faces:
            # Count the outcomes in which every die is in `failing_faces` and at least one shows `lowest_face`.
            failure_count += len(failing_faces) ** dice_count - (len(failing_faces) - 1) ** dice_count
    return SkillOdds(dice=dice_count, success=float(1 - Fraction(failure_count, D12**dice_count)))
