"""The reward for a successful stunt (M2)."""

from typing import Literal

from core.exceptions import ConflictError
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.engine.records import Audience
from rules.exalted.limit import EntryNumber, pop_pending_item
from rules.exalted.pools import ExaltedCharacter, ExaltedContext
from rules.exalted.resources import MOTES_REGAINED, WILLPOWER_REGAINED
from rules.exalted.sheet import MAX_PENDING_ITEMS
from rules.exalted.traits import MOTE_POOLS

REWARD_TAKEN = EventType("exalted.stunt_rewarded", "{who} takes the reward for a stunt of {dice:die/dice}.")

MIN_DICE_FOR_WILLPOWER = 2


def offer_stunt_reward(
    context: ExaltedContext, character: ExaltedCharacter, dice: int, audience: Audience | None
) -> None:
    """Offer the reward for a successful stunt of `dice` dice, if the character has anything to regain."""
    sheet = character.sheet
    # A player character's sheet is open to the table, so an offer would disclose a secret roll's result.
    audience = audience or context.audience
    is_secret = audience == "blind" or (audience == "private" and not character.npc)
    has_spent_motes = any(sheet.motes[pool].spent for pool in MOTE_POOLS)
    can_regain_willpower = dice >= MIN_DICE_FOR_WILLPOWER and sheet.temporary_willpower < sheet.willpower
    if dice and not is_secret and (has_spent_motes or can_regain_willpower):
        if len(sheet.stunt_rewards) >= MAX_PENDING_ITEMS:
            pop_pending_item(character, sheet.stunt_rewards, None, "stunt reward")
        sheet.stunt_rewards[str(context.entry_number)] = dice


class StuntRewardInput(ActionInput):
    reward: Literal["motes", "willpower"] = "motes"
    """Willpower needs a stunt of 2 or 3 dice."""
    stunt_entry: EntryNumber | None = None
    """The number of the stunt's log entry. By default the oldest."""


@action("take-stunt-reward", "Take a stunt's reward", scope="character", input=StuntRewardInput, role="player")
def take_stunt_reward(context: ExaltedContext, character: ExaltedCharacter, params: StuntRewardInput) -> None:
    """Regain motes, personal first, or 1 Willpower for a stunt that succeeded."""
    sheet = character.sheet
    _, dice = pop_pending_item(character, sheet.stunt_rewards, params.stunt_entry, "stunt reward")
    context.record_event(REWARD_TAKEN, character, dice=dice)
    if params.reward == "willpower":
        if dice < MIN_DICE_FOR_WILLPOWER:
            raise ConflictError("A stunt of 1 die returns motes only. Willpower needs 2 or 3 dice.")
        regained = int(sheet.temporary_willpower < sheet.willpower)
        sheet.temporary_willpower += regained
        context.record_event(WILLPOWER_REGAINED, character, regained=regained)
        return
    motes = dice * context.options.edition
    for pool in MOTE_POOLS:
        if regained := min(motes, sheet.motes[pool].spent):
            sheet.motes[pool].spent -= regained
            motes -= regained
            context.record_event(MOTES_REGAINED, character, motes=regained, pool=pool)
