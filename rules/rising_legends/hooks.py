"""Hooks that validate and normalize a sheet when it is created, imported, edited, adjusted or undone."""

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from core.schemas import humanize_key, make_key
from rules.engine.event_types import EventType
from rules.engine.game import AdjustableField
from rules.rising_legends.body import Part
from rules.rising_legends.items import MAX_PIECES, Item
from rules.rising_legends.options import LegendsOptions
from rules.rising_legends.sanity import record_band_transition
from rules.rising_legends.sheet import UNCONSCIOUS, LegendsSheet, Sanity, SanityBand
from rules.rising_legends.types import MAX_COUNT, POOLS
from rules.rising_legends.validators import Creature, LegendsContext

SANITY_REMOVED = EventType("legends.sanity_left_out", "Without the Sanity rule, {who} has no Resolve Pool Injury.")


def get_adjustable_field(sheet: LegendsSheet, field: str, options: LegendsOptions) -> AdjustableField | None:
    for pool in POOLS:
        if field == f"{pool}.current":
            return AdjustableField(humanize_key(pool), sheet.get_effective_maximum(pool))
    match field.split("."):
        case ["momentum"] if options.has_rule("momentum"):
            return AdjustableField(
                "Momentum", sheet.training_limit if sheet.in_conflict else 0, player_direction="lower"
            )
        case ["resolve_injury"] if options.has_rule("sanity") or sheet.resolve_injury:
            return AdjustableField("Resolve Pool Injury", MAX_COUNT, player_direction="raise")
        case ["ailments", name] if name == make_key(name):
            is_raise_only = name == UNCONSCIOUS and not sheet.grit.current
            return AdjustableField(
                humanize_key(name), MAX_COUNT, player_direction="raise" if is_raise_only else "either"
            )
        case ["materials", name] if name == make_key(name) and options.has_rule("camouflage"):
            return AdjustableField(f"{humanize_key(name)} material", MAX_COUNT)
        case ["parts", key, "injury" | "wounded" as counter] if key in sheet.parts:
            return AdjustableField(f"{humanize_key(key)} {humanize_key(counter)}", MAX_COUNT)
        case ["items", key, "injury"] if item := sheet.items.get(key):
            return AdjustableField(
                f"{item.name} Injury", MAX_COUNT, player_direction="either" if item.repairable else "raise"
            )
        case ["items", key, "quantity"] if (item := sheet.items.get(key)) and item.kind == "ammunition":
            return AdjustableField(item.name, MAX_PIECES)
    return None


def initialize_sheet(context: LegendsContext, creature: Creature) -> None:
    sheet = creature.sheet
    today = context.state.day
    sheet.proposals = {}
    sheet.last_attack = None
    sheet.drop_orphaned_states()
    _check_abilities(context, sheet)
    for key, item in sheet.items.items():
        _initialize_maintenance_day(context, key, item)
    if sheet.resolve_injury and not context.options.has_rule("sanity"):
        _reset_sanity(sheet)
        context.record_event(SANITY_REMOVED, creature)
    if sheet.band >= SanityBand.UNRAVELLING and sheet.sanity.unravelling_since is None:
        sheet.sanity.unravelling_since = today
    if sheet.band is SanityBand.INSANE and sheet.sanity.insane_since is None:
        sheet.sanity.insane_since = today


def remove_sanity_fields(sheet: LegendsSheet) -> list[str]:
    removed = []
    if sheet.resolve_injury:
        removed.append(f"{sheet.resolve_injury} Resolve Pool Injury")
        _reset_sanity(sheet)
    removed += [sheet.abilities.pop(key).name for key in sheet.cause_insanity_keys]
    return [f"{description}, since this campaign does not use the Sanity rule." for description in removed]


def _reset_sanity(sheet: LegendsSheet) -> None:
    if sheet.resolve.current == sheet.get_effective_maximum("resolve"):
        sheet.resolve.current = sheet.resolve.maximum
    sheet.resolve_injury = 0
    sheet.sanity = Sanity()


