"""Exalted's turn actions: the common ones in 1st edition, and the tick track in 2nd."""

from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, Field

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import CharacterId
from rules.common import turns
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.exalted.combat import ticks
from rules.exalted.combat.action_budget import DEFAULT_SPEED, get_slot, use_action
from rules.exalted.combat.declaration import ActionCount
from rules.exalted.fight_state import Aim
from rules.exalted.pools import ExaltedCharacter, ExaltedContext

_ACTION_PHRASES = {"guard": "guards", "aim": "aims", "dash": "dashes", "charm": "uses a Simple Charm"}

ACTION_ENDED = EventType(
    "exalted.action_ended",
    lambda who, kind, tick: f"{who} {_ACTION_PHRASES.get(kind, 'is done')}, and next acts on tick {tick}.",
    public=True,
)
TICK_SET = EventType("exalted.tick_set", "{who} next acts on tick {tick}.", public=True)
DEFENSES_KEPT = EventType("exalted.defenses_kept", "{who} keeps {count:action/actions} for defense.")


class Timing(NamedTuple):
    speed: int
    dv_penalty: int


ACTION_TIMINGS = {
    "guard": Timing(3, 0),
    "aim": Timing(3, 1),
    "dash": Timing(3, 2),
    "charm": Timing(6, 1),
    "other": Timing(DEFAULT_SPEED, 1),
}


@action(
    "roll-turn-order",
    "Roll turn order",
    scope="campaign",
    input=turns.RollTurnOrderInput,
    role="game_master",
    overrides=True,
)
def roll_turn_order(context: ExaltedContext, params: turns.RollTurnOrderInput) -> None:
    """Start a fight, or bring more characters into one. Under 2nd edition rules this is Join Battle."""
    if context.options.uses_ticks:
        ticks.join_battle(context, turns.admit_fighters(context, params.characters))
    else:
        turns.roll_turn_order.rule(context, params)


@action(
    "set-turn-order",
    "Type the turn order",
    scope="campaign",
    input=turns.SetTurnOrderInput,
    role="game_master",
    overrides=True,
)
def set_turn_order(context: ExaltedContext, params: turns.SetTurnOrderInput) -> None:
    """Put characters in an order of your own. Under 2nd edition rules their ticks are dealt out in that order."""
    if context.options.uses_ticks:
        ticks.reorder_fighters(context, turns.admit_fighters(context, params.characters))
    else:
        turns.set_turn_order.rule(context, params)


class NextTurnInput(ActionInput):
    action: Literal["guard", "aim", "dash", "charm", "other"] | None = None
    """What the character did besides attacking. `charm` is a Simple Charm."""
    target: CharacterId | None = None
    """Who is aimed at."""
    speed: Annotated[int, Field(ge=1, le=100)] | None = None
    """2nd edition: ticks until the next action. By default, those of what the character did."""
    dv_penalty: Annotated[int, Field(ge=-50, le=50), AfterValidator(abs)] | None = None
    """2nd edition: taken off DVs until the next action, with either sign. By default, that of what was done."""
    action_count: ActionCount | None = None
    """1st edition: split the turn into this many actions, and keep the unused ones for defense."""


@action("next-turn", "Next turn", scope="campaign", input=NextTurnInput, role="player", overrides=True)
def advance_turn(context: ExaltedContext, params: NextTurnInput) -> None:
    """Pass the turn on, past anyone who is down. A player may end their own."""
    fighter = turns.get_current_fighter(context)
    if context.options.uses_ticks:
        _end_action(context, fighter, params)
        ticks.update_turn(context)
    else:
        for member in _get_acting_members(context, fighter):
            _declare_split(context, member, params)
        turns.advance_turn.rule(context, params)


