"""Attack resolution, from the attack roll to the Focus roll, and proposals that need the Soulweaver's approval."""

from contextlib import suppress
from typing import Annotated, cast

from pydantic import Field

from core.exceptions import ApplicationError, ConflictError
from core.schemas import CharacterId, Schema
from rules.common.group_attacks import GroupAttackInput, iter_group_attacks
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.engine.records import Term
from rules.rising_legends.ailments import build_penalty_terms
from rules.rising_legends.injury import DamageSpec, apply_damage, roll_focus_check
from rules.rising_legends.item_actions import fire_ammunition, wear_weapon
from rules.rising_legends.items import Item
from rules.rising_legends.momentum import gain_momentum
from rules.rising_legends.sanity import roll_sanity_event
from rules.rising_legends.sheet import MAX_PROPOSALS, LastAttack, LegendsSheet, Proposal, Strike
from rules.rising_legends.skills import build_modifier_terms, compare_rolls, record_lost_dice, roll_defense, roll_skill
from rules.rising_legends.types import PHYSICAL_SKILLS, EventTier, Modifier, Rating, Skill
from rules.rising_legends.validators import (
    Creature,
    LegendsContext,
    check_game_master_fields,
    check_opponent,
    check_part,
    get_item,
)


def _format_attack(who: str, target: str, item: str, part: str, hit: bool) -> str:
    aim = f"{target}'s {part.replace('_', ' ')}" if part else target
    return f"{who} attacks {aim}{f' with {item}' if item else ''} and {'hits' if hit else 'misses'}."


ATTACKED = EventType("legends.attacked", _format_attack, public=True, private_facts=("item",))
ATTACK_PROPOSED = EventType("legends.attack_proposed", "{who} asks the Soulweaver for leave to attack {target}.")
INSANITY_PROPOSED = EventType(
    "legends.insanity_proposed", "{who} asks the Soulweaver for a Tier {tier} Sanity event on {target}."
)
INSANITY_CAUSED = EventType("legends.insanity_caused", "{who} reaches into {target}'s mind.", public=True)
PROPOSAL_DECLINED = EventType("legends.proposal_declined", "The Soulweaver declines {who}'s request.")
PROPOSAL_WITHDRAWN = EventType("legends.proposal_withdrawn", "{who} withdraws their request.")


class DefenseParams(Schema):
    """The defender's side of an attack, which only the Soulweaver can change."""

    defense: Skill | None = None
    """By default, the Skill on the target's sheet."""
    defense_modifier: Modifier = 0
    defense_extra_dice: Modifier = 0
    reduction: Rating | None = None
    """By default the target's Reduction for the type, or else its physical Reduction if the type is physical."""
    physical: bool | None = None
    """Overrules whether the damage type is physical."""


class AttackInput(DefenseParams, Strike, ActionInput):
    target: CharacterId


@action("attack", "Attack", scope="character", role="player", input=AttackInput)
def make_attack(context: LegendsContext, attacker: Creature, params: AttackInput) -> None:
    """Roll the attack, the defense and all that follows. Against another player's character, it waits for a yes."""
    check_game_master_fields(context, params, *DefenseParams.model_fields)
    strike = Strike.model_validate(params.model_dump(include=set(Strike.model_fields)))
    _resolve_or_propose_attack(context, attacker, context.get_character(params.target, "target"), strike, params)


class RepeatAttackInput(ActionInput):
    keep_modifiers: bool = True
    """Also repeat the aim, the modifier and the extra dice."""


@action("repeat-attack", "Attack again", scope="character", role="player", input=RepeatAttackInput)
def repeat_attack(context: LegendsContext, attacker: Creature, params: RepeatAttackInput) -> None:
    """Attack the last target again, with the same weapon as it is now."""
    if not (last_attack := attacker.sheet.last_attack):
        raise ConflictError(f"{attacker.name} has no attack to repeat.")
    (target,) = context.get_characters_by_number(last_attack.target)
    if target.hidden and not context.actor.is_game_master:
        raise ConflictError(f"{attacker.name}'s last target is no longer in view.")
    context.inherit_field_audience(attacker, "last_attack")
    strike = last_attack.strike
    if not params.keep_modifiers:
        strike = strike.model_copy(update={"part": None, "modifier": 0, "extra_dice": 0})
    _resolve_or_propose_attack(context, attacker, target, strike, DefenseParams())


@action("group-attack", "Attack with the group", scope="character", role="game_master", input=GroupAttackInput)
def make_group_attack(context: LegendsContext, creature: Creature, params: GroupAttackInput) -> None:
    """Each conscious member of this NPC's group attacks once, until the targets are down."""
    attacks = iter_group_attacks(context, creature, params, lambda member: not member.sheet.is_unconscious)
    for attacker, target in attacks:
        strike = Strike(item=params.weapon) if params.weapon else _get_ready_strike(attacker, target)
        strike = strike.model_copy(update={"part": None, "modifier": 0, "extra_dice": params.extra_dice})
        _resolve_attack(context, attacker, target, strike, DefenseParams())


