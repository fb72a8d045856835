"""The interface through which a game supplies its part of chat commands, so that no integration names a game."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar

from core.exceptions import InvalidInputError
from core.schemas import Json
from rules.engine.sheets import Options, Sheet

_DICE_EXPRESSION_PATTERN = re.compile(r"(?=.*d[0-9%])[0-9d%+\s\u2212\u2013\u2014-]+", re.IGNORECASE)


@dataclass(frozen=True)
class ActionCall:
    name: str
    data: Json = field(default_factory=dict)
    roll_name: str = ""
    """The roll that typed faces are for."""


@dataclass(frozen=True)
class CommandOption:
    name: str
    description: str
    value_type: type[str | int] = str
    is_required: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class GameCommand:
    """A command that runs a character's action. Each option is the action's input field of the same name."""

    name: str
    description: str
    action: str
    roll_name: str
    options: tuple[CommandOption, ...]


class ChatAdapter[S: Sheet, O: Options](ABC):
    commands: ClassVar[tuple[GameCommand, ...]] = ()

    @abstractmethod
    def parse_roll(self, line: str, sheet: S) -> ActionCall:
        """Return the character's action that rolls `line`."""

    @abstractmethod
    def iter_roll_completions(self, prefix: str, sheet: S) -> Iterable[str]:
        """Yield the lines that `prefix` may be the start of."""

    @abstractmethod
    def iter_sheet_fields(self, sheet: S, options: O) -> Iterable[tuple[str, str]]:
        """Yield the heading and the text of each part of a summary of `sheet`."""

    def parse_campaign_roll(self, line: str) -> ActionCall:
        """Return the action that rolls `line` for a game master who has named no character."""
        raise InvalidInputError("Choose a character to roll that for, or roll plain dice such as 3d6.")

    def get_response_actions(self, sheet: S) -> tuple[str, ...]:
        """Return the names of the actions, without input, that answer the prompt on `sheet`."""
        return ()

    def is_dice_expression(self, line: str) -> bool:
        """Return whether `line` means plain dice, and not one of the game's rolls."""
        return bool(_DICE_EXPRESSION_PATTERN.fullmatch(split_label(line)[0]))


CHAT_ADAPTERS: dict[str, ChatAdapter[Any, Any]] = {}


def register_chat_adapter(system: str, adapter: ChatAdapter[Any, Any]) -> None:
    CHAT_ADAPTERS[system] = adapter


def build_dice_call(line: str) -> ActionCall:
    """Return the action that rolls `line` as plain dice."""
    expression, label = split_label(line)
    return ActionCall("roll-expression", {"expression": expression, "label": label}, "dice")


def split_label(line: str) -> tuple[str, str]:
    """Return the expression in `line`, and the label that follows the first # or !."""
    expression, *labels = re.split("[#!]", line, maxsplit=1)
    return expression.strip(), "".join(labels).strip()
