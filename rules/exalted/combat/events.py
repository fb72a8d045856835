"""The log's sentences for an attack."""

from rules.engine.event_types import EventType, format_message


def _format_weapon(weapon: str) -> str:
    return f" with {weapon}" if weapon else ""


def _format_declared(who: str, attacker: str, weapon: str) -> str:
    return f"{attacker} attacks {who}{_format_weapon(weapon)}, and waits for the defense."


def _format_hit(who: str, attacker: str, weapon: str, levels: int, kind: str) -> str:
    damage = format_message("{:level/levels} of {} damage", levels, kind) if levels else "no damage"
    return f"{attacker} hits {who}{_format_weapon(weapon)}: {damage}."


def _format_miss(who: str, attacker: str, weapon: str, reason: str) -> str:
    reasons = {"botch": "a botch", "parry": "parried", "dodge": "dodged", "perfect": "a perfect defense"}
    return f"{attacker} attacks {who}{_format_weapon(weapon)}: {reasons.get(reason, 'a miss')}."


def _format_social_result(who: str, attacker: str, is_hit: bool) -> str:
    return f"{attacker}'s words reach {who}." if is_hit else f"{attacker}'s words do not move {who}."


def _format_damage_steps(who: str, raw: int, raw_terms: str, soak: int, soak_terms: str, notes: str, dice: int) -> str:
    return format_message(
        "Raw damage {} ({}) less soak {} ({}){} is {:die/dice}.", raw, raw_terms, soak, soak_terms, notes, dice
    )


# The subject of a public event is the target, so that it still shows when the attacker is hidden.
ATTACK_DECLARED = EventType("exalted.attack_declared", _format_declared, public=True)
ATTACK_WITHDRAWN = EventType("exalted.attack_withdrawn", "{attacker}'s attack on {who} is withdrawn.", public=True)
HIT = EventType("exalted.attack_hit", _format_hit, public=True, is_summary=True)
MISSED = EventType("exalted.attack_missed", _format_miss, public=True, is_summary=True)
SOCIAL_RESULT = EventType("exalted.social_attack", _format_social_result, public=True, is_summary=True)
SURPRISED = EventType("exalted.surprised", "{who} is taken by surprise.", public=True)
BOOSTS_DROPPED = EventType("exalted.boosts_dropped", "{who} can no longer pay for the attack's Charms and boosts.")
DEFENSE_VALUE = EventType("exalted.defense_value", "{who}'s defense cancels {value:success/successes} ({terms}).")
EXTERNAL_PENALTY = EventType(
    "exalted.external_penalty", "{who}'s attack loses {penalty:success/successes} to circumstance."
)
DAMAGE_STEPS = EventType("exalted.damage_steps", _format_damage_steps)
