"""Damage that the Soulweaver deals without an attack roll, including area effects (E3)."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from core.exceptions import InvalidInputError
from core.schemas import CharacterId, Key, Schema, humanize_key
from rules.common.turns import MAX_FIGHTERS, FighterIds
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.rising_legends.injury import DamageSpec, apply_damage, get_parts_by_face, roll_focus_check
from rules.rising_legends.item_actions import damage_item
from rules.rising_legends.types import DiceCount, NormalizedKey, PoolName, Rating, Size
from rules.rising_legends.validators import Creature, LegendsContext, check_part, find_targets, get_item

DAMAGED = EventType(
    "legends.damaged",
    lambda who, dice, damage_type: f"{who} is dealt {dice} {humanize_key(damage_type).title()} damage.",
    public=True,
    starts_line=True,
)
DAMAGED_AGAIN = EventType("legends.damaged_again", "It hits {who} again.", public=True, starts_line=True)


class BaseDamageInput(ActionInput):
    dice: DiceCount
    damage_type: NormalizedKey = "bashing"
    """`bashing`, `stabbing`, `chopping` and `flowing_earth` are physical. Any other name is not.

    Under `ailment_rules`, an Ailment's name deals Tiers of that Ailment, unless `pool` is changed.
    """
    pool: PoolName = "grit"
    reduction: Rating | None = None
    """By default the Reduction stored for the type, or else the physical Reduction if the type is physical."""
    physical: bool | None = None
    """Overrules whether the damage type is physical."""

    def build_damage_spec(self, area: str) -> DamageSpec:
        return DamageSpec(
            self.dice,
            self.damage_type,
            pool=self.pool,
            targeted=area == "none",
            physical=self.physical,
            reduction=self.reduction,
        )


class AreaExposure(Schema):
    """How much of a creature is in an area."""

    size: Size | None = None
    """The size of what is inside. By default, the creature's."""
    parts: Annotated[list[NormalizedKey], Field(max_length=40)] = []
    """The parts inside. By default, all."""


class DamageInput(AreaExposure, BaseDamageInput):
    area: Literal["none", "untargeted", "burst", "aura"] = "none"
    part: NormalizedKey | None = None
    """The part aimed at, or the only one inside an area. By default it is rolled."""
    item: Key | None = None
    """An object of the character's to damage instead."""


@action("damage", "Deal damage", scope="character", role="game_master", input=DamageInput)
def deal_damage(context: LegendsContext, target: Creature, params: DamageInput) -> None:
    """Roll damage against a creature, or against something that it carries."""
    damage_spec = replace(params.build_damage_spec(params.area), aimed_at=params.part)
    if params.item:
        damage_item(context, target, get_item(target, params.item), damage_spec)
        return
    check_part(target, params.part)
    _validate_exposure(target, params)
    exposure = AreaExposure(size=params.size, parts=[params.part] if params.part else params.parts)
    _apply_effect(context, target, damage_spec, params.area, exposure)


class AreaEffectInput(BaseDamageInput):
    targets: FighterIds
    area: Literal["untargeted", "burst", "aura"] = "burst"
    inside: Annotated[dict[CharacterId, AreaExposure], Field(max_length=MAX_FIGHTERS)] = {}
    """For each target that is only partly inside."""


@action("area-effect", "Area effect", scope="campaign", role="game_master", input=AreaEffectInput)
def apply_area_effect(context: LegendsContext, params: AreaEffectInput) -> None:
    """Deal one untargeted effect to several creatures, each with its own damage roll."""
    targets = {target: params.inside.get(target.id, AreaExposure()) for target in find_targets(context, params.targets)}
    for target, exposure in targets.items():
        _validate_exposure(target, exposure)
    for target, exposure in targets.items():
        _apply_effect(context, target, params.build_damage_spec(params.area), params.area, exposure)


def _validate_exposure(target: Creature, exposure: AreaExposure) -> None:
    for part in exposure.parts:
        check_part(target, part, "parts")
    if exposure.size is not None and exposure.size > target.sheet.size:
        raise InvalidInputError.for_field(
            "size", f"{target.name} is size {target.sheet.size}, so no more than that can be inside."
        )
    if len(set(exposure.parts)) > 1 and not get_parts_by_face(target.sheet, exposure.parts):
        raise InvalidInputError.for_field(
            "parts", f"No face of the d12 lands on those parts of {target.name}. Add one that it can."
        )


def _apply_effect(
    context: LegendsContext, target: Creature, damage_spec: DamageSpec, area: str, exposure: AreaExposure
) -> None:
    size = target.sheet.size if exposure.size is None else exposure.size
    repeats_per_size = (
        area in {"burst", "aura"} and damage_spec.is_physical and context.options.has_rule("area_effect_damage")
    )
    damage_spec = replace(damage_spec, exposed=set(exposure.parts))
    for hit_index in range(max(size, 1) if repeats_per_size else 1):
        context.record_event(
            DAMAGED_AGAIN if hit_index else DAMAGED, target, dice=damage_spec.dice, damage_type=damage_spec.damage_type
        )
        roll_focus_check(context, target, apply_damage(context, target, damage_spec))
