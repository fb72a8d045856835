"""The end of abilities that last for some time (B20)."""

from rules.engine.event_types import EventType
from rules.rising_legends.types import Duration
from rules.rising_legends.validators import Creature, LegendsContext

ABILITY_ENDED = EventType("legends.ability_ended", "{who}'s {ability} ends.")


def deactivate_ability(context: LegendsContext, creature: Creature, key: str) -> None:
    del creature.sheet.active_abilities[key]
    context.record_event(ABILITY_ENDED, creature, ability=creature.sheet.abilities[key].name)


def expire_abilities(context: LegendsContext, creature: Creature, duration: Duration) -> None:
    for key in _get_active_keys(creature, duration):
        deactivate_ability(context, creature, key)


def expire_all_abilities(context: LegendsContext, duration: Duration) -> None:
    for creature in context.filter_characters(lambda creature: _get_active_keys(creature, duration)):
        expire_abilities(context, creature, duration)


def decrement_turns_left(context: LegendsContext, creature: Creature) -> None:
    for key in _get_active_keys(creature, "turns"):
        state = creature.sheet.active_abilities[key]
        if state.turns_left and state.turns_left > 1:
            state.turns_left -= 1
        else:
            deactivate_ability(context, creature, key)


def _get_active_keys(creature: Creature, duration: Duration) -> list[str]:
    return [key for key, state in creature.sheet.active_abilities.items() if state.duration == duration]
