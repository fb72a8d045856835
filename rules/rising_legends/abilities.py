"""Using an ability: its cost, its roll and the start of its duration (B20)."""

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Key
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType, format_message
from rules.rising_legends.conflict import FOCUSED
from rules.rising_legends.durations import deactivate_ability
from rules.rising_legends.healing import POOL_SPENT
from rules.rising_legends.injury import drain_pool
from rules.rising_legends.sheet import Ability, ActiveAbility
from rules.rising_legends.skills import RollModifiersInput, build_modifier_terms, record_lost_dice, roll_skill
from rules.rising_legends.types import Modifier
from rules.rising_legends.validators import Creature, LegendsContext

_DURATION_TEMPLATES = {
    "turns": "for {turns:turn/turns}",
    "focus": "while Focused",
    "scene": "for the scene",
    "indefinite": "until ended",
}


def describe_duration(duration: str, turns: int | None) -> str:
    return format_message(_DURATION_TEMPLATES[duration], turns=turns)


ABILITY_USED = EventType(
    "legends.ability_used",
    lambda who, ability: f"{who} uses {ability or 'an ability'}.",
    public=True,
    private_facts=("ability",),
)
ABILITY_FAILED = EventType(
    "legends.ability_failed",
    lambda who, ability: f"{who} tries {ability or 'an ability'} and fails.",
    public=True,
    private_facts=("ability",),
)
ABILITY_ACTIVATED = EventType(
    "legends.ability_activated", lambda who, duration, turns: f"It lasts {describe_duration(duration, turns)}."
)


class AbilityInput(ActionInput):
    ability: Key
    """Its key in the sheet."""


class UseAbilityInput(AbilityInput, RollModifiersInput):
    dl: Modifier | None = None
    """By default, the ability's."""


@action("use-ability", "Use an ability", scope="character", role="player", input=UseAbilityInput)
def use_ability(context: LegendsContext, creature: Creature, params: UseAbilityInput) -> None:
    """Pay an ability's cost and make its roll. Unless that fails, its duration starts, or starts again."""
    ability = _get_ability(creature, params.ability)
    if creature.sheet.is_unconscious and not context.actor.is_game_master:
        raise ConflictError(f"{creature.name} is Unconscious, and can't use {ability.name}.")
    rolls = []
    if ability.skill:
        terms = build_modifier_terms(params.modifier, params.extra_dice)
        dl = ability.dl if params.dl is None else params.dl
        rolls.append(roll_skill(context, creature, "skill", ability.skill, terms, dl=dl, rule="B20"))
    has_failed = any(roll.outcome == "failure" for roll in rolls)
    context.record_event(ABILITY_FAILED if has_failed else ABILITY_USED, creature, ability=ability.name)
    record_lost_dice(context, *rolls)
    if not has_failed and ability.duration != "instant":
        _activate_ability(context, creature, params.ability, ability)
    if ability.cost:
        context.record_event(POOL_SPENT, creature, pool=ability.cost_pool, amount=ability.cost)
        drain_pool(context, creature, ability.cost_pool, ability.cost)


def _activate_ability(context: LegendsContext, creature: Creature, key: str, ability: Ability) -> None:
    turns = ability.turns if ability.duration == "turns" else None
    creature.sheet.active_abilities[key] = ActiveAbility(duration=ability.duration, turns_left=turns)
    context.record_event(ABILITY_ACTIVATED, creature, duration=ability.duration, turns=turns)
    if ability.duration == "focus" and not creature.sheet.focused:
        creature.sheet.focused = True
        context.record_event(FOCUSED, creature)


@action("end-ability", "End an ability", scope="character", role="player", input=AbilityInput)
def end_ability(context: LegendsContext, creature: Creature, params: AbilityInput) -> None:
    """End an ability that is in effect."""
    ability = _get_ability(creature, params.ability)
    if params.ability not in creature.sheet.active_abilities:
        raise ConflictError(f"{creature.name}'s {ability.name} is not in effect.")
    deactivate_ability(context, creature, params.ability)


def _get_ability(creature: Creature, key: str) -> Ability:
    if key not in creature.sheet.abilities:
        raise InvalidInputError.for_field("ability", f"{creature.name} has no ability called “{key}”.")
    return creature.sheet.abilities[key]
