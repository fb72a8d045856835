"""Lasting effects: running Charms, attunements and named conditions (M7, G5)."""

from collections.abc import Container
from typing import Literal

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Key, make_key
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.exalted.equipment import Armor, Weapon
from rules.exalted.modifiers import Condition, LastingEffect
from rules.exalted.pools import ExaltedCharacter, ExaltedContext
from rules.exalted.resources import draw_motes
from rules.exalted.traits import MotePool

EFFECT_STARTED = EventType("exalted.effect_started", "{who} is affected by {name}.")
EFFECT_ENDED = EventType("exalted.effect_ended", "{name} ends for {who}.")
ATTUNED = EventType("exalted.attuned", "{who} attunes to {name}.")

MAX_EFFECTS = 100


def store_effect(character: ExaltedCharacter, key: str, effect: LastingEffect) -> None:
    if len(character.sheet.effects) >= MAX_EFFECTS:
        raise ConflictError(f"{character.name} has {MAX_EFFECTS} lasting effects. End one first.")
    character.sheet.effects[key] = effect


def start_condition(context: ExaltedContext, character: ExaltedCharacter, effect: LastingEffect) -> None:
    """Add `effect`, replacing a condition of the same name."""
    store_effect(character, f"condition:{make_key(effect.name)}", effect)
    context.record_event(EFFECT_STARTED, character, name=effect.name)


def remove_effect(context: ExaltedContext, character: ExaltedCharacter, key: str) -> None:
    """Remove the effect `key`. Its committed motes then count as spent."""
    effect = character.sheet.effects.pop(key)
    for pool, motes in effect.motes.items():
        pool_state = character.sheet.motes[pool]
        released = min(motes, pool_state.committed)
        pool_state.committed -= released
        pool_state.spent += released
    context.record_event(EFFECT_ENDED, character, name=effect.name)


def expire_effects(context: ExaltedContext, character: ExaltedCharacter, durations: Container[str]) -> None:
    for key in [key for key, effect in character.sheet.effects.items() if effect.duration in durations]:
        remove_effect(context, character, key)


class AddEffectInput(Condition, ActionInput):
    pass


@action("add-effect", "Add an effect", scope="character", input=AddEffectInput, role="player")
def add_effect(context: ExaltedContext, character: ExaltedCharacter, params: AddEffectInput) -> None:
    """Put a named effect or condition on the character. Its modifier applies by itself until it ends."""
    start_condition(
        context, character, LastingEffect.model_validate(params.model_dump(include=set(Condition.model_fields)))
    )


class EndEffectInput(ActionInput):
    effect: Key
    """Its key in the sheet's `effects`."""


@action("end-effect", "End an effect", scope="character", input=EndEffectInput, role="player")
def end_effect(context: ExaltedContext, character: ExaltedCharacter, params: EndEffectInput) -> None:
    """End a lasting Charm, an attunement or a condition. The motes that it held count as spent."""
    if params.effect not in character.sheet.effects:
        raise ConflictError(f"{character.name} has no running effect “{params.effect}”.")
    remove_effect(context, character, params.effect)


class AttuneInput(ActionInput):
    item: Key
    """Its key in the sheet's `weapons` or `armor`."""
    collection: Literal["weapons", "armor"] = "weapons"
    pool: MotePool = "peripheral"
    """Drawn on first. The other pool makes up the rest."""


@action("attune", "Attune", scope="character", input=AttuneInput, role="player")
def attune_item(context: ExaltedContext, character: ExaltedCharacter, params: AttuneInput) -> None:
    """Commit an artifact's motes under its name. End the effect to release them."""
    item: Weapon | Armor | None = getattr(character.sheet, params.collection).get(params.item)
    if not item or not item.attunement:
        raise InvalidInputError.for_field("item", f"{character.name} has no item “{params.item}” with an attunement.")
    key = get_attunement_key(params.collection, params.item)
    if key in character.sheet.effects:
        raise ConflictError(f"{character.name} is already attuned to {item.name}.")
    context.record_event(ATTUNED, character, name=item.name)
    motes = draw_motes(context, character, params.pool, item.attunement, commit=True)
    store_effect(character, key, LastingEffect(name=item.name, duration="indefinite", motes=motes))


def get_attunement_key(collection: str, item_key: str) -> str:
    return f"{collection}:{item_key[:90]}"
