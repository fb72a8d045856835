"""The actions that attack and defend (A14).

An attack that waits for its defense is stored in two parts. The attacker's sheet has its figures, so that an NPC's
stay secret, and the target's has only what the defender knows.
"""

from core.exceptions import ApplicationError, ConflictError, InvalidInputError
from rules.common.group_attacks import GroupAttackInput, iter_group_attacks
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.exalted.boosts import CharmBoosts
from rules.exalted.charm_use import check_affordable, check_can_overrule
from rules.exalted.combat import events
from rules.exalted.combat.action_budget import get_turn_state, is_able_to_act
from rules.exalted.combat.attack_plan import AttackPlan, plan_attack
from rules.exalted.combat.declaration import AttackParams, declare_attack
from rules.exalted.combat.defense_plan import DefenseChoices, plan_defense
from rules.exalted.combat.resolution import Exchange, get_public_weapon_name, resolve_exchange
from rules.exalted.fight_state import DeclaredAttack, IncomingAttack, LastAttack, StandingDefense
from rules.exalted.limit import EntryNumber, pop_pending_item
from rules.exalted.pools import ExaltedCharacter, ExaltedContext
from rules.exalted.sheet import MAX_PENDING_ITEMS
from rules.exalted.weapons import get_weapons

STANDING_DEFENSE_SET = EventType("exalted.standing_defense", "{who}'s standing defense is now: {defense}.")

_INVALID_ATTACK_ERROR = "That attack can no longer be made. The Storyteller can withdraw it."


class AttackInput(AttackParams, ActionInput):
    pass


@action("attack", "Attack", scope="character", input=AttackInput, role="player")
def make_attack(context: ExaltedContext, attacker: ExaltedCharacter, params: AttackInput) -> None:
    """Attack a character. It resolves at once against a standing defense, and otherwise waits for `defend`."""
    target = context.get_character(params.target, "target")
    declared, incoming = declare_attack(context, attacker, target, params)
    attack = plan_attack(context, attacker, declared)
    attacker.sheet.last_attack = LastAttack(
        target=target.number,
        weapon=params.weapon,
        specialty=params.specialty,
        audience=None if params.audience == "blind" else params.audience,
    )
    if params.defense or params.defense_weapon or not _must_ask_defender(context, target):
        choices = DefenseChoices(defense=params.defense, defense_weapon=params.defense_weapon)
        exchange = Exchange(attacker, target, attack, plan_defense(context, target, incoming, choices))
        resolve_exchange(context, exchange, params.audience)
        return

    check_affordable(context, attacker, attack.charms)
    if any(params.faces.values()):
        detail = f"{target.name} chooses a defense before any dice are rolled. Give the faces with the defense."
        raise InvalidInputError.for_field("faces", detail)
    if max(len(attacker.sheet.declared_attacks), len(target.sheet.incoming_attacks)) >= MAX_PENDING_ITEMS:
        raise ConflictError(f"{MAX_PENDING_ITEMS} attacks are waiting for a defense. Answer some first.")
    attacker.sheet.declared_attacks[str(context.entry_number)] = declared
    first_attack = target.sheet.incoming_attacks.setdefault(str(context.entry_number), incoming)
    if first_attack is not incoming:
        first_attack.next_attackers.append(attacker.number)
    context.record_event(
        events.ATTACK_DECLARED, target, attacker=attacker, weapon=get_public_weapon_name(attacker, attack)
    )


@action("group-attack", "Attack with the group", scope="character", input=GroupAttackInput, role="game_master")
def make_group_attack(context: ExaltedContext, character: ExaltedCharacter, params: GroupAttackInput) -> None:
    """Each member of this NPC's group who has an action left attacks once, until the targets are down."""

    def can_attack(member: ExaltedCharacter) -> bool:
        turn = get_turn_state(context, member)
        return is_able_to_act(member.sheet, context.state) and bool(turn.actions_left)

    for attacker, target in iter_group_attacks(context, character, params, can_attack):
        weapons = get_weapons(attacker.sheet, context.options.edition)
        last_attack = attacker.sheet.last_attack
        ready_weapon = last_attack.weapon if last_attack and last_attack.weapon in weapons else next(iter(weapons))
        attack = AttackInput(
            target=target.id,
            weapon=params.weapon or ready_weapon,
            extra_dice=params.extra_dice,
            audience=params.audience,
        )
        make_attack.rule(context, attacker, attack)