def reset_sheet(sheet: LegendsSheet) -> None:
    """Clear Injury and ailments, and refill the Pools. Item damage is kept, because it may be intentional."""
    _reset_sanity(sheet)
    sheet.parts = {key: Part(faces=part.faces) for key, part in sheet.parts.items()}
    sheet.general_injury = 0
    sheet.ailments = {}
    sheet.ailment_states = {}
    sheet.active_abilities = {}
    for name in POOLS:
        sheet.get_pool(name).current = sheet.get_effective_maximum(name)


def validate_edit(context: LegendsContext, creature: Creature, before: LegendsSheet) -> None:
    sheet = creature.sheet
    if not before.can_cause_insanity:
        _check_abilities(context, sheet)
    for key in sheet.parts.keys() ^ before.parts.keys():
        if (sheet.parts.get(key) or before.parts[key]).is_hurt:
            detail = f"{humanize_key(key)} has Injury or Wounded Tiers, so an edit can't add or remove it."
            raise InvalidInputError.for_field(f"sheet.parts.{key}", detail)
    for key, item in sheet.items.items():
        previous_item = before.items.get(key)
        if (
            item.camouflage
            and item.camouflage != (previous_item and previous_item.camouflage)
            and not context.actor.is_game_master
        ):
            raise ForbiddenError("Camouflage is crafted. Only the Soulweaver can write it onto a sheet.")
        if not previous_item:
            _initialize_maintenance_day(context, key, item)
        elif previous_item.maintained_daily and not item.maintained_daily:
            item.maintained_on = context.state.day
    normalize_sheet(context, creature, before)


def normalize_sheet(context: LegendsContext, creature: Creature, before: LegendsSheet) -> None:
    """Update the fields that depend on other fields, after an edit or an adjustment."""
    sheet = creature.sheet
    for name in POOLS:
        pool, previous_pool = sheet.get_pool(name), before.get_pool(name)
        if not pool.overridden and not previous_pool.overridden:
            # B18: a Pool grows with its formula, so the amount lost stays the same.
            pool.current += max(pool.maximum - previous_pool.maximum, 0)
        pool.current = min(pool.current, sheet.get_effective_maximum(name))
    sheet.momentum = min(sheet.momentum, sheet.training_limit)
    sheet.general_injury = min(sheet.general_injury, sheet.grit.maximum - sheet.grit.current)
    sheet.ailments = sheet.drop_zero_counts(sheet.ailments)
    sheet.materials = sheet.drop_zero_counts(sheet.materials)
    sheet.drop_orphaned_states()
    for part in sheet.parts.values():
        part.heal_injury(0)
    for item in sheet.items.values():
        item.normalize_pieces()
    record_band_transition(context, creature, before.band)


def clamp_dates(sheet: LegendsSheet, today: int) -> None:
    """Set each stored day that is after `today` to `today`. Undoing `advance-time` can leave such days."""
    date_fields: list[tuple[Item | Sanity, str]] = [(item, "maintained_on") for item in sheet.items.values()]
    date_fields += [(sheet.sanity, field) for field in ("rolled_on", "unravelling_since", "insane_since")]
    for owner, field in date_fields:
        if (getattr(owner, field) or 0) > today:
            setattr(owner, field, today)


def _check_abilities(context: LegendsContext, sheet: LegendsSheet) -> None:
    if sheet.can_cause_insanity and not context.options.has_rule("sanity"):
        raise ConflictError("Cause Insanity can only be learned in a campaign with the Sanity rule.", code="rule_off")


def _initialize_maintenance_day(context: LegendsContext, key: str, item: Item) -> None:
    today = context.state.day
    if item.maintained_on is None:
        item.maintained_on = today
    elif item.maintained_on > today:
        detail = f"It is day {today}, so {item.name} can't have been maintained on day {item.maintained_on}."
        raise InvalidInputError.for_field(f"sheet.items.{key}.maintained_on", detail)
