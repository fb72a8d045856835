"""A preprocessing hook that documents each action and question as a separate operation."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, reduce
from operator import or_
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from pydantic import BaseModel, RootModel

from api.serializers.components import register_component, to_pascal_case
from api.serializers.entries import EntrySchema
from core.schemas import Json, humanize_key
from play.actions import get_actions
from rules.engine.actions import Action
from rules.engine.game import Game
from rules.engine.questions import Question
from rules.registry import GAMES

type Route = tuple[str, str, str, Any]
"""A path, its regex, an HTTP method and a view function."""


def expand_action_routes(endpoints: Iterable[Route]) -> Iterator[Route]:
    """Replace each route that has an `{action}` or `{question}` parameter with one route per declaration."""
    for path, pattern, method, view in endpoints:
        if "{action}" in path:
            for name, actions in _collect_declarations(get_actions, path).items():
                yield (
                    path.replace("{action}", name),
                    pattern,
                    method,
                    _build_documented_view(view, method, name, _describe_action(actions)),
                )
        elif "{question}" in path:
            for name, questions in _collect_declarations(lambda game: game.questions, path).items():
                yield (
                    path.replace("{question}", name),
                    pattern,
                    method,
                    _build_documented_view(view, method, name, _describe_question(questions)),
                )
        else:
            yield path, pattern, method, view


def get_action_input_model(name: str) -> type[BaseModel]:
    """Return the request component of the action `name`."""
    inputs = {game.key: get_actions(game)[name].input for game in GAMES.values() if name in get_actions(game)}
    return _build_component(to_pascal_case(name), *inputs.items())


def _collect_declarations[T: (Action, Question)](
    get_declarations: Callable[[Game[Any, Any]], Mapping[str, T]], path: str
) -> dict[str, dict[str, T]]:
    """Return the declarations whose scope matches `path`, keyed by name and then by the game's key."""
    declarations: dict[str, dict[str, T]] = {}
    for game in GAMES.values():
        for name, declaration in get_declarations(game).items():
            if f"{{{declaration.scope}_id}}" in path:
                declarations.setdefault(name, {})[game.key] = declaration
    return declarations


def _describe_action(actions: Mapping[str, Action]) -> Json:
    action = next(iter(actions.values()))
    paragraphs = [_merge_descriptions(actions)]
    if action.role == "game_master":
        paragraphs.append("Only a game master can do this.")
    if action.required_rule:
        paragraphs.append(f"Requires the optional rule `{action.required_rule}`.")
    return {
        "operation_id": f"{action.scope}_{action.name}".replace("-", "_"),
        "summary": action.label,
        "description": "\n\n".join(paragraphs),
        "tags": [f"{GAMES[next(iter(actions))].title} actions" if len(actions) == 1 else "Shared actions"],
        "responses": {201: EntrySchema},
    }


def _describe_question(questions: Mapping[str, Question]) -> Json:
    question = next(iter(questions.values()))
    outputs = {game_key: declaration.output for game_key, declaration in questions.items()}
    return {
        "operation_id": f"ask_{question.scope}_{question.name}".replace("-", "_"),
        "summary": humanize_key(question.name.replace("-", " ")),
        "description": _merge_descriptions(questions),
        "tags": [f"{GAMES[game_key].title} questions" for game_key in questions],
        "parameters": [declaration.input for declaration in questions.values()],
        "responses": _build_component(f"{to_pascal_case(question.name)}Result", *outputs.items()),
    }


def _merge_descriptions(declarations: Mapping[str, Action] | Mapping[str, Question]) -> str:
    descriptions = {GAMES[game_key].title: declaration.description for game_key, declaration in declarations.items()}
    if len(distinct := set(descriptions.values())) == 1:
        return distinct.pop()
    return "\n\n".join(f"**{game}.** {description}" for game, description in descriptions.items())


def _build_documented_view(view: Any, method: str, name: str, schema: Json) -> Any:
    subclass: Any = type(view.cls.__name__, (view.cls,), {"action_name": name})
    return extend_schema_view(**{method.lower(): extend_schema(**schema)})(subclass).as_view()


@cache
def _build_component(name: str, *game_models: tuple[str, type[BaseModel]]) -> type[BaseModel]:
    """Build the component `name` from pairs of a game's key and its model.

    A model that several games share is named `name`. Otherwise each model's name starts with its game, as in
    `{Game}{name}`, and `name` is their union if there are several.
    """
    distinct_models = {model for _, model in game_models}
    if len(game_models) > 1 and len(distinct_models) == 1:
        return _create_named_subclass(name, distinct_models.pop())
    models = [_create_named_subclass(to_pascal_case(game_key) + name, model) for game_key, model in game_models]
    return (
        models[0]
        if len(models) == 1
        else _create_named_subclass(name, RootModel.__class_getitem__(reduce(or_, models)))
    )


def _create_named_subclass(name: str, model: Any) -> type[BaseModel]:
    """Subclass `model`, because several actions can share one model and each needs its own component name."""
    subclass = type(name, (model,), {"__module__": __name__, "__doc__": model.__doc__})
    register_component(name, subclass)
    return subclass
