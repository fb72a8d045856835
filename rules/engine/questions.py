"""Questions: read-only queries on a game's rules, such as the odds of a pool or how a roll's notation is parsed."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from core.exceptions import NotFoundError
from core.schemas import Schema
from rules.engine.actions import ActionScope
from rules.engine.context import ActionContext


@dataclass(frozen=True)
class Question:
    name: str
    scope: ActionScope
    input: type[Schema]
    """Has no nested fields, because it is read from a query string."""
    output: type[Schema]
    rule: Callable[..., Schema]

    @property
    def description(self) -> str:
        return inspect.getdoc(self.rule) or ""

    def evaluate(self, context: ActionContext[Any, Any], character_id: str | None, params: Schema) -> Schema:
        if character_id is None:
            return self.rule(context, params)
        character = context.get_character(character_id)
        if character.npc and not context.actor.is_game_master:
            raise NotFoundError(f"Only the {context.game.game_master} can see an NPC's sheet.")
        return self.rule(context, character, params)


def question(
    name: str, *, scope: ActionScope, input: type[Schema], output: type[Schema]
) -> Callable[[Callable[..., Schema]], Question]:
    """Declare a rule that is called like an action's rule, and returns an instance of `output`."""

    def decorate(rule: Callable[..., Schema]) -> Question:
        return Question(name, scope, input, output, rule)

    return decorate


def collect_questions(*modules: ModuleType) -> dict[str, Question]:
    questions: dict[str, Question] = {}
    for module in modules:
        for value in vars(module).values():
            if isinstance(value, Question) and questions.setdefault(value.name, value) is not value:
                raise ValueError(f"{module.__name__} redeclares the question {value.name!r}.")
    return questions
