"""The names of OpenAPI components. They are explicit, so that renaming a Python class does not change the document."""

from collections.abc import Callable

COMPONENT_NAMES: dict[object, str] = {}
"""Maps a pydantic model, enum or type alias to its name. A nested type that has no name is inlined."""


def register_component(name: str, type_: object) -> None:
    """Publish `type_` as the component `name`. In a request body, its name has the suffix `Request`."""
    COMPONENT_NAMES[type_] = name


def component[T](name: str) -> Callable[[T], T]:
    """Return a class decorator that calls `register_component`."""

    def register_class(cls: T) -> T:
        register_component(name, cls)
        return cls

    return register_class


def to_pascal_case(key: str) -> str:
    """Convert a game's key or an action's name: `end-story` becomes `EndStory`."""
    return key.title().replace("-", "").replace("_", "")
