"""Rising Legends' part of the chat commands."""

import re
from collections.abc import Iterator

from core.exceptions import InvalidInputError
from core.schemas import Json
from games.rising_legends.presenters import iter_conditions
from play.chat_commands import ActionCall, ChatAdapter, split_label
from rules.rising_legends.options import LegendsOptions
from rules.rising_legends.sheet import LegendsSheet
from rules.rising_legends.types import ATTRIBUTES, POOLS, SKILLS

_SKILL_ROLL_PATTERN = re.compile(
    rf"(?P<skill>{'|'.join(SKILLS)})(?P<terms>(?:[+-][0-9]+(?:d(?!l))?)*)(?:(?:dl|vs)(?P<dl>[0-9]+))?"
)
_TERM_PATTERN = re.compile(r"([+-][0-9]+)(d?)")


class LegendsChatAdapter(ChatAdapter[LegendsSheet, LegendsOptions]):
    def parse_roll(self, line: str, sheet: LegendsSheet) -> ActionCall:
        expression, label = split_label(line)
        if not (match := _SKILL_ROLL_PATTERN.fullmatch("".join(expression.lower().split()))):
            raise InvalidInputError(
                f"“{expression}” is neither a Skill roll nor dice. Try observe, poise+1d+2 dl 8, or 3d6."
            )
        data: Json = {"skill": match["skill"], "dl": match["dl"], "note": label, "modifier": 0, "extra_dice": 0}
        for amount, dice_suffix in _TERM_PATTERN.findall(match["terms"]):
            data["extra_dice" if dice_suffix else "modifier"] += int(amount)
        return ActionCall("skill-roll", data, "skill")

    def iter_roll_completions(self, prefix: str, sheet: LegendsSheet) -> list[str]:
        skills = sorted(SKILLS, key=sheet.skills.get_tier, reverse=True)
        return [skill for skill in skills if skill.startswith(prefix.lower())]

    def iter_sheet_fields(self, sheet: LegendsSheet, options: LegendsOptions) -> Iterator[tuple[str, str]]:
        for pool in POOLS:
            yield pool.title(), f"{sheet.get_pool(pool).current} of {sheet.get_effective_maximum(pool)}"
        yield "Conditions", ", ".join(label for label, _ in iter_conditions(sheet, options))
        yield "Momentum", str(sheet.momentum or "")
        for attribute, skills in ATTRIBUTES.items():
            yield attribute.title(), ", ".join(f"{skill.title()} {sheet.skills.get_tier(skill)}" for skill in skills)
        yield "Abilities", ", ".join(ability.name for ability in sheet.abilities.values())
        yield "Items", ", ".join(item.name for item in sheet.items.values())
