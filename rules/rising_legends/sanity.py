"""Sanity events, the per-turn Sanity face, and Soulweaver control: S1, S3 and S4."""

from core.exceptions import ConflictError
from rules.common.turns import FighterIds
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.engine.records import Term
from rules.rising_legends.injury import roll_damage, roll_focus_check
from rules.rising_legends.options import LegendsOptions
from rules.rising_legends.sheet import LegendsSheet, SanityBand
from rules.rising_legends.skills import (
    RollModifiersInput,
    build_modifier_terms,
    compare_rolls,
    keep_highest_face,
    record_lost_dice,
    roll_defense,
)
from rules.rising_legends.types import D12, EventTier
from rules.rising_legends.validators import Creature, LegendsContext, find_targets

EVENT_WITHSTOOD = EventType("legends.event_withstood", "{who} withstands a Tier {tier} Sanity event.", public=True)
EVENT_HIT = EventType("legends.event_struck", "A Tier {tier} Sanity event strikes {who}.", public=True)
RESOLVE_UNINJURED = EventType("legends.unmarked", "It leaves no mark on {who}.", public=True)
RESOLVE_INJURED = EventType(
    "legends.marked", "{who} takes {injury} Resolve Pool Injury, and now has {total}.", recap_heading="Sanity"
)
UNRAVELLING = EventType("legends.unravelling", "More than half of {who}'s Resolve is gone.", recap_heading="Sanity")
INSANE = EventType(
    "legends.insane", "{who} is insane, and the Soulweaver takes control.", recap_heading="Sanity", is_major=True
)
SANE = EventType("legends.sane", "{who} is no longer insane.", recap_heading="Sanity")
FACE_ROLLED = EventType("legends.face_rolled", "Until their next turn, {who}'s Skill rolls lose every {face}.")
CONTROL_TAKEN = EventType("legends.control_taken", "The Soulweaver takes control of {who}.")
CONTROL_RETURNED = EventType("legends.control_returned", "{who}'s player has control again.")


def is_insane(sheet: LegendsSheet, options: LegendsOptions) -> bool:
    return options.has_rule("sanity") and sheet.band is SanityBand.INSANE


def is_controlled(sheet: LegendsSheet, options: LegendsOptions) -> bool:
    """Return whether the Soulweaver controls the character, which makes it read-only for its player."""
    return is_insane(sheet, options) or (options.has_rule("sanity") and sheet.sanity.control_taken)


def record_band_transition(context: LegendsContext, creature: Creature, previous_band: SanityBand) -> None:
    """Record the change from `previous_band`, and store the day on which a worse band began, for R3."""
    band = creature.sheet.band
    sanity = creature.sheet.sanity
    if not context.options.has_rule("sanity"):
        return
    if band < SanityBand.UNRAVELLING:
        sanity.face = None
    if previous_band < SanityBand.UNRAVELLING <= band:
        sanity.unravelling_since = context.state.day
        if band is SanityBand.UNRAVELLING:
            context.record_event(UNRAVELLING, creature)
    if previous_band < SanityBand.INSANE <= band:
        sanity.insane_since = context.state.day
        context.record_event(INSANE, creature)
    elif band < SanityBand.INSANE <= previous_band:
        context.record_event(SANE, creature)


def roll_sanity_face(context: LegendsContext, creature: Creature) -> None:
    sanity = creature.sheet.sanity
    sanity.face = None
    if context.options.has_rule("sanity") and creature.sheet.band >= SanityBand.UNRAVELLING:
        roll = context.roll_dice("sanity", count=1, sides=D12, by=creature, label="Sanity's face", rule="S3")
        sanity.face = keep_highest_face(roll)
        context.record_event(FACE_ROLLED, creature, face=sanity.face)


def roll_sanity_event(context: LegendsContext, creature: Creature, tier: int, poise_terms: list[Term]) -> None:
    event_roll = context.roll_dice(
        "event", count=tier, sides=D12, by=None, label="Sanity event", against=creature, rule="S1"
    )
    keep_highest_face(event_roll)
    defense_roll = roll_defense(context, creature, "poise", poise_terms)
    compare_rolls(context, event_roll, defense_roll)
    context.record_event(EVENT_HIT if event_roll.outcome == "success" else EVENT_WITHSTOOD, creature, tier=tier)
    record_lost_dice(context, defense_roll)
    if event_roll.outcome != "success":
        return
    injury = roll_damage(context, [Term("Tier", tier)], reduction=0, by=None, against=creature, rule="S1")
    if not injury:
        context.record_event(RESOLVE_UNINJURED, creature)
        return
    sheet = creature.sheet
    previous_band = sheet.band
    sheet.resolve_injury += injury
    sheet.resolve.current = max(sheet.resolve.current - injury, 0)
    context.record_event(RESOLVE_INJURED, creature, injury=injury, total=sheet.resolve_injury)
    record_band_transition(context, creature, previous_band)
    roll_focus_check(context, creature, injury)


class SanityEventInput(RollModifiersInput):
    """`modifier` and `extra_dice` go to the Poise roll."""

    tier: EventTier


@action(
    "sanity-event",
    "Sanity event",
    scope="character",
    role="game_master",
    input=SanityEventInput,
    required_rule="sanity",
)
def trigger_sanity_event(context: LegendsContext, creature: Creature, params: SanityEventInput) -> None:
    """Something that could leave a lasting mark attacks Poise, and a hit deals Resolve Pool Injury."""
    roll_sanity_event(context, creature, params.tier, build_modifier_terms(params.modifier, params.extra_dice))


class SharedSanityEventInput(SanityEventInput):
    targets: FighterIds


@action(
    "shared-sanity-event",
    "Sanity event",
    scope="campaign",
    role="game_master",
    input=SharedSanityEventInput,
    required_rule="sanity",
)
def trigger_shared_sanity_event(context: LegendsContext, params: SharedSanityEventInput) -> None:
    """One Sanity event for several characters, rolled for each in turn."""
    for creature in find_targets(context, params.targets):
        roll_sanity_event(context, creature, params.tier, build_modifier_terms(params.modifier, params.extra_dice))


@action(
    "take-control", "Take control", scope="character", role="game_master", input=ActionInput, required_rule="sanity"
)
def take_control(context: LegendsContext, creature: Creature, params: ActionInput) -> None:
    """Play a character for a while, whatever its Resolve Pool Injury. Its player can only look."""
    if creature.npc or creature.sheet.sanity.control_taken:
        raise ConflictError(f"The Soulweaver already controls {creature.name}.")
    creature.sheet.sanity.control_taken = True
    context.record_event(CONTROL_TAKEN, creature)


@action(
    "return-control", "Return control", scope="character", role="game_master", input=ActionInput, required_rule="sanity"
)
def return_control(context: LegendsContext, creature: Creature, params: ActionInput) -> None:
    """Give a character back to its player."""
    sheet = creature.sheet
    if is_insane(sheet, context.options):
        raise ConflictError(
            f"{creature.name} is insane. Control returns once Resolve Pool Injury is below {sheet.resolve.maximum}."
        )
    if not sheet.sanity.control_taken:
        raise ConflictError(f"The Soulweaver has not taken control of {creature.name}.")
    sheet.sanity.control_taken = False
    context.record_event(CONTROL_RETURNED, creature)
