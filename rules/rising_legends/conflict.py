"""Conflict, Focus and the start of a turn (B12)."""

from rules.common.turns import TURN_BEGUN
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.rising_legends.durations import decrement_turns_left, expire_abilities
from rules.rising_legends.sanity import roll_sanity_face
from rules.rising_legends.validators import Creature, LegendsContext, check_outside_turn_order

CONFLICT_ENTERED = EventType("legends.conflict_entered", "{who} is in Conflict.")
CONFLICT_LEFT = EventType("legends.conflict_left", "{who} is out of Conflict.")
MOMENTUM_LOST = EventType("legends.momentum_lost", "{who} loses {amount} Momentum.")
FOCUSED = EventType("legends.focused", "{who} is Focused.")
UNFOCUSED = EventType("legends.unfocused", "{who} is no longer Focused.")


def has_conflict_state(creature: Creature) -> bool:
    return any((creature.sheet.in_conflict, creature.sheet.momentum, creature.sheet.sanity.face))


def clear_conflict_state(context: LegendsContext, creature: Creature) -> None:
    """Reset `in_conflict`, Momentum (M1) and the Sanity face (S3)."""
    sheet = creature.sheet
    if sheet.momentum:
        context.record_event(MOMENTUM_LOST, creature, amount=sheet.momentum)
    sheet.in_conflict = False
    sheet.momentum = 0
    sheet.sanity.face = None


@action("enter-conflict", "Enter Conflict", scope="character", role="player", input=ActionInput)
def enter_conflict(context: LegendsContext, creature: Creature, params: ActionInput) -> None:
    """Join a Conflict. An attack or a Priority roll does this by itself."""
    creature.sheet.in_conflict = True
    context.record_event(CONFLICT_ENTERED, creature)


@action("leave-conflict", "Leave Conflict", scope="character", role="player", input=ActionInput)
def leave_conflict(context: LegendsContext, creature: Creature, params: ActionInput) -> None:
    """Step out of the Conflict, which empties Momentum."""
    check_outside_turn_order(context, creature, "The Soulweaver can take them out of the fight, or end it.")
    context.record_event(CONFLICT_LEFT, creature)
    clear_conflict_state(context, creature)


@action("focus", "Focus", scope="character", role="player", input=ActionInput)
def start_focus(context: LegendsContext, creature: Creature, params: ActionInput) -> None:
    """Become Focused."""
    creature.sheet.focused = True
    context.record_event(FOCUSED, creature)


@action("cease-focus", "Cease Focus", scope="character", role="player", input=ActionInput)
def cease_focus(context: LegendsContext, creature: Creature, params: ActionInput) -> None:
    """Stop being Focused."""
    creature.sheet.focused = False
    context.record_event(UNFOCUSED, creature)
    expire_abilities(context, creature, "focus")


@action("begin-turn", "Begin turn", scope="character", role="player", input=ActionInput)
def begin_turn(context: LegendsContext, creature: Creature, params: ActionInput) -> None:
    """Start a turn without the turn tracker. That counts down abilities, and rolls Sanity's face if it is due."""
    check_outside_turn_order(context, creature, "The turn tracker begins their turns.")
    context.record_event(TURN_BEGUN, creature)
    apply_turn_start(context, creature)


def apply_turn_start(context: LegendsContext, creature: Creature) -> None:
    decrement_turns_left(context, creature)
    roll_sanity_face(context, creature)