def is_weapon(sheet: LegendsSheet, key: str) -> bool:
    """Return whether item `key` is a weapon. Ammunition with no launcher counts as a thrown weapon."""
    item = sheet.items[key]
    thrown = item.kind == "ammunition" and all(other.ammunition != key for other in sheet.items.values())
    return item.kind == "weapon" or item.damage is not None or thrown


def _get_ready_strike(attacker: Creature, target: Creature) -> Strike:
    """Return the last strike, or else one with the first weapon that is usable, or else an unarmed one."""
    sheet = attacker.sheet
    last_strikes = [sheet.last_attack.strike] if sheet.last_attack else []
    for strike in last_strikes + [Strike(item=key) for key in sheet.items if is_weapon(sheet, key)]:
        with suppress(ApplicationError):
            _validate_attack(attacker, target, Strike(item=strike.item))
            return strike
    return Strike()


def _resolve_or_propose_attack(
    context: LegendsContext, attacker: Creature, target: Creature, strike: Strike, defense_params: DefenseParams
) -> None:
    if attacker.sheet.is_unconscious and not context.actor.is_game_master:
        raise ConflictError(f"{attacker.name} is Unconscious, and can't attack.")
    if target.npc or context.can_edit_character(target):
        _resolve_attack(context, attacker, target, strike, defense_params)
    else:
        _validate_attack(attacker, target, strike)
        _add_proposal(context, attacker, Proposal(target=target.number, strike=strike))
        context.record_event(ATTACK_PROPOSED, attacker, target=target)


def _validate_attack(attacker: Creature, target: Creature, strike: Strike) -> tuple[Item | None, Item | None]:
    """Return the weapon and ammunition for `strike`, or raise if the attack is not allowed."""
    check_opponent(attacker, target)
    check_part(target, strike.part)
    if not strike.item:
        return None, None
    weapon = get_item(attacker, strike.item)
    ammunition = attacker.sheet.get_ammunition(weapon)
    for item in weapon, ammunition:
        if item and item.is_broken:
            raise ConflictError(f"{item.name} is broken, and can't be used to attack until it is repaired.")
    if ammunition and not ammunition.quantity:
        raise ConflictError(f"{attacker.name} is out of {ammunition.name}.")
    return weapon, ammunition


def _resolve_attack(
    context: LegendsContext, attacker: Creature, target: Creature, strike: Strike, defense_params: DefenseParams
) -> None:
    weapon, ammunition = _validate_attack(attacker, target, strike)
    attacker.sheet.in_conflict = target.sheet.in_conflict = True
    # All players can read a player character's sheet, so it must not reference a hidden character.
    can_store_target = attacker.npc or not target.hidden
    last_attack = LastAttack(target=target.number, strike=strike.drop_defaults(attacker.sheet))
    attacker.sheet.last_attack = last_attack if can_store_target else None

    strike = strike.fill_defaults(attacker.sheet)
    is_weapon_or_unarmed = weapon or strike.skill in PHYSICAL_SKILLS
    damage_spec = DamageSpec(
        dice=cast(int, strike.damage),
        damage_type=cast(str, strike.damage_type),
        source=attacker,
        aimed_at=strike.part,
        physical=defense_params.physical,
        reduction=defense_params.reduction,
        penalties=build_penalty_terms(context, attacker, "weak", "dice") if is_weapon_or_unarmed else (),
    )
    hit = _roll_to_hit(
        context,
        attacker,
        target,
        strike,
        weapon.name if weapon else "",
        defense_params,
        is_physical=damage_spec.is_physical,
    )
    injury = apply_damage(context, target, damage_spec) if hit else 0

    stab_injured = injury and damage_spec.damage_type == "stabbing"
    causes_wear = (
        hit and not stab_injured and target.sheet.physical_reduction and context.options.has_rule("weapon_breakdown")
    )
    if ammunition:
        fire_ammunition(context, attacker, ammunition, target if causes_wear else None)
    elif weapon and causes_wear:
        wear_weapon(context, attacker, weapon, target)
    roll_focus_check(context, target, injury)


