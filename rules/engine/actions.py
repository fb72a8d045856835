"""Action declarations. An action's form, REST endpoint and OpenAPI description are all generated from one."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Annotated, Literal

from pydantic import Field

from core.schemas import Key, Schema, Text
from rules.engine.dice import MAX_DICE_PER_ACTION
from rules.engine.records import Audience
from rules.engine.sheets import Options

type ActorRole = Literal["player", "game_master"]
type ActionScope = Literal["character", "campaign"]
type Rule = Callable[..., None]


class ActionInput(Schema):
    """The fields that every action accepts."""

    note: Text = ""
    """A remark to keep with the log entry."""
    audience: Audience | None = None
    """Who sees the entry. By default the table, or only the game master if it is about NPCs alone."""
    faces: Annotated[dict[Key, Annotated[list[int], Field(max_length=MAX_DICE_PER_ACTION)]], Field(max_length=50)] = {}
    """Real dice, by the roll's name. Rolls that are not named are the server's."""
    roll_the_rest: bool = False
    """Where a name is rolled several times and its faces run out, the server rolls on instead of refusing."""
    last_seen_entry: Annotated[int, Field(ge=0, le=2**31 - 1)] | None = None
    """The latest entry that you have seen. If a later one changed a field that this would, the answer is `stale`."""


@dataclass(frozen=True)
class Action:
    name: str
    label: str
    scope: ActionScope
    role: ActorRole
    input: type[ActionInput]
    rule: Rule
    allows_blind: bool
    """The action is a roll that changes no field, so its audience may be `blind`."""
    required_rule: str
    """The optional rule that must be enabled for the action to be available. Empty if there is none."""
    overrides: bool
    """Whether it replaces a common action of the same name."""

    @property
    def description(self) -> str:
        return inspect.getdoc(self.rule) or ""

    def is_enabled(self, options: Options) -> bool:
        return not self.required_rule or options.has_rule(self.required_rule)


def action(
    name: str,
    label: str,
    *,
    scope: ActionScope,
    input: type[ActionInput],
    role: ActorRole,
    allows_blind: bool = False,
    required_rule: str = "",
    overrides: bool = False,
) -> Callable[[Rule], Action]:
    """Declare `rule(context, character, params)` for the character scope, or `rule(context, params)` for the campaign.

    `params` is an instance of `input`. The rule's docstring is shown to users.
    """

    def decorate(rule: Rule) -> Action:
        return Action(name, label, scope, role, input, rule, allows_blind, required_rule, overrides)

    return decorate


def collect_actions(*modules: ModuleType, base: Mapping[str, Action] | None = None) -> dict[str, Action]:
    """Return `base` and the actions in `modules`, by name. Replacing an earlier action requires `overrides=True`."""
    actions = dict(base or {})
    for module in modules:
        for value in vars(module).values():
            if isinstance(value, Action):
                if actions.get(value.name, value) is not value and not value.overrides:
                    raise ValueError(f"{module.__name__} redeclares the action {value.name!r} without overrides=True.")
                actions[value.name] = value
    return actions
