"""The house rule under which a Flaw's trigger gives Limit (O4)."""

from dataclasses import replace

from core.exceptions import ConflictError
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.exalted.limit import check_uses_limit, gain_limit
from rules.exalted.pools import ExaltedCharacter, ExaltedContext, build_virtue_pool, roll_pool
from rules.exalted.virtues import LIMIT_UNCHANGED

FLAW_TRIGGERED = EventType("exalted.flaw_triggered", "The condition of {who}'s Flaw is met.", recap_heading="Virtues")


@action(
    "flaw-trigger-roll",
    "Roll the Flaw's trigger",
    scope="character",
    input=ActionInput,
    role="player",
    required_rule="flaw_trigger_roll",
)
def roll_flaw_trigger(context: ExaltedContext, character: ExaltedCharacter, params: ActionInput) -> None:
    """Roll the flawed Virtue when the Flaw's condition is met. Each success gives 1 Limit."""
    sheet = character.sheet
    check_uses_limit(character)
    if not sheet.flaw.virtue:
        raise ConflictError(f"{character.name}'s Flaw has no Virtue to roll. Edit the sheet to choose one.")
    pool = replace(build_virtue_pool(sheet, context.options, sheet.flaw.virtue), rule="O4")
    successes = roll_pool(context, "virtue", pool, character).result
    context.record_event(FLAW_TRIGGERED, character)
    if successes:
        gain_limit(context, character, successes)
    else:
        context.record_event(LIMIT_UNCHANGED, character, limit=sheet.limit)
