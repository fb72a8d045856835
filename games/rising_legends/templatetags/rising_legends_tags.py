"""Template tags and filters for Rising Legends."""

from collections.abc import Mapping
from typing import Any, cast, get_args

from django import template

from characters.models import Character
from characters.visibility import Viewer
from games.rising_legends import form_defaults, presenters, svg
from rules.rising_legends.ailments import AILMENT_DAMAGE_TYPES, get_rolled_ailments
from rules.rising_legends.body import HUMANOID_FACES
from rules.rising_legends.items import MAINTAINED_KINDS, Item
from rules.rising_legends.options import REALISTIC_RULES
from rules.rising_legends.sheet import Ability, LegendsSheet
from rules.rising_legends.types import ATTRIBUTES, PHYSICAL_DAMAGE, POOLS, SKILLS, SpendablePool

register = template.Library()
register.filter("pool_rows", presenters.iter_pool_rows)
register.filter("conditions", presenters.iter_conditions)
register.filter("ailment_rows", presenters.iter_ailment_rows)
register.filter("ability_rows", presenters.iter_ability_rows)
register.filter("rolled_ailments", get_rolled_ailments)
register.filter(presenters.is_counting_turns)
register.filter("face_ranges", presenters.format_face_ranges)
register.filter("opponents", form_defaults.get_opponents)
register.filter(form_defaults.can_attack_with)
register.filter("last_usable_weapon", form_defaults.get_last_usable_weapon)
register.filter(form_defaults.describe_last_strike)
register.filter(form_defaults.can_gather_ammunition)
register.filter("kind_choices", form_defaults.get_kind_choices)
register.filter("removal_prices", form_defaults.get_removal_prices)
register.filter("bar", lambda filled, total: svg.render_bar(filled, total))
register.filter("days_neglected", Item.get_days_neglected)
register.filter("weeks_neglected", Item.get_weeks_neglected)
register.filter("pool", LegendsSheet.get_pool)
register.simple_tag(presenters.get_sanity_summary)
register.simple_tag(presenters.get_body_summary)
register.simple_tag(form_defaults.get_attack_defaults)


@register.simple_tag
def get_game_constants() -> dict[str, Any]:
    return {
        "rules": REALISTIC_RULES,
        "skills": SKILLS,
        "pools": POOLS,
        "humanoid_parts": HUMANOID_FACES,
        "maintained_kinds": MAINTAINED_KINDS,
        "physical_damage": PHYSICAL_DAMAGE,
        "ailments": AILMENT_DAMAGE_TYPES,
        "spendable_pools": get_args(SpendablePool),
        "durations": {
            "instant": "An instant",
            "turns": "Some turns",
            "focus": "While Focused",
            "scene": "The scene",
            "indefinite": "Until ended",
        },
        "blank": {"item": Item(kind="weapon"), "ability": Ability()},
    }


@register.filter
def attribute_rows(sheet: LegendsSheet) -> list[tuple[str, int, list[tuple[str, int]]]]:
    """Return (attribute, total, [(Skill, Tier), ...]) for each attribute."""
    return [
        (name, sheet.skills.get_attribute(name), [(skill, sheet.skills.get_tier(skill)) for skill in skills])
        for name, skills in ATTRIBUTES.items()
    ]


@register.simple_tag
def get_visible_body_summary(viewer: Viewer, character: Character) -> presenters.BodySummary:
    can_read_sheet = viewer.can_read_sheet(character.number)
    return presenters.get_body_summary(cast(LegendsSheet, character.sheet), can_read_sheet=can_read_sheet)


@register.filter
def is_party_in_conflict(viewer: Viewer) -> bool:
    return any(cast(LegendsSheet, character.sheet).in_conflict for character in viewer.party)


@register.filter
def visible_character(viewer: Viewer, number: int) -> Character | None:
    """Return the character with `number`, or None if `viewer` cannot see it."""
    return viewer.identities[number] if viewer.can_see_character(number) else None


@register.filter
def requested_target(viewer: Viewer, params: Mapping[str, str]) -> Character | None:
    return next((character for character in viewer.active_characters if character.pk == params.get("target")), None)