def _roll_to_hit(
    context: LegendsContext,
    attacker: Creature,
    target: Creature,
    strike: Strike,
    weapon_name: str,
    defense_params: DefenseParams,
    *,
    is_physical: bool,
) -> bool:
    """Roll the attack against the defense, and return whether it hits."""
    terms = build_modifier_terms(strike.modifier, strike.extra_dice)
    if strike.part:
        terms.append(Term("Aiming", context.options.aiming_penalty, "result"))
    skill = cast(Skill, strike.skill)
    if skill in PHYSICAL_SKILLS:
        terms += build_penalty_terms(context, attacker, "clumsy", "result")
    attack_roll = roll_skill(context, attacker, "attack", skill, terms, label="Attack", rule="B5")
    defense_terms = build_modifier_terms(defense_params.defense_modifier, defense_params.defense_extra_dice)
    if is_physical:
        defense_terms += build_penalty_terms(context, target, "unsteady", "result")
    defense_roll = roll_defense(context, target, defense_params.defense or target.sheet.defense, defense_terms)
    margin = compare_rolls(context, attack_roll, defense_roll)
    hit = attack_roll.outcome == "success"
    context.record_event(ATTACKED, attacker, target=target, item=weapon_name, part=strike.part or "", hit=hit)
    record_lost_dice(context, attack_roll, defense_roll)
    gain_momentum(context, attacker if hit else target, abs(margin))
    return hit


class CauseInsanityInput(ActionInput):
    target: CharacterId
    tier: EventTier


@action(
    "cause-insanity",
    "Cause Insanity",
    scope="character",
    role="player",
    input=CauseInsanityInput,
    required_rule="sanity",
)
def cause_insanity(context: LegendsContext, creature: Creature, params: CauseInsanityInput) -> None:
    """Ask the Soulweaver for a Sanity event on a target. It needs the ability Cause Insanity."""
    if not creature.sheet.can_cause_insanity:
        raise ConflictError(f"{creature.name} has not learned Cause Insanity.")
    target = context.get_character(params.target, "target")
    if context.actor.is_game_master:
        _apply_cause_insanity(context, creature, target, params.tier, DefenseParams())
    else:
        check_opponent(creature, target)
        _add_proposal(context, creature, Proposal(target=target.number, tier=params.tier))
        context.record_event(INSANITY_PROPOSED, creature, target=target, tier=params.tier)


def _apply_cause_insanity(
    context: LegendsContext, creature: Creature, target: Creature, tier: int, defense_params: DefenseParams
) -> None:
    check_opponent(creature, target)
    context.record_event(INSANITY_CAUSED, creature, target=target)
    roll_sanity_event(
        context, target, tier, build_modifier_terms(defense_params.defense_modifier, defense_params.defense_extra_dice)
    )


def _add_proposal(context: LegendsContext, creature: Creature, proposal: Proposal) -> None:
    proposals = creature.sheet.proposals
    if proposal in proposals.values():
        raise ConflictError(f"{creature.name} has already asked for that, and it waits for the Soulweaver.")
    if len(proposals) >= MAX_PROPOSALS:
        raise ConflictError(f"{creature.name} already has {MAX_PROPOSALS} requests waiting. Withdraw one first.")
    proposals[str(context.entry_number)] = proposal


class WithdrawProposalInput(ActionInput):
    proposal: Annotated[int, Field(ge=1, le=2**31 - 1)] | None = None
    """The number of the entry that asked. By default, the oldest."""


class DecideProposalInput(DefenseParams, WithdrawProposalInput):
    allow: bool


@action("decide-proposal", "Decide", scope="character", role="game_master", input=DecideProposalInput)
def decide_proposal(context: LegendsContext, creature: Creature, params: DecideProposalInput) -> None:
    """Allow or decline an attack on a player's character, or Cause Insanity. Allowing it rolls it."""
    proposal = _pop_proposal(context, creature, params)
    (target,) = context.get_characters_by_number(proposal.target)
    if not params.allow:
        context.record_event(PROPOSAL_DECLINED, creature)
    elif not creature.active or (proposal.strike and creature.sheet.is_unconscious):
        state = "Unconscious" if creature.active else creature.status
        raise ConflictError(f"{creature.name} is {state} now. Decline the request, or let it wait.")
    elif proposal.strike:
        _resolve_attack(context, creature, target, proposal.strike, params)
    elif proposal.tier:
        _apply_cause_insanity(context, creature, target, proposal.tier, params)


@action("withdraw-proposal", "Withdraw", scope="character", role="player", input=WithdrawProposalInput)
def withdraw_proposal(context: LegendsContext, creature: Creature, params: WithdrawProposalInput) -> None:
    """Take back a request that waits for the Soulweaver."""
    _pop_proposal(context, creature, params)
    context.record_event(PROPOSAL_WITHDRAWN, creature)


def _pop_proposal(context: LegendsContext, creature: Creature, params: WithdrawProposalInput) -> Proposal:
    proposals = creature.sheet.proposals
    key = str(params.proposal or min(map(int, proposals), default=0))
    if key not in proposals:
        raise ConflictError(f"{creature.name} has no such request waiting.")
    context.inherit_audience(int(key))
    return proposals.pop(key)
