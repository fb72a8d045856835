"""Resolving an attack: paying, rolling attack, defense and damage, and marking the wounds (A5 to A13)."""

from dataclasses import dataclass, replace

from rules.engine.records import Audience, Roll, Term
from rules.exalted.charm_use import pay_costs
from rules.exalted.combat import events
from rules.exalted.combat.aftermath import offer_hit_checks, offer_influence
from rules.exalted.combat.attack_plan import AttackPlan
from rules.exalted.combat.damage import DamagePlan
from rules.exalted.combat.defense_plan import DefensePlan
from rules.exalted.combat.defense_values import format_terms, sum_terms
from rules.exalted.combat.wounds import apply_damage
from rules.exalted.pools import DicePool, ExaltedCharacter, ExaltedContext, roll_pool
from rules.exalted.sheet import ExaltedOptions
from rules.exalted.stunts import offer_stunt_reward


@dataclass(frozen=True)
class Exchange:
    """One attack and the defense against it."""

    attacker: ExaltedCharacter
    target: ExaltedCharacter
    attack: AttackPlan
    defense: DefensePlan

    @property
    def fixed_defense(self) -> int:
        """The successes that the attack loses without a roll."""
        return self.defense.value + self.attack.declared.external_penalty

    def plan_damage(self, options: ExaltedOptions) -> DamagePlan | None:
        """Return None for a social attack. Call it before paying, which turns lasting Charms into effects."""
        weapon = self.attack.weapon
        if not weapon:
            return None
        return DamagePlan.build(
            options, weapon, self.attacker.sheet, self.attack.charms, self.target.sheet, self.defense.charms
        )


def get_public_weapon_name(attacker: ExaltedCharacter, attack: AttackPlan) -> str:
    """Return the weapon's name, or an empty string for an NPC's: players can't read its sheet."""
    return attack.weapon.name if attack.weapon and not attacker.npc else ""


def resolve_exchange(context: ExaltedContext, exchange: Exchange, audience: Audience | None) -> None:
    attacker, target = exchange.attacker, exchange.target
    attack, defense = exchange.attack, exchange.defense
    damage = exchange.plan_damage(context.options)
    pay_costs(context, attacker, attack.charms)
    pay_costs(context, target, defense.charms)
    attack_roll, extra_successes = _roll_attack_and_defense(context, exchange)
    is_hit = extra_successes > 0
    facts = {"attacker": attacker, "weapon": get_public_weapon_name(attacker, attack)}

    if not (damage and attack.weapon):
        context.record_event(events.SOCIAL_RESULT, target, attacker=attacker, is_hit=is_hit)
        if is_hit:
            offer_influence(context, target, unnatural=attack.declared.unnatural)
    elif is_hit:
        raw_damage, levels = _roll_damage(context, exchange, damage, extra_successes)
        context.record_event(events.HIT, target, **facts, levels=levels, kind=attack.weapon.damage_type)
        if levels:
            apply_damage(context, target, attack.weapon.damage_type, levels)
        offer_hit_checks(context, target, raw_damage, levels)
    else:
        context.record_event(events.MISSED, target, **facts, reason=_get_miss_reason(exchange, attack_roll))
    winner, boosts = (attacker, attack.charms.boosts) if is_hit else (target, defense.charms.boosts)
    offer_stunt_reward(context, winner, boosts.stunt, audience)


def _roll_attack_and_defense(context: ExaltedContext, exchange: Exchange) -> tuple[Roll, int]:
    """Return the attack roll and the successes left after the defense."""
    defense = exchange.defense
    attack_roll = roll_pool(context, "attack", exchange.attack.pool, exchange.attacker, against=exchange.target)
    cancelled = exchange.fixed_defense
    defense_roll = None
    if defense.pool:
        pool = replace(defense.pool, can_botch=defense.pool.can_botch and not context.options.uses_ticks)
        defense_roll = roll_pool(context, "defense", pool, exchange.target, against=exchange.attacker)
        cancelled += defense_roll.result or 0
    extra_successes = 0 if defense.is_perfect else (attack_roll.result or 0) - cancelled
    attack_roll.difficulty = None if defense.is_perfect else cancelled + 1
    _set_outcome(attack_roll, is_success=extra_successes > 0)
    if defense_roll:
        defense_roll.difficulty = None
        _set_outcome(defense_roll, is_success=extra_successes <= 0)
    if defense.value or (context.options.uses_ticks and defense.terms):
        context.record_event(
            events.DEFENSE_VALUE, exchange.target, value=defense.value, terms=format_terms(defense.terms)
        )
    if penalty := exchange.attack.declared.external_penalty:
        context.record_event(events.EXTERNAL_PENALTY, exchange.attacker, penalty=penalty)
    return attack_roll, extra_successes


def _set_outcome(roll: Roll, *, is_success: bool) -> None:
    if roll.outcome != "botch":
        roll.outcome = "success" if is_success else "failure"


def _get_miss_reason(exchange: Exchange, attack_roll: Roll) -> str:
    if attack_roll.outcome == "botch":
        return "botch"
    if exchange.defense.is_perfect:
        return "perfect"
    return exchange.defense.defense if (attack_roll.result or 0) > exchange.attack.declared.external_penalty else "none"


def _roll_damage(
    context: ExaltedContext, exchange: Exchange, damage: DamagePlan, extra_successes: int
) -> tuple[int, int]:
    """Return the raw damage and the health levels that it causes."""
    dice = damage.compute_dice(extra_successes)
    notes = [f"{term.label.lower()} {term.amount}" for term in damage.penalty_terms if term.amount]
    notes += [f"hardness {damage.hardness}"] if damage.hardness else []
    notes += [f"a minimum of {damage.minimum}"] if dice.after_soak == damage.minimum else []
    # The arithmetic uses both sheets, so its subject is the NPC if there is one, which makes the event secret.
    context.record_event(
        events.DAMAGE_STEPS,
        exchange.attacker if exchange.attacker.npc else exchange.target,
        raw=dice.raw,
        raw_terms=format_terms(damage.get_raw_terms(extra_successes)),
        soak=sum_terms(damage.soak_terms),
        soak_terms=format_terms(damage.soak_terms),
        notes=f", with {' and '.join(notes)}," if notes else "",
        dice=dice.after_soak,
    )
    if not dice.rolled:
        return dice.raw, dice.automatic_levels
    pool = DicePool("Damage", [Term("After soak", dice.rolled)], doubles_tens=False, can_botch=False, rule="A11")
    roll = roll_pool(context, "damage", pool, exchange.attacker, against=exchange.target)
    roll.difficulty = roll.outcome = None
    return dice.raw, dice.automatic_levels + (roll.result or 0)
