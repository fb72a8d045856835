"""All actions of a game: those in `rules`, and those that also need the log or the campaign's members."""

from collections.abc import Mapping
from functools import cache
from types import ModuleType
from typing import Any

from core.exceptions import NotFoundError
from play.actions import reassign, reveal, roll_expression, say, undo
from rules.engine.actions import Action, collect_actions
from rules.engine.game import Game

_registered_modules: list[ModuleType] = []


def register_action_modules(*modules: ModuleType) -> None:
    """Add the actions in `modules` to every game. Call from `AppConfig.ready`, in a package above this one."""
    _registered_modules.extend(modules)
    get_actions.cache_clear()


@cache
def get_actions(game: Game[Any, Any]) -> Mapping[str, Action]:
    return collect_actions(undo, reveal, reassign, say, roll_expression, *_registered_modules, base=game.actions)


def get_action_or_404(game: Game[Any, Any], name: str, scope: str) -> Action:
    action = get_actions(game).get(name)
    if action is None or action.scope != scope:
        raise NotFoundError(f"{game.title} has no such action on a {scope}.")
    return action
