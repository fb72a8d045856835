"""Item damage, ammunition, repair and upkeep: B13, Weapon Breakdown and Maintenance."""

from core.exceptions import ConflictError
from core.schemas import Key
from rules.engine.actions import ActionInput, action
from rules.engine.dice import MAX_DICE_PER_ROLL
from rules.engine.event_types import EventType
from rules.engine.records import Term
from rules.rising_legends.injury import DamageSpec, roll_damage
from rules.rising_legends.items import MAINTAINED_KINDS, MAX_PIECES, Item
from rules.rising_legends.types import Amount
from rules.rising_legends.validators import Creature, LegendsContext, get_item

NEGLECTED = EventType("legends.neglected", "{who}'s {item} is overdue for maintenance, which adds {dice:die/dice}.")
ITEM_UNDAMAGED = EventType("legends.item_held", "{who}'s {item} holds.")
ITEM_DAMAGED = EventType("legends.item_worn", "{who}'s {item} takes {injury} Injury.")
ITEM_BROKEN = EventType(
    "legends.item_broken", "{who}'s {item} takes {injury} Injury and breaks.", recap_heading="Broken gear"
)
PIECE_DAMAGED = EventType("legends.piece_worn", "A piece of {who}'s {item} takes {injury} Injury, but can be gathered.")
PIECE_BROKEN = EventType("legends.piece_broken", "A piece of {who}'s {item} breaks.")
AMMUNITION_GATHERED = EventType("legends.ammunition_gathered", "{who} gathers {count:piece/pieces} of {item}.")
REPAIRED = EventType("legends.repaired", "{who} repairs {amount} Injury to {item}.")
MAINTAINED = EventType("legends.maintained", lambda who, items: f"{who} maintains {', '.join(items)}.")


def damage_item(context: LegendsContext, owner: Creature, item: Item, damage_spec: DamageSpec) -> None:
    dice = _add_neglect_dice(context, owner, item, Term("Damage", damage_spec.dice))
    injury = roll_damage(context, dice, reduction=damage_spec.get_reduction(item.reduction), by=None, against=owner)
    _apply_item_injury(context, owner, item, injury)


def wear_weapon(context: LegendsContext, owner: Creature, weapon: Item, target: Creature) -> None:
    _apply_item_injury(context, owner, weapon, _roll_wear(context, owner, weapon, target))


def fire_ammunition(context: LegendsContext, owner: Creature, ammunition: Item, target: Creature | None) -> None:
    """Use the least damaged piece of `ammunition`. It takes wear from `target`, unless `target` is None."""
    quantity = ammunition.quantity or 0
    ammunition.worn.sort()
    injury = ammunition.worn.pop(0) if len(ammunition.worn) == quantity else 0
    ammunition.quantity = quantity - 1
    wear = _roll_wear(context, owner, ammunition, target) if target else 0
    loosed = [*ammunition.loosed, injury + wear]
    ammunition.injury += wear - sum(loosed[:-MAX_PIECES])
    ammunition.loosed = loosed[-MAX_PIECES:]
    if injury + wear >= ammunition.durability:
        context.record_event(PIECE_BROKEN, owner, item=ammunition.name)
    elif wear:
        context.record_event(PIECE_DAMAGED, owner, item=ammunition.name, injury=wear)


def _roll_wear(context: LegendsContext, owner: Creature, item: Item, target: Creature) -> int:
    dice = _add_neglect_dice(context, owner, item, Term("Physical Reduction", target.sheet.physical_reduction))
    return roll_damage(
        context,
        dice,
        reduction=item.reduction,
        by=target,
        against=owner,
        name="wear",
        label=f"Damage to the {'ammunition' if item.kind == 'ammunition' else 'weapon'}",
        rule="W1",
    )


