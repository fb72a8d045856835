"""Gathering material and crafting Camouflage: C1 to C3."""

from typing import Annotated

from pydantic import Field

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Label, Name, Schema, humanize_key, make_key
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.engine.questions import question
from rules.rising_legends.items import Camouflage, Item
from rules.rising_legends.skills import RollModifiersInput, build_modifier_terms, record_lost_dice, roll_skill
from rules.rising_legends.types import Amount, NormalizedKey, Rating, Size
from rules.rising_legends.validators import Creature, LegendsContext, check_game_master_fields

BASE_CRAFT_DL = 6

MATERIAL_GATHERED = EventType("legends.material_gathered", "{who} gathers {bulk} Bulk of {environment:words} material.")
CRAFTING_STARTED = EventType("legends.crafting", "{who} spends {minutes:minute/minutes} on {environment} Camouflage.")
CRAFTING_ON_OBJECT_STARTED = EventType("legends.crafting_onto", "{who} works {environment} Camouflage into {item}.")
CRAFTED = EventType("legends.crafted", "{who} now has {item}, with Concealment {concealment} against {sense}.")
CAMOUFLAGE_REPLACED = EventType(
    "legends.camouflage_covered", "That replaces the {environment} Camouflage on {who}'s {item}."
)
CRAFTING_FAILED = EventType("legends.spoiled", "{who}'s work comes to nothing.", public=True)
STOCK_USED = EventType("legends.stock_used", "It takes {bulk} Bulk from {who}'s stock.")
MATERIAL_FOUND = EventType("legends.material_found", "{who} has to find {bulk} Bulk of material on the spot.")
OTHER_MATERIAL_USED = EventType("legends.other_material", "{who} makes it of {material}.")


class GatherMaterialInput(ActionInput):
    environment: NormalizedKey
    bulk: Amount = 1


@action(
    "gather-material",
    "Gather material",
    scope="character",
    role="player",
    input=GatherMaterialInput,
    required_rule="camouflage",
)
def gather_material(context: LegendsContext, creature: Creature, params: GatherMaterialInput) -> None:
    """Add to the stock what Find Food yielded in place of food."""
    stock = creature.sheet.materials
    stock[params.environment] = stock.get(params.environment, 0) + params.bulk
    context.record_event(MATERIAL_GATHERED, creature, environment=params.environment, bulk=params.bulk)


class CamouflageDesign(Schema):
    concealment: Annotated[int, Field(ge=1, le=200)]
    item: Name | None = None
    """To add it to an object being Crafted: the key or name of one on the sheet, or the name of a new one."""
    craft_tier: Rating | None = None
    """That object's own Craft Tier."""


class CamouflagePlan(Schema):
    craft_tier: int
    dl: int
    minutes: int | None = None
    """None when it is part of another object, which sets the time."""
    replaces: Camouflage | None = None
    """What that object already has, and loses if this succeeds."""


@question("camouflage-plan", scope="character", input=CamouflageDesign, output=CamouflagePlan)
def get_camouflage_plan(context: LegendsContext, creature: Creature, params: CamouflageDesign) -> CamouflagePlan:
    """The Craft Tier, DL and time of some Camouflage, or why the character can't make it."""
    context.options.check_rule("camouflage")
    return _build_plan(creature, params)


class CraftCamouflageInput(CamouflageDesign, RollModifiersInput):
    environment: Name
    size: Size = 0
    """The size of whatever will wear it."""
    bulk: Amount | None = None
    """1 for size 0, and required for any other size."""
    sense: Name = "vision"
    """Only the Soulweaver can allow another."""
    material: Label = ""
    """Something other than local material, which only the Soulweaver can allow."""


