"""The 2nd edition tick track (T1 to T4). `state.order` stays sorted by tick, and `state.round` is 1 throughout."""

from core.exceptions import ConflictError
from rules.common.turns import find_joined_slot, get_fighting_members, record_turn_begun
from rules.engine.event_types import EventType
from rules.engine.groups import partition_by_group
from rules.engine.sheets import CampaignState, TurnSlot
from rules.exalted.combat.action_budget import is_able_to_act
from rules.exalted.combat.initiative import roll_join_battle
from rules.exalted.combat.lifecycle import refresh_fighter
from rules.exalted.combat.wounds import advance_dying
from rules.exalted.pools import ExaltedCharacter, ExaltedContext

TICK_BEGUN = EventType("exalted.tick_begun", "Tick {tick}.")

MAX_FIRST_WAIT = 6
TICKS_PER_DYING_LEVEL = 5


def join_battle(context: ExaltedContext, fighters: list[ExaltedCharacter]) -> None:
    state = context.state
    rolls = []
    for members in partition_by_group(fighters):
        if joined_slot := find_joined_slot(context, members[0]):
            index = state.order.index(joined_slot) + 1
            state.order[index:index] = [
                joined_slot.model_copy(update={"character": member.number}) for member in members
            ]
        else:
            rolls.append((members, roll_join_battle(context, members[0])))
    rolls.sort(key=lambda item: item[1].result or 0, reverse=True)
    for members, roll in rolls:
        score = roll.result or 0
        if state.opening_score is None:
            state.opening_score = score
        wait = MAX_FIRST_WAIT if roll.outcome == "botch" else state.opening_score - score
        tick = (state.tick or 0) + min(max(wait, 0), MAX_FIRST_WAIT)
        numbers = [member.number for member in members]
        state.order = [slot for slot in state.order if slot.character not in numbers]
        state.order += [TurnSlot(character=number, score=score, tick=tick) for number in numbers]
    update_turn(context)


def reorder_fighters(context: ExaltedContext, fighters: list[ExaltedCharacter]) -> None:
    """Deal the fighters' ticks out again in the order given. A newcomer shares the tick of the one before it."""
    state = context.state
    numbers = {fighter.number for fighter in fighters}
    slots = {slot.character: slot for slot in state.order if slot.character in numbers}
    ticks = iter(
        [slots[members[0].number].tick for members in partition_by_group(context.get_characters_by_number(*slots))]
    )
    scores = {number: slot.score for number, slot in slots.items()}
    tick: int | None = state.tick or 0
    state.order = []
    for members in partition_by_group(fighters):
        tick = next(ticks) if any(member.number in slots for member in members) else tick
        state.order += [
            TurnSlot(character=member.number, score=scores.get(member.number), tick=tick) for member in members
        ]
    update_turn(context)


def move_fighter(context: ExaltedContext, fighter: ExaltedCharacter, tick: int) -> None:
    """Move `fighter` and its group to `tick`, after the slots that are already on it."""
    numbers = {member.number for member in get_fighting_members(context, fighter)}
    context.state.order.sort(key=lambda slot: slot.character in numbers)
    for slot in context.state.order:
        if slot.character in numbers:
            slot.tick = tick


def update_turn(context: ExaltedContext) -> None:
    """Give the turn to the earliest fighter who can act, and advance to that fighter's tick."""
    state = context.state
    state.order.sort(key=lambda slot: slot.tick or 0)
    fighters = context.get_read_only_characters(*(slot.character for slot in state.order))
    pairs = list(zip(state.order, fighters, strict=True))
    ready = next(((slot, fighter) for slot, fighter in pairs if _can_take_turn(state, slot, fighter)), None)
    if not ready:
        raise ConflictError("Nobody in the turn order can take a turn until someone is healed or joins the fight.")
    next_slot, next_fighter = ready
    tick = max(next_slot.tick or 0, state.tick or 0)
    if is_new_tick := tick != state.tick:
        context.record_event(TICK_BEGUN, tick=tick)
        due_slots = [slot for slot, fighter in pairs if (slot.tick or 0) <= tick or fighter.sheet.is_dying]
        due_fighters = context.get_characters_by_number(*(slot.character for slot in due_slots))
        for slot, fighter in zip(due_slots, due_fighters, strict=True):
            _advance_fighter(context, slot, fighter, tick)
    if is_new_tick or state.turn != next_fighter.number:
        record_turn_begun(context, next_fighter)
    # Fighters who are down keep up with the tick, behind the one whose turn it is.
    state.order.sort(key=lambda slot: (slot.tick or 0, slot is not next_slot))
    state.round = 1
    state.tick = tick
    state.turn = next_fighter.number


def _can_take_turn(state: CampaignState, slot: TurnSlot, fighter: ExaltedCharacter) -> bool:
    acts_while_falling = slot.tick == state.tick and is_able_to_act(fighter.sheet, state)
    return fighter.active and (not fighter.sheet.is_incapacitated or acts_while_falling)


def _advance_fighter(context: ExaltedContext, slot: TurnSlot, fighter: ExaltedCharacter, tick: int) -> None:
    if (slot.tick or 0) <= tick:
        slot.tick = tick
        if context.state.tick is not None:
            refresh_fighter(context, fighter)
    if fighter.active:
        start = fighter.sheet.fell_on_tick or 0
        before, after = ((value - start) // TICKS_PER_DYING_LEVEL for value in (context.state.tick or 0, tick))
        advance_dying(context, fighter, after - before)
