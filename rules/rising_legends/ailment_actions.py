"""Adding ailments (B10), and rolling them off at the end of a turn (B14, B15)."""

from core.exceptions import ConflictError
from core.schemas import humanize_key
from rules.engine.actions import ActionInput, action
from rules.engine.dice import MAX_DICE_PER_ROLL
from rules.engine.event_types import EventType
from rules.rising_legends.ailments import AILMENTS, TRAUMA, get_ailment_dl, get_rolled_ailments
from rules.rising_legends.injury import AILMENT_ADDED, DamageSpec, apply_damage, roll_focus_check
from rules.rising_legends.sheet import AilmentState
from rules.rising_legends.skills import record_lost_dice, roll_skill
from rules.rising_legends.types import Amount, NormalizedKey
from rules.rising_legends.validators import Creature, LegendsContext, check_outside_turn_order

AILMENT_REDUCED = EventType("legends.ailment_reduced", "{who}'s {ailment:title} falls to {tiers}.")
AILMENT_REMOVED = EventType("legends.ailment_removed", "{who} is rid of {ailment:title}.")
AILMENT_KEPT = EventType("legends.ailment_kept", "{who}'s {ailment:title} stays at {tiers}.")
ONGOING_STARTED = EventType("legends.ongoing_started", "{who}'s {ailment:title} is ongoing, and is not rolled for.")
ONGOING_ENDED = EventType("legends.ongoing_ended", "{who}'s {ailment:title} is no longer ongoing.")


class AddAilmentInput(ActionInput):
    ailment: NormalizedKey
    tiers: Amount = 1
    ongoing: bool = False
    """An ongoing effect causes it, so it is not rolled for."""


@action("add-ailment", "Add an ailment", scope="character", role="player", input=AddAilmentInput)
def add_ailment(context: LegendsContext, creature: Creature, params: AddAilmentInput) -> None:
    """Add Tiers of any ailment. Lower them with `adjust`, on the field `ailments.NAME`."""
    creature.sheet.add_tiers(params.ailment, params.tiers)
    context.record_event(AILMENT_ADDED, creature, ailment=params.ailment, tiers=params.tiers)
    if params.ongoing and params.ailment in get_rolled_ailments(creature.sheet):
        context.options.check_rule("ailments")
        _set_ongoing(context, creature, params.ailment, ongoing=True)


class SetOngoingInput(ActionInput):
    ailment: NormalizedKey
    ongoing: bool


@action(
    "set-ailment-ongoing",
    "Mark an Ailment as ongoing",
    scope="character",
    role="player",
    input=SetOngoingInput,
    required_rule="ailments",
)
def set_ailment_ongoing(context: LegendsContext, creature: Creature, params: SetOngoingInput) -> None:
    """Say whether an ongoing effect causes an Ailment. While one does, the Ailment is not rolled for."""
    name = humanize_key(params.ailment)
    if params.ailment not in creature.sheet.ailments or params.ailment not in AILMENTS:
        raise ConflictError(f"{creature.name} has no Ailment called {name} to roll for.")
    if creature.sheet.get_ailment_state(params.ailment).ongoing == params.ongoing:
        raise ConflictError(f"{creature.name}'s {name} is {'already' if params.ongoing else 'not'} ongoing.")
    _set_ongoing(context, creature, params.ailment, ongoing=params.ongoing)


def _set_ongoing(context: LegendsContext, creature: Creature, ailment: str, *, ongoing: bool) -> None:
    creature.sheet.ailment_states.setdefault(ailment, AilmentState()).ongoing = ongoing
    context.record_event(ONGOING_STARTED if ongoing else ONGOING_ENDED, creature, ailment=ailment)


@action(
    "roll-ailments", "Roll for Ailments", scope="character", role="player", input=ActionInput, required_rule="ailments"
)
def make_ailment_rolls(context: LegendsContext, creature: Creature, params: ActionInput) -> None:
    """End a turn without the turn tracker, rolling to remove a Tier of each Ailment."""
    check_outside_turn_order(context, creature, "Their Ailments are rolled for when their turn ends.")
    if not get_rolled_ailments(creature.sheet):
        raise ConflictError(f"{creature.name} has no Ailment to roll for.")
    roll_ailments(context, creature)


def roll_ailments(context: LegendsContext, creature: Creature) -> None:
    sheet = creature.sheet
    for ailment in get_rolled_ailments(sheet):
        # Players see the label of an NPC's roll, but not its ailments.
        label = "Ailment" if creature.npc else humanize_key(ailment)
        dl = get_ailment_dl(sheet, ailment)
        roll = roll_skill(context, creature, "ailment", AILMENTS[ailment].skill, label=label, dl=dl, rule="B14")
        record_lost_dice(context, roll)
        if roll.outcome == "success":
            sheet.ailment_states.pop(ailment, None)
            sheet.remove_tiers(ailment, 1)
            tiers = sheet.ailments.get(ailment, 0)
            context.record_event(AILMENT_REDUCED if tiers else AILMENT_REMOVED, creature, ailment=ailment, tiers=tiers)
        else:
            _apply_failure(context, creature, ailment)


def _apply_failure(context: LegendsContext, creature: Creature, ailment: str) -> None:
    sheet = creature.sheet
    tiers = sheet.ailments[ailment]
    sheet.ailment_states.setdefault(ailment, AilmentState()).failures += 1
    context.record_event(AILMENT_KEPT, creature, ailment=ailment, tiers=tiers)
    # Trauma has no maximum. Exceeding the dice limit would make it impossible to end the turn.
    if ailment == TRAUMA and (dice := min(tiers // 2, MAX_DICE_PER_ROLL)):
        roll_focus_check(context, creature, apply_damage(context, creature, DamageSpec(dice, TRAUMA, pool="energy")))
