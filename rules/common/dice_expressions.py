"""Parses dice expressions such as `d20`, `3d6+2` and `2d6+1d4-1`."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from core.exceptions import InvalidInputError
from rules.engine.dice import MAX_DICE_PER_ROLL

MAX_SIDES = 1_000
MAX_DICE_GROUPS = 10
MAX_MODIFIER = 1_000_000

_TERM = re.compile(r"(?P<count>[0-9]*)d(?P<sides>[0-9]+|%)|(?P<constant>[0-9]+)")
# Phone keyboards replace a hyphen with a dash.
_DASHES = str.maketrans("\u2212\u2013\u2014", "---")


class DiceGroup(NamedTuple):
    sign: int
    dice_count: int
    sides: int

    def __str__(self) -> str:
        return f"{'-' if self.sign < 0 else ''}{self.dice_count}d{self.sides}"


@dataclass(frozen=True)
class DiceExpression:
    groups: list[DiceGroup]
    modifier: int

    def __str__(self) -> str:
        return "+".join(map(str, [*self.groups, self.modifier] if self.modifier else self.groups)).replace("+-", "-")


def parse_dice_expression(text: str) -> DiceExpression:
    """Raise `InvalidInputError` for the field `expression` if `text` is malformed or exceeds a limit."""
    groups = []
    modifier = 0
    for sign, term in _split_terms(text):
        if not (match := _TERM.fullmatch(term)):
            cause = f"“{term}” is neither dice nor a number" if term else "A + or - has nothing after it"
            raise _build_error(f"{cause}. Write dice like d20, 1d100 or 3d6+2.")
        if match["constant"]:
            modifier += sign * int(match["constant"])
        else:
            groups.append(DiceGroup(sign, int(match["count"] or 1), int(match["sides"].replace("%", "100"))))
    expression = DiceExpression(groups, modifier)
    _check_limits(expression)
    return expression


def _split_terms(text: str) -> list[tuple[int, str]]:
    text = text.lower().translate(_DASHES).strip()
    if not text:
        return []
    signed_terms = re.findall(r"([+-])([^+-]*)", text if text[0] in "+-" else f"+{text}")
    return [(-1 if sign == "-" else 1, term.strip()) for sign, term in signed_terms]


def _check_limits(expression: DiceExpression) -> None:
    groups = expression.groups
    if not groups:
        raise _build_error("That has no dice. Write dice like d20, 1d100 or 3d6+2.")
    if len(groups) > MAX_DICE_GROUPS:
        raise _build_error(f"That is {len(groups)} groups of dice, and a roll can have at most {MAX_DICE_GROUPS}.")
    for group in groups:
        if not 2 <= group.sides <= MAX_SIDES:
            raise _build_error(f"A die has from 2 to {MAX_SIDES:,} sides, not {group.sides:,}.")
        if not group.dice_count:
            raise _build_error(f"{group} has no dice. Roll at least one.")
    if (dice_count := sum(group.dice_count for group in groups)) > MAX_DICE_PER_ROLL:
        raise _build_error(f"That is {dice_count:,} dice, and a roll can have at most {MAX_DICE_PER_ROLL}.")
    if abs(expression.modifier) > MAX_MODIFIER:
        raise _build_error(f"A modifier can be at most {MAX_MODIFIER:,}, not {abs(expression.modifier):,}.")


def _build_error(detail: str) -> InvalidInputError:
    return InvalidInputError.for_field("expression", detail)
