"""Healing and spending: B7, B11, B15 and A4."""

from typing import Self

from pydantic import model_validator

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import CharacterId, humanize_key
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.rising_legends.ailments import TRAUMA, get_rolled_ailments
from rules.rising_legends.body import GENERAL
from rules.rising_legends.injury import drain_pool
from rules.rising_legends.sheet import UNCONSCIOUS, LegendsSheet
from rules.rising_legends.types import D12, Amount, Count, DiceCount, NormalizedKey, PoolName, SpendablePool
from rules.rising_legends.validators import Creature, LegendsContext, check_part

MIN_HEALING_FACE = 6

TENDED = EventType("legends.tended", "{who} tends to {target}.", public=True)
POOL_RESTORED = EventType("legends.restored", "{who} regains {amount} {pool:title}.")
PART_HEALED = EventType("legends.mended", "{who}'s {part:words} heals {amount} Injury.")
HEALING_WASTED = EventType("legends.wasted", "{who} has no use for {amount} of the healing for {place:words}.")
WOKEN = EventType("legends.woken", "{who} comes round.", public=True)
POOL_SPENT = EventType("legends.spent", "{who} spends {amount} {pool:title}.")
TRAUMA_HEALED = EventType("legends.trauma_healed", "That removes Trauma {tiers}.")


def check_healing(context: LegendsContext, target: Creature, pool: PoolName, part: str | None, field: str) -> None:
    if pool != "grit":
        return
    if not part and context.options.has_rule("accumulated_damage"):
        raise InvalidInputError.for_field(
            field, "Healing Grit must name a part, or “general” for Grit that was lost to no part."
        )
    if part != GENERAL:
        check_part(target, part, field)


def restore_pool(context: LegendsContext, target: Creature, name: PoolName, part: str | None, amount: int) -> None:
    sheet = target.sheet
    pool = sheet.get_pool(name)
    usable = amount
    healed = 0
    by_part = name == "grit" and context.options.has_rule("accumulated_damage")
    if by_part and part:
        if part == GENERAL:
            usable = min(amount, sheet.unassigned_injury)
            sheet.general_injury = max(sheet.general_injury - usable, 0)
        elif usable := (healed := sheet.parts[part].heal_injury(amount)):
            context.record_event(PART_HEALED, target, part=part, amount=healed)
    elif name == "grit":
        _heal_any_parts(sheet, part, amount)
    restored = min(usable, sheet.get_effective_maximum(name) - pool.current)
    pool.current += restored
    if restored or not amount:
        context.record_event(POOL_RESTORED, target, pool=name, amount=restored)
    if name == "grit" and restored and context.options.has_rule("ailments") and TRAUMA in get_rolled_ailments(sheet):
        tiers = min(restored, sheet.ailments[TRAUMA])
        sheet.remove_tiers(TRAUMA, tiers)
        context.record_event(TRAUMA_HEALED, target, tiers=tiers)
    if wasted := amount - max(restored, healed):
        location = f"the {part}" if by_part and part in sheet.parts else humanize_key(name)
        context.record_event(HEALING_WASTED, target, amount=wasted, place=location)


def _heal_any_parts(sheet: LegendsSheet, first_part: str | None, amount: int) -> None:
    """Heal `first_part`, then the others. Flowing Earth injures parts even without Accumulated Damage."""
    for key in sorted(sheet.parts, key=lambda key: (key != first_part, key)):
        amount -= sheet.parts[key].heal_injury(amount)


class HealInput(ActionInput):
    amount: Count | None = None
    dice: DiceCount | None = None
    """Instead of an amount: each 6 or more restores 1."""
    pool: PoolName = "grit"
    part: NormalizedKey | None = None
    """Required for Grit under Accumulated Damage. `general` is Grit that was lost to no part."""
    target: CharacterId | None = None
    """By default, oneself."""
    wake: bool = False
    """Lift Unconscious if Grit ends above 0."""

    @model_validator(mode="after")
    def _validate_amount_or_dice(self) -> Self:
        if (self.amount is None) == (self.dice is None):
            raise ValueError("Healing takes either an amount or a number of dice.")
        return self


@action("heal", "Heal", scope="character", role="player", input=HealInput)
def heal_pool(context: LegendsContext, healer: Creature, params: HealInput) -> None:
    """Restore a Pool, one's own or a friend's."""
    target = context.get_character(params.target, "target") if params.target else healer
    if target is not healer and not target.active and not context.actor.is_game_master:
        raise ConflictError(f"{target.name} is {target.status}, and so can't be healed.")
    check_healing(context, target, params.pool, params.part, "part")
    if target is not healer:
        context.record_event(TENDED, healer, target=target)
    amount = params.amount or 0
    if params.dice is not None:
        roll = context.roll_dice("healing", count=params.dice, sides=D12, by=healer, label="Healing", rule="B11")
        roll.worth = [int(face >= MIN_HEALING_FACE) for face in roll.faces]
        amount = sum(roll.worth)
        roll.difficulty = MIN_HEALING_FACE
        roll.result = amount
    restore_pool(context, target, params.pool, params.part, amount)
    if params.wake and target.sheet.is_unconscious and target.sheet.grit.current:
        _remove_unconscious(context, target)


@action("wake", "Lift Unconscious", scope="character", role="player", input=ActionInput)
def lift_unconscious(context: LegendsContext, creature: Creature, params: ActionInput) -> None:
    """Lift Unconscious once Grit is above 0. Other ailments stay."""
    if not creature.sheet.is_unconscious:
        raise ConflictError(f"{creature.name} is not Unconscious.")
    if not creature.sheet.grit.current and not context.actor.is_game_master:
        raise ConflictError(f"{creature.name} stays Unconscious until their Grit is healed above 0.")
    _remove_unconscious(context, creature)


def _remove_unconscious(context: LegendsContext, creature: Creature) -> None:
    del creature.sheet.ailments[UNCONSCIOUS]
    context.record_event(WOKEN, creature)


class SpendInput(ActionInput):
    pool: SpendablePool
    amount: Amount = 1


@action("spend", "Spend", scope="character", role="player", input=SpendInput)
def spend_pool(context: LegendsContext, creature: Creature, params: SpendInput) -> None:
    """Spend Energy or Resolve. What goes beyond 0 becomes Fatigued Tiers."""
    context.record_event(POOL_SPENT, creature, pool=params.pool, amount=params.amount)
    drain_pool(context, creature, params.pool, params.amount)
