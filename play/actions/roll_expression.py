"""The action that rolls plain dice, with no character and no game's rules."""

from core.schemas import Label
from play.context import DatabaseActionContext
from rules.common.dice_expressions import parse_dice_expression
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.engine.records import Term


def _render_expression_rolled(name: str, expression: str, label: str, total: int, readers: list[int]) -> str:
    return f"{name} rolls {expression}{f' for {label}' if label else ''}: {total}."


EXPRESSION_ROLLED = EventType("expression_rolled", _render_expression_rolled)


class RollExpressionInput(ActionInput):
    expression: Label
    """Dice and numbers, joined by + or -: d20, 1d100, 3d6+2 or 2d6+1d4-1."""
    label: Label = ""
    """What the roll is for."""


@action(
    "roll-expression", "Roll any dice", scope="campaign", input=RollExpressionInput, role="player", allows_blind=True
)
def roll_expression(context: DatabaseActionContext, params: RollExpressionInput) -> None:
    """Roll dice of any size and add them up."""
    expression = parse_dice_expression(params.expression)
    total = 0
    for index, group in enumerate(expression.groups, 1):
        # The last roll carries the modifier, so that the rolls' results add up to the total.
        modifier = expression.modifier if index == len(expression.groups) else 0
        roll = context.roll_dice(
            "dice",
            count=group.dice_count,
            sides=group.sides,
            by=None,
            label=f"{group}{modifier:+}" if modifier else str(group),
            terms=[Term("Modifier", modifier, to="result")],
        )
        roll.result = group.sign * sum(roll.faces) + modifier
        total += roll.result
    context.record_event(
        EXPRESSION_ROLLED,
        name=context.member.name,
        expression=str(expression),
        label=params.label,
        total=total,
        readers=context.get_reader_numbers() if params.audience == "private" else [],
    )