@action(
    "craft-camouflage",
    "Craft Camouflage",
    scope="character",
    role="player",
    input=CraftCamouflageInput,
    required_rule="camouflage",
)
def craft_camouflage(context: LegendsContext, creature: Creature, params: CraftCamouflageInput) -> None:
    """Roll Tools to make Camouflage, alone or as part of another object."""
    check_game_master_fields(context, params, "sense", "material")
    if params.size and not params.bulk:
        raise InvalidInputError.for_field(
            "bulk", f"Camouflage is 1 Bulk for size 0. Say how much Bulk size {params.size} takes."
        )
    bulk = params.bulk or 1
    plan = _build_plan(creature, params)
    if params.item:
        key, item = _get_or_build_item(creature, params.item)
        context.record_event(CRAFTING_ON_OBJECT_STARTED, creature, environment=params.environment, item=item.name)
    else:
        item = Item(name=f"{humanize_key(params.environment)} camouflage", kind="camouflage", bulk=bulk)
        key = make_key(item.name, creature.sheet.items)
        context.record_event(CRAFTING_STARTED, creature, environment=params.environment, minutes=plan.minutes)

    terms = build_modifier_terms(params.modifier, params.extra_dice)
    roll = roll_skill(context, creature, "craft", "tools", terms, label="Craft", dl=plan.dl, rule="C1")
    record_lost_dice(context, roll)
    if roll.outcome != "success":
        context.record_event(CRAFTING_FAILED, creature)
        return
    item.craft_tier = plan.craft_tier
    item.camouflage = Camouflage(concealment=params.concealment, environment=params.environment, sense=params.sense)
    if key not in creature.sheet.items:
        item.maintained_on = context.state.day
        creature.sheet.items[key] = item
    context.record_event(CRAFTED, creature, item=item.name, concealment=params.concealment, sense=params.sense)
    if plan.replaces:
        context.record_event(CAMOUFLAGE_REPLACED, creature, environment=plan.replaces.environment, item=item.name)
    _consume_material(context, creature, params, bulk)


def _build_plan(creature: Creature, design: CamouflageDesign) -> CamouflagePlan:
    concealment = design.concealment
    nature = creature.sheet.skills.nature
    if not design.item:
        if (tier := concealment // 2) > nature:
            raise ConflictError(
                f"Concealment {concealment} is Craft Tier {tier}, above {creature.name}'s Nature of {nature}."
            )
        return CamouflagePlan(craft_tier=tier, dl=BASE_CRAFT_DL + tier, minutes=concealment)
    if concealment > 2 * nature:
        raise ConflictError(
            f"{creature.name} can add at most Concealment {2 * nature} to an object: twice their Nature."
        )
    _, item = _get_or_build_item(creature, design.item)
    if item.kind == "camouflage":
        raise InvalidInputError.for_field("item", f"{item.name} is Camouflage itself. Name another object, or none.")
    base_tier = item.base_craft_tier if design.craft_tier is None else design.craft_tier
    if base_tier is None:
        raise InvalidInputError.for_field(
            "craft_tier", f"Say what the Craft Tier of {item.name} is without Camouflage."
        )
    return CamouflagePlan(
        craft_tier=base_tier + concealment, dl=BASE_CRAFT_DL + base_tier + concealment, replaces=item.camouflage
    )


def _get_or_build_item(creature: Creature, name: str) -> tuple[str, Item]:
    items = creature.sheet.items
    for key, item in items.items():
        if name == key or name.casefold() == item.name.casefold():
            return key, item
    return make_key(name, items), Item(name=humanize_key(name))


def _consume_material(context: LegendsContext, creature: Creature, params: CraftCamouflageInput, bulk: int) -> None:
    if params.material:
        context.record_event(OTHER_MATERIAL_USED, creature, material=params.material)
        return
    stock = creature.sheet.materials
    environment_key = make_key(params.environment)
    stock_bulk = stock.pop(environment_key, 0)
    if stock_bulk > bulk:
        stock[environment_key] = stock_bulk - bulk
    if stock_bulk:
        context.record_event(STOCK_USED, creature, bulk=min(stock_bulk, bulk))
    if stock_bulk < bulk:
        context.record_event(MATERIAL_FOUND, creature, bulk=bulk - stock_bulk)
