"""View data for Exalted's templates, derived from sheets and log entries."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, cast

from characters.models import Character
from characters.visibility import Viewer
from rules.engine.event_types import format_message
from rules.engine.records import Roll
from rules.exalted.questions import LimitCurve
from rules.exalted.sheet import Claim, ExaltedOptions, ExaltedSheet, RollRequest
from rules.exalted.traits import format_trait_name


class RollRequestResult(NamedTuple):
    character: Character
    call: RollRequest
    roll: Roll | None
    """None if the roll is pending or hidden from the viewer."""


def get_roll_request_results(viewer: Viewer) -> list[RollRequestResult]:
    calls = {
        character: call
        for character in viewer.active_characters
        if viewer.can_read_sheet(character.number) and (call := cast(ExaltedSheet, character.sheet).call)
    }
    entry_numbers = [call.answer for call in calls.values() if call.answer]
    entries = viewer.read_entries(viewer.get_entries().filter(number__in=entry_numbers)) if entry_numbers else []
    rolls = {entry.number: roll for entry in entries for roll in entry.body.rolls}
    return [RollRequestResult(character, call, rolls.get(call.answer or 0)) for character, call in calls.items()]


def format_percent(chance: float | Fraction) -> str:
    """Round to a whole percentage. Return "0%" only if `chance` is 0, and "100%" only if it is 1."""
    rounded = round(chance * 100)
    if rounded == 0 and chance > 0:
        return "<1%"
    return ">99%" if rounded == 100 and chance < 1 else f"{rounded}%"


def get_temperament_label(curve: LimitCurve) -> str:
    base_chance = curve.chances[0]
    # With balanced Virtues only a botch gains Limit, and its chance is 11% at worst.
    return (
        "Serene"
        if base_chance < 0.12
        else "Steady"
        if base_chance < 0.3
        else "Restless"
        if base_chance < 0.55
        else "Volatile"
    )


class ClaimProposal(NamedTuple):
    entry: str
    claim: Claim
    points: int


def build_claim_proposals(sheet: ExaltedSheet, options: ExaltedOptions) -> list[ClaimProposal]:
    """Return each claim, oldest first, with its points capped at the remaining allowance."""
    allowance = sheet.get_allowance(options)
    claim_proposals = []
    for entry in sorted(sheet.claims, key=int):
        points = min(sheet.claims[entry].points, allowance)
        allowance -= points
        claim_proposals.append(ClaimProposal(entry, sheet.claims[entry], points))
    return claim_proposals


def iter_scene_end_notices(sheet: ExaltedSheet) -> Iterator[str]:
    """Yield a message for each state that expires with the scene, then for each that persists."""
    if sheet.compulsion:
        yield f"Gives in to {format_trait_name(sheet.compulsion.virtue)}."
    if sheet.asked_virtue:
        yield f"The {format_trait_name(sheet.asked_virtue.virtue)} roll that you asked for lapses."
    if sheet.call and not sheet.call.answer:
        yield "The circle's roll goes unanswered."
    if sheet.scene_penalty:
        yield "The botch's 2-dice penalty ends."
    if sheet.incoming_attacks or sheet.influences:
        yield "An attack goes unanswered."
    if sheet.stunt_rewards:
        yield "A stunt's reward lapses."
    if names := [effect.name for effect in sheet.effects.values() if effect.duration in {"action", "scene"}]:
        yield f"Ending: {', '.join(names)}."
    if sheet.is_on_brink:
        yield "The brink carries over while Limit is 10."
    if sheet.breaking:
        yield "The Break goes on."
    if sheet.botches:
        yield format_message("{:botch stays/botches stay} undecided.", len(sheet.botches))