def _declare_split(context: ExaltedContext, fighter: ExaltedCharacter, params: NextTurnInput) -> None:
    if params.speed or params.dv_penalty is not None or params.action in {"guard", "aim"}:
        raise InvalidInputError("Speed, DV penalties, Guard and Aim need 2nd edition combat rules.")
    turn = fighter.sheet.turn_state
    if params.action:
        use_action(context, fighter, turn, params.action_count, None)
    elif params.action_count and params.action_count != turn.action_count:
        if turn.action_count:
            raise ConflictError(f"{fighter.name} has already acted, so the turn can't be split now.")
        turn.action_count = params.action_count
    if turn.action_count and turn.actions_left:
        context.record_event(DEFENSES_KEPT, fighter, count=turn.actions_left)


def _end_action(context: ExaltedContext, fighter: ExaltedCharacter, params: NextTurnInput) -> None:
    """End the action of `fighter` and its group, which next acts when its slowest member can."""
    members = _get_acting_members(context, fighter)
    kinds = [_apply_timing(context, member, params) for member in members]
    speeds = [member.sheet.turn_state.speed for member in members]
    # A member who stayed out of the group's attack does not delay it.
    attack_speeds = [speed for speed, kind in zip(speeds, kinds, strict=True) if kind == "attack"]
    tick = (context.state.tick or 0) + max(attack_speeds or speeds)
    ticks.move_fighter(context, fighter, tick)
    context.record_event(ACTION_ENDED, fighter, kind=kinds[0], tick=tick)


def _get_acting_members(context: ExaltedContext, fighter: ExaltedCharacter) -> list[ExaltedCharacter]:
    """Return `fighter`, then the other members of its group who can act."""
    members = turns.filter_eligible_fighters(context, turns.get_fighting_members(context, fighter))
    return [fighter, *(member for member in members if member is not fighter)]


def _apply_timing(context: ExaltedContext, fighter: ExaltedCharacter, params: NextTurnInput) -> str:
    """Set the Speed and DV penalty of what `fighter` did, and return the kind of that action."""
    turn = fighter.sheet.turn_state
    has_attacked = bool(turn.actions_used)
    kind = params.action or ("attack" if has_attacked else "other")
    if has_attacked and kind in {"guard", "aim"}:
        raise ConflictError(f"{fighter.name} has attacked in this action, which rules out {kind.capitalize()}.")
    timing = ACTION_TIMINGS.get(kind, Timing(0, 0))
    turn.speed = params.speed or max(turn.speed * has_attacked, timing.speed)
    if params.dv_penalty is None:
        turn.dv_penalty = turn.dv_penalty * has_attacked + timing.dv_penalty
    else:
        turn.dv_penalty = params.dv_penalty
    turn.can_abort = kind in {"guard", "aim"}
    if not turn.can_abort:
        turn.action_count = turn.actions_used = turn.action_count or 1
    fighter.sheet.aim = _build_aim(context, fighter, params.target) if kind == "aim" else None
    return kind


def _build_aim(context: ExaltedContext, fighter: ExaltedCharacter, target_id: str | None) -> Aim:
    if not target_id:
        raise InvalidInputError.for_field("target", "Aim needs a target.")
    target = context.get_character(target_id, "target")
    aim = fighter.sheet.aim
    return aim if aim and aim.target == target.number else Aim(target=target.number, since_tick=context.state.tick or 0)


class SetTickInput(ActionInput):
    tick: Annotated[int, Field(ge=0, le=100_000)]
    """When the character next acts."""


@action("set-tick", "Set the next tick", scope="character", input=SetTickInput, role="game_master")
def set_tick(context: ExaltedContext, character: ExaltedCharacter, params: SetTickInput) -> None:
    """Move a character on the tick track of a 2nd edition fight."""
    state = context.state
    slot = get_slot(state, character.number)
    if not slot or state.tick is None:
        raise ConflictError(f"{character.name} is not in a fight that is timed in ticks.")
    if params.tick < state.tick:
        raise InvalidInputError.for_field("tick", f"It is tick {state.tick}, so tick {params.tick} has passed.")
    ticks.move_fighter(context, character, params.tick)
    context.record_event(TICK_SET, character, tick=params.tick)
    ticks.update_turn(context)
