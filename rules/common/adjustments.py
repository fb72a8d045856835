"""The action that manually adjusts a numeric sheet field."""

from typing import Annotated, Any

from pydantic import Field

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from core.json_paths import get_field_label, get_path
from core.schemas import Label
from rules.engine.actions import ActionInput, action
from rules.engine.context import ActionContext
from rules.engine.event_types import EventType
from rules.engine.sheets import Character

ADJUSTED = EventType("adjusted", "{who}: {label} goes from {before} to {after}.")
UNCHANGED = EventType("unmoved", "{who}: {label} stays at {before}.")


class AdjustInput(ActionInput):
    field: Label
    """Its path in the sheet, such as `limit` or `grit.current`."""
    by: Annotated[int, Field(ge=-10_000, le=10_000)]
    """Negative to lower it."""


@action("adjust", "Adjust", scope="character", input=AdjustInput, role="player")
def adjust_field(context: ActionContext[Any, Any], character: Character[Any], params: AdjustInput) -> None:
    """Raise or lower a number on the sheet. It stops at its bounds and sets off no other rule."""
    adjustable = context.game.get_adjustable_field(character, params.field, context.options)
    value = get_path(character.sheet.as_json(), params.field)
    if adjustable is None:
        if params.field in character.sheet.action_only_fields and type(value) is int:
            detail = f"No rule in play lets {character.name}'s {get_field_label(params.field)} be adjusted."
            raise ConflictError(detail, code="rule_off")
        raise InvalidInputError.for_field("field", f"{character.name} has no number called “{params.field}” to adjust.")
    if not params.by:
        raise InvalidInputError.for_field("by", "Adjusting by 0 would change nothing.")
    direction = "raise" if params.by > 0 else "lower"
    if not context.actor.is_game_master and adjustable.player_direction not in {direction, "either"}:
        raise ForbiddenError(f"Only the {context.game.game_master} can {direction} {adjustable.label}.")

    sheet_before = character.sheet.model_copy(deep=True)
    before = value or 0
    # A value that a rule has put out of bounds may move towards them, but is not clamped to them.
    after = max(min(before + params.by, max(adjustable.max_value, before)), min(adjustable.min_value, before))
    _assign_path(character.sheet, params.field, after)
    context.record_event(
        UNCHANGED if after == before else ADJUSTED, character, label=adjustable.label, before=before, after=after
    )
    context.game.on_adjust(context, character, sheet_before)


def _assign_path(container: Any, path: str, value: int) -> None:
    key, _, rest = path.partition(".")
    if rest:
        _assign_path(container[key] if isinstance(container, dict) else getattr(container, key), rest, value)
    elif isinstance(container, dict):
        container[key] = value
    else:
        setattr(container, key, value)