def _add_neglect_dice(context: LegendsContext, owner: Creature, item: Item, damage: Term) -> list[Term]:
    """Return the dice terms for `damage`, plus one die per week without maintenance (N1)."""
    weeks = min(item.get_weeks_neglected(context.state.day), MAX_DICE_PER_ROLL - damage.amount)
    if not (weeks and damage.amount and context.options.has_rule("maintenance")):
        return [damage]
    context.record_event(NEGLECTED, owner, item=item.name, dice=weeks)
    if owner.npc:
        # The roll does not belong to the NPC, so players may see its terms: merge them to hide the neglect.
        return [Term("Damage", damage.amount + weeks)]
    return [damage, Term("Weeks without maintenance", weeks)]


def _apply_item_injury(context: LegendsContext, owner: Creature, item: Item, injury: int) -> None:
    was_broken = item.is_broken
    item.injury += injury
    event_type = ITEM_UNDAMAGED if not injury else ITEM_BROKEN if item.is_broken and not was_broken else ITEM_DAMAGED
    context.record_event(event_type, owner, item=item.name, injury=injury)


class ItemSelectionInput(ActionInput):
    item: Key | None = None
    """Its key in the sheet. By default, everything that this applies to."""


@action("gather-ammunition", "Gather ammunition", scope="character", role="player", input=ItemSelectionInput)
def gather_ammunition(context: LegendsContext, creature: Creature, params: ItemSelectionInput) -> None:
    """Pick up the pieces that were shot and survived. This waits until the Conflict is over."""
    items = [get_item(creature, params.item)] if params.item else creature.sheet.items.values()
    if creature.sheet.in_conflict:
        raise ConflictError(f"{creature.name} is still in Conflict. Ammunition is gathered after it.")
    if not (recoverable_items := [item for item in items if item.recoverable_pieces]):
        raise ConflictError(f"{creature.name} has no ammunition to gather.")
    for item in recoverable_items:
        gathered = item.recoverable_pieces
        context.record_event(AMMUNITION_GATHERED, creature, item=item.name, count=len(gathered))
        item.quantity = (item.quantity or 0) + len(gathered)
        item.injury = item.carried_injury + sum(gathered)
        item.worn = sorted(filter(None, item.worn + gathered))
        item.loosed = []


@action("maintain", "Maintain", scope="character", role="player", input=ItemSelectionInput, required_rule="maintenance")
def maintain_items(context: LegendsContext, creature: Creature, params: ItemSelectionInput) -> None:
    """Care for gear as part of the day. This starts its week again and repairs nothing."""
    if params.item:
        items = [get_item(creature, params.item)]
        _check_repairable(creature, items[0])
    else:
        items = get_maintainable_items(creature)
    if not items:
        raise ConflictError(f"{creature.name} has no weapon, armor or technology that they could maintain.")
    apply_maintenance(context, creature, items)


def get_maintainable_items(creature: Creature) -> list[Item]:
    return [item for item in creature.sheet.items.values() if item.repairable and item.kind in MAINTAINED_KINDS]


def apply_maintenance(context: LegendsContext, creature: Creature, items: list[Item]) -> None:
    for item in items:
        item.maintained_on = context.state.day
    context.record_event(MAINTAINED, creature, items=[item.name for item in items])


class RepairInput(ActionInput):
    item: Key
    amount: Amount | None = None
    """The Injury removed. By default, all of it."""


@action("repair", "Repair", scope="character", role="player", input=RepairInput)
def repair_item(context: LegendsContext, creature: Creature, params: RepairInput) -> None:
    """Remove an object's Injury. Any roll or cost is the table's business."""
    item = get_item(creature, params.item)
    if not context.actor.is_game_master:
        _check_repairable(creature, item)
    if not item.carried_injury:
        raise ConflictError(f"{item.name} has no Injury to repair.")
    amount = min(params.amount or item.carried_injury, item.carried_injury)
    item.injury -= amount
    item.normalize_pieces()
    context.record_event(REPAIRED, creature, item=item.name, amount=amount)


def _check_repairable(creature: Creature, item: Item) -> None:
    if not item.repairable:
        raise ConflictError(f"{item.name} is not something that {creature.name} could Repair.")