def _must_ask_defender(context: ExaltedContext, target: ExaltedCharacter) -> bool:
    standing_defense = target.sheet.standing_defense or ("best" if target.npc else "ask")
    return standing_defense == "ask" and is_able_to_act(target.sheet, context.state)


class DefenseParams(DefenseChoices):
    attack: EntryNumber | None = None
    """The number of the attack's log entry. By default the oldest."""


class DefendInput(DefenseParams, ActionInput):
    pass


@action("defend", "Defend", scope="character", input=DefendInput, role="player")
def defend(context: ExaltedContext, defender: ExaltedCharacter, params: DefendInput) -> None:
    """Choose the defense against an attack that waits. The attack, the defense and the damage are then rolled."""
    resolve_exchange(context, build_waiting_exchange(context, defender, params), params.audience)


def build_waiting_exchange(context: ExaltedContext, defender: ExaltedCharacter, params: DefenseParams) -> Exchange:
    check_can_overrule(context, params)
    attacker, declared, incoming = _pop_attack(context, defender, params.attack)
    if not declared:
        raise ConflictError(_INVALID_ATTACK_ERROR)
    attack = _plan_declared_attack(context, attacker, declared)
    return Exchange(attacker, defender, attack, plan_defense(context, defender, incoming, params))


def _pop_attack(
    context: ExaltedContext, defender: ExaltedCharacter, entry_number: int | None
) -> tuple[ExaltedCharacter, DeclaredAttack | None, IncomingAttack]:
    entry_number, incoming = pop_pending_item(defender, defender.sheet.incoming_attacks, entry_number, "attack")
    context.inherit_audience(entry_number)
    if incoming.next_attackers:
        next_attacker, *others = incoming.next_attackers
        update = {"attacker": next_attacker, "next_attackers": others}
        defender.sheet.incoming_attacks[str(entry_number)] = incoming.model_copy(update=update)
    (attacker,) = context.get_characters_by_number(incoming.attacker)
    return attacker, attacker.sheet.declared_attacks.pop(str(entry_number), None), incoming


def _plan_declared_attack(context: ExaltedContext, attacker: ExaltedCharacter, declared: DeclaredAttack) -> AttackPlan:
    """Plan an attack whose sheet may have changed since. The defender gets no error about the attacker's sheet."""
    try:
        attack = plan_attack(context, attacker, declared)
        check_affordable(context, attacker, attack.charms)
    except ApplicationError:
        defaults = dict(CharmBoosts(stunt=declared.stunt, overrule=declared.overrule))
        try:
            attack = plan_attack(context, attacker, declared.model_copy(update=defaults | {"specialty": None}))
        except ApplicationError:
            raise ConflictError(_INVALID_ATTACK_ERROR) from None
        context.record_event(events.BOOSTS_DROPPED, attacker)
    return attack


class WithdrawAttackInput(ActionInput):
    attack: EntryNumber | None = None
    """The number of the attack's log entry. By default the oldest."""


@action("withdraw-attack", "Withdraw an attack", scope="character", input=WithdrawAttackInput, role="game_master")
def withdraw_attack(context: ExaltedContext, defender: ExaltedCharacter, params: WithdrawAttackInput) -> None:
    """Drop an attack that waits for this character's defense. Nothing is rolled or paid. A group's go together."""
    while True:
        attacker, _, incoming = _pop_attack(context, defender, params.attack)
        context.record_event(events.ATTACK_WITHDRAWN, defender, attacker=attacker)
        if not incoming.next_attackers:
            return


class SetDefenseInput(ActionInput):
    defense: StandingDefense
    """`ask` waits for a choice at each attack. `best` takes the highest defense available."""


@action("set-standing-defense", "Standing defense", scope="character", input=SetDefenseInput, role="player")
def set_standing_defense(context: ExaltedContext, character: ExaltedCharacter, params: SetDefenseInput) -> None:
    """Choose how the character defends without being asked."""
    if character.sheet.standing_defense == params.defense:
        raise ConflictError(f"{character.name}'s standing defense is already “{params.defense}”.")
    character.sheet.standing_defense = params.defense
    context.record_event(STANDING_DEFENSE_SET, character, defense=params.defense)
