"""Template tags and filters for Exalted's combat: `{% load combat_tags %}`."""

from types import ModuleType
from typing import cast

from django import template

from campaigns.models import Campaign
from characters.models import Character
from games.exalted import combat_presenters
from rules.exalted.combat.action_budget import get_slot
from rules.exalted.combat.defense_plan import DefenseChoices, get_available_defenses
from rules.exalted.combat.stats import compute_combat_stats
from rules.exalted.fight_state import Defense, IncomingAttack, TurnState
from rules.exalted.sheet import ExaltedOptions, ExaltedSheet

register = template.Library()
register.filter("combat_stats", compute_combat_stats)
register.filter("combat_cache_key", combat_presenters.build_combat_cache_key)
register.filter("effect_text", combat_presenters.describe_effect)
register.filter("anima_label", combat_presenters.get_anima_label)
register.filter("flaring_npcs", combat_presenters.get_flaring_npcs)
register.filter("charm_options", combat_presenters.get_charm_options)
register.filter("charm_groups", combat_presenters.group_charms)
register.filter("item_rows", combat_presenters.get_item_rows)
register.filter("attack_targets", combat_presenters.get_attack_targets)
register.filter("last_target", combat_presenters.get_last_target)
register.filter("waiting_attacks", combat_presenters.get_waiting_attacks)


@register.simple_tag
def combat_constants() -> ModuleType:
    """`{% combat_constants as combat %}` exposes `combat.EFFECT_LABELS` and the other labels."""
    return combat_presenters


@register.simple_tag(name="available_defenses")
def get_defenses_without_charms(campaign: Campaign, character: Character, attack: IncomingAttack) -> list[Defense]:
    sheet = cast(ExaltedSheet, character.sheet)
    turn = sheet.turn_state if get_slot(campaign.state, character.number) else TurnState()
    return get_available_defenses(sheet, cast(ExaltedOptions, campaign.options), turn, attack, DefenseChoices())
