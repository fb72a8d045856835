"""Declaring an attack: validating it, and counting its action, Speed, onslaught and Aim."""

from typing import Annotated

from pydantic import Field

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from core.schemas import CharacterId, Key
from rules.engine.event_types import format_message
from rules.exalted.charm_use import check_can_overrule
from rules.exalted.combat.action_budget import DEFAULT_SPEED, get_slot, get_turn_state, is_able_to_act, use_action
from rules.exalted.combat.defense_values import SOCIAL_ABILITIES
from rules.exalted.combat.events import SURPRISED
from rules.exalted.equipment import Weapon
from rules.exalted.fight_state import AttackChoices, DeclaredAttack, Defense, IncomingAttack, TurnState
from rules.exalted.pools import ExaltedCharacter, ExaltedContext
from rules.exalted.weapons import get_weapons

MAX_AIM_DICE = 3

ActionCount = Annotated[int, Field(ge=1, le=20)]


class AttackParams(AttackChoices):
    target: CharacterId
    action_count: ActionCount | None = None
    """The actions in this turn or flurry, including defenses kept. By default 1, or as already declared."""
    action_index: ActionCount | None = None
    """Which of them this is. By default the next."""
    other_actions: Annotated[int, Field(ge=0, le=19)] = 0
    """How many of a 2nd edition flurry's actions are not attacks with this weapon, and so escape its rate."""
    surprised: bool = False
    """The target has no defense but what Charms give."""
    defense: Defense | None = None
    """For the Storyteller: the target's defense, which resolves the attack at once."""
    defense_weapon: Key | None = None
    """By default, the weapon with the best parry."""


def get_attack_weapon(context: ExaltedContext, attacker: ExaltedCharacter, key: str) -> Weapon | None:
    """Return the weapon `key`, or None if `key` is the Ability of a social attack."""
    weapons = get_weapons(attacker.sheet, context.options.edition)
    if key in weapons:
        return weapons[key]
    if key not in SOCIAL_ABILITIES:
        raise InvalidInputError.for_field("weapon", f"{attacker.name} has no weapon “{key}”.")
    if not context.options.uses_ticks:
        raise InvalidInputError.for_field("weapon", "Social attacks need 2nd edition combat rules.")
    return None


def declare_attack(
    context: ExaltedContext, attacker: ExaltedCharacter, target: ExaltedCharacter, params: AttackParams
) -> tuple[DeclaredAttack, IncomingAttack]:
    """Count the attack's action on the attacker's sheet, and return the attack as each side knows it."""
    weapon = get_attack_weapon(context, attacker, params.weapon)
    _check_attack_allowed(context, attacker, target, params)
    turn = get_turn_state(context, attacker)
    is_first_action = not turn.action_count or not turn.actions_left
    action_penalty = use_action(context, attacker, turn, params.action_count, params.action_index)
    onslaught = aim_dice = 0
    if context.options.uses_ticks:
        planned_attacks = turn.action_count - params.other_actions if is_first_action else 0
        if weapon and not params.overrule:
            _check_rate(weapon, max(planned_attacks, turn.attacks_by_weapon.get(params.weapon, 0) + 1))
        is_in_fight = get_slot(context.state, attacker.number) is not None
        attacks_by_target = attacker.sheet.attacks_by_target if is_in_fight else {}
        onslaught = attacks_by_target.get(str(target.number), 0)
        aim_dice = _take_aim_dice(context, attacker, target)
        _end_guard_or_aim(context, attacker, turn)
        attacks_by_target[str(target.number)] = onslaught + 1
        turn.attacks_by_weapon[params.weapon] = turn.attacks_by_weapon.get(params.weapon, 0) + 1
        turn.speed = max(turn.speed, weapon.speed if weapon and weapon.speed > 0 else DEFAULT_SPEED)
        turn.dv_penalty += 1
    if params.surprised:
        context.record_event(SURPRISED, target)
    choices = params.model_dump(include=set(AttackChoices.model_fields))
    declared = DeclaredAttack(**choices, action_penalty=action_penalty, aim_dice=aim_dice)
    incoming = IncomingAttack(
        attacker=attacker.number, is_social=not weapon, surprised=params.surprised, onslaught=onslaught
    )
    return declared, incoming


def _check_attack_allowed(
    context: ExaltedContext, attacker: ExaltedCharacter, target: ExaltedCharacter, params: AttackParams
) -> None:
    check_can_overrule(context, params)
    if (params.defense or params.defense_weapon) and not context.actor.is_game_master:
        raise ForbiddenError("Only the Storyteller can choose the target's defense.")
    if target is attacker:
        raise InvalidInputError.for_field("target", f"{attacker.name} can't be both attacker and target.")
    if not target.active:
        raise ConflictError(f"{target.name} is {target.status}, and only an active character can be attacked.")
    if not is_able_to_act(attacker.sheet, context.state) and not params.overrule:
        raise ConflictError(f"{attacker.name} is Incapacitated and can't attack. The Storyteller can allow it.")


def _check_rate(weapon: Weapon, attack_count: int) -> None:
    if weapon.rate and attack_count > weapon.rate:
        detail = format_message(
            "{} has a rate of {}, so it can't make {:attack/attacks} in one flurry.",
            weapon.name,
            weapon.rate,
            attack_count,
        )
        raise InvalidInputError.for_field("action_count", detail)


def _take_aim_dice(context: ExaltedContext, attacker: ExaltedCharacter, target: ExaltedCharacter) -> int:
    aim = attacker.sheet.aim
    attacker.sheet.aim = None
    if not aim or aim.target != target.number or context.state.tick is None:
        return 0
    return max(min(context.state.tick - aim.since_tick, MAX_AIM_DICE), 0)


def _end_guard_or_aim(context: ExaltedContext, attacker: ExaltedCharacter, turn: TurnState) -> None:
    """Move the attacker to the present tick if the attack cuts a Guard or an Aim short."""
    if turn.can_abort and (slot := get_slot(context.state, attacker.number)):
        turn.can_abort = False
        turn.dv_penalty = 0
        slot.tick = context.state.tick
        context.state.order.sort(key=lambda slot: slot.tick or 0)
