"""Type aliases, lookups and input validators that the Rising Legends actions share."""

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from core.schemas import Schema, humanize_key
from rules.engine.context import ActionContext
from rules.engine.sheets import Character
from rules.rising_legends.items import Item
from rules.rising_legends.options import LegendsOptions
from rules.rising_legends.sheet import LegendsSheet

LegendsContext = ActionContext[LegendsSheet, LegendsOptions]
Creature = Character[LegendsSheet]


def get_item(owner: Creature, key: str) -> Item:
    if key not in owner.sheet.items:
        raise InvalidInputError.for_field("item", f"{owner.name} carries no such item.")
    return owner.sheet.items[key]


def check_part(creature: Creature, key: str | None, field: str = "part") -> None:
    if key and key not in creature.sheet.parts:
        raise InvalidInputError.for_field(field, f"{creature.name} has no part called “{key.replace('_', ' ')}”.")


def check_opponent(creature: Creature, target: Creature) -> None:
    if target is creature:
        raise InvalidInputError.for_field("target", f"Choose a target other than {creature.name}.")
    if not target.active:
        raise ConflictError(f"{target.name} is {target.status}, and so can't be a target.")


def check_outside_turn_order(context: LegendsContext, creature: Creature, advice: str) -> None:
    """Stop a player from bypassing the turn tracker, for example to shed or reroll the Sanity face."""
    if not context.actor.is_game_master and any(slot.character == creature.number for slot in context.state.order):
        raise ConflictError(f"{creature.name} is in the turn order. {advice}")


def check_game_master_fields(context: LegendsContext, params: Schema, *fields: str) -> None:
    """Raise ForbiddenError if a player sets any of `fields` in `params` to a non-default value."""
    for field in fields:
        if not context.actor.is_game_master and getattr(params, field) != type(params).model_fields[field].default:
            raise ForbiddenError(f"Only the Soulweaver can set {humanize_key(field).lower()}.")


def find_targets(context: LegendsContext, ids: list[str]) -> list[Creature]:
    if not ids:
        raise InvalidInputError.for_field("targets", "Choose at least one target.")
    return context.get_characters(ids, "targets")
