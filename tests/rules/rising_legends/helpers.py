"""Helpers for the Rising Legends rule tests."""

from rules.rising_legends.game import RisingLegends
from rules.rising_legends.options import REALISTIC_RULES
from tests.rules.in_memory import InMemoryCampaign

ALL_RULES = tuple(REALISTIC_RULES)
HIT_FACES = {"attack": [7], "defense": [6]}
# An NPC with no defense dice, which every attack hits and none wounds.
TARGET_SHEET = {"npc": True, "skills": {"elude": 0}, "grit": {"maximum": 100}, "severe_threshold": 100}
LEFT_LEG = 1
TORSO = 5
LEFT_ARM = 8
HEAD = 12


def create_campaign(*rules, **options):
    return InMemoryCampaign(RisingLegends(), realistic_rules=list(rules), **options)


def create_campaign_without(rule):
    """Enable every rule except `rule` and its dependents, to show that no other rule has its effect."""
    return create_campaign(*(other for other in ALL_RULES if not other.startswith(rule)))


def deal_injury(campaign, character, injury, parts=None, **effect):
    faces = {"damage": [12] * injury} | ({} if parts is None else {"part": parts}) | effect.pop("faces", {})
    return campaign.run_action("damage", character, dice=injury, faces=faces, **effect)


def edit_sheet(campaign, character, sheet, **params):
    return campaign.run_action("edit-character", character, version=0, sheet=sheet, **params)


def get_roll_names(entry):
    return [roll.name for roll in entry.rolls]


def get_terms(roll):
    return {term.label: term.amount for term in roll.terms}


def get_wounded_tiers(sheet):
    return {key: part.wounded for key, part in sheet.parts.items() if part.wounded}


def get_part_injuries(sheet):
    return {key: part.injury for key, part in sheet.parts.items() if part.injury}
