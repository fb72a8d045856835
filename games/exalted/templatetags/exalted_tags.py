"""Template tags and filters for Exalted: `{% load exalted_tags %}`."""

from collections.abc import Iterator
from types import ModuleType
from typing import NamedTuple

from django import template

from core.exceptions import ApplicationError
from games.exalted import presenters, svg
from games.exalted import presenters as endings
from games.exalted.presenters import format_percent, get_temperament_label
from rules.exalted import traits
from rules.exalted.charms import CharmCost
from rules.exalted.healing import get_hours_to_next_level
from rules.exalted.notation import parse_notation
from rules.exalted.odds import compute_limit_gain_chance
from rules.exalted.pools import DicePool, build_limit_pool, build_virtue_pool
from rules.exalted.questions import LimitCurve, PoolOdds, RollPreview, build_roll_preview
from rules.exalted.sheet import ExaltedOptions, ExaltedSheet, MotePoolState
from rules.exalted.traits import Ability, MotePool, Virtue

register = template.Library()
register.filter("trait_name", traits.format_trait_name)
register.filter("charm_cost", lambda text: CharmCost.parse(text))
register.filter("limit_curve", lambda sheet, options: LimitCurve.from_sheet(sheet, options))
register.filter("allowance", ExaltedSheet.get_allowance)
register.filter("break_willpower", ExaltedSheet.get_break_willpower)
register.filter("hours_to_next_level", get_hours_to_next_level)
register.filter("abs", lambda value: abs(value))
register.filter("subtract", lambda value, amount: value - amount)
register.filter("percent", format_percent)
register.filter("temperament_label", get_temperament_label)
register.filter("limit_curve_svg", svg.render_limit_curve)
register.filter("claim_proposals", endings.build_claim_proposals)
register.filter("roll_request_results", presenters.get_roll_request_results)


@register.simple_tag
def trait_constants() -> ModuleType:
    """`{% trait_constants as traits %}` exposes `traits.VIRTUES`, `traits.FLAWS` and the other constants."""
    return traits


@register.filter
def scene_end_notices(sheet: ExaltedSheet) -> list[str]:
    return list(endings.iter_scene_end_notices(sheet))


@register.filter
def override_odds(sheet: ExaltedSheet, options: ExaltedOptions) -> PoolOdds:
    return PoolOdds.from_pool(build_limit_pool(sheet, options, sheet.provocation))


@register.simple_tag
def limit_chance(sheet: ExaltedSheet, options: ExaltedOptions) -> str:
    return format_percent(compute_limit_gain_chance(sheet, options))


@register.filter
def virtue_pools(sheet: ExaltedSheet, options: ExaltedOptions) -> dict[Virtue, DicePool]:
    return {virtue: build_virtue_pool(sheet, options, virtue) for virtue in traits.VIRTUES}


@register.filter
def remaining_channels(sheet: ExaltedSheet) -> dict[Virtue, int]:
    return {virtue: sheet.get_remaining_channels(virtue) for virtue in traits.VIRTUES}


@register.simple_tag
def get_roll_preview(text: str, sheet: ExaltedSheet, options: ExaltedOptions) -> RollPreview | None:
    """Return None if `text` is no longer valid for `sheet`. Rolling it reports the error."""
    try:
        return build_roll_preview(parse_notation(text), sheet, options)
    except ApplicationError:
        return None


class AbilityRow(NamedTuple):
    ability: Ability
    rating: int
    favored: bool


@register.filter
def ability_rows(sheet: ExaltedSheet) -> Iterator[AbilityRow]:
    favored_abilities = sheet.favored_abilities
    for ability in sorted(traits.EDITION_ABILITIES[sheet.edition]):
        yield AbilityRow(ability, sheet.abilities[ability], ability in favored_abilities)


class MotePoolRow(NamedTuple):
    pool: MotePool
    remaining: int
    maximum: int
    state: MotePoolState


@register.filter
def mote_pool_rows(sheet: ExaltedSheet) -> list[MotePoolRow]:
    pools = (pool for pool in traits.MOTE_POOLS if sheet.get_max_motes(pool))
    return [
        MotePoolRow(pool, sheet.get_remaining_motes(pool), sheet.get_max_motes(pool), sheet.motes[pool])
        for pool in pools
    ]
