"""Spending and regaining Willpower, motes, health and experience."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import CharacterId
from rules.engine.actions import ActionInput, action
from rules.engine.common_fields import MAX_EXPERIENCE
from rules.engine.event_types import EventType, format_message
from rules.exalted.boosts import MAX_MOTES, RollBoosts
from rules.exalted.pools import ExaltedCharacter, ExaltedContext, build_virtue_pool, roll_pool
from rules.exalted.sheet import ExaltedSheet
from rules.exalted.traits import ANIMA_LEVELS, MOTE_POOLS, MotePool, format_trait_name

MORNING_ROLLED = EventType("exalted.woke", "{who} greets the morning with Conviction.", public=True)
WILLPOWER_REGAINED = EventType("exalted.rested", lambda who, regained: f"{who} regains {regained or 'no'} Willpower.")
MOTES_SPENT = EventType("exalted.motes_spent", "{who} spends {motes:mote/motes} of {pool} Essence.")
MOTES_COMMITTED = EventType("exalted.motes_committed", "{who} commits {motes:mote/motes} of {pool} Essence.")
MOTES_RELEASED = EventType("exalted.motes_released", "{who} lets go of {motes:mote/motes} of committed {pool} Essence.")
MOTES_REGAINED = EventType("exalted.motes_regained", "{who} regains {motes:mote/motes} of {pool} Essence.")
MOTES_REFRESHED = EventType("exalted.motes_refreshed", lambda who="the circle": f"Essence flows back to {who}.")
WILLPOWER_REFRESHED = EventType(
    "exalted.willpower_refreshed", lambda who="The circle": f"{who}'s Willpower is restored."
)
SUCCESS_BOUGHT = EventType("exalted.bought_success", "{who} spends 1 Willpower for a success.")
VIRTUE_CHANNELLED = EventType("exalted.channelled", "{who} spends 1 Willpower to channel {virtue:title}.")
ANIMA_FLARED = EventType(
    "exalted.anima_flared", lambda who, level: f"{who}'s anima flares: {ANIMA_LEVELS[level].lower()}.", public=True
)
EXPERIENCE_AWARDED = EventType(
    "exalted.experience_awarded", "{who} earns {points} experience.", recap_heading="Experience"
)
EXPERIENCE_SPENT = EventType("exalted.experience_spent", "{who} spends {points} experience.")


def spend_willpower(character: ExaltedCharacter, purpose: str, *, hint: str) -> None:
    if not character.sheet.temporary_willpower:
        raise ConflictError(f"{character.name} has no Willpower left {purpose}. {hint}", code="no_willpower")
    character.sheet.temporary_willpower -= 1


def pay_boosts(context: ExaltedContext, character: ExaltedCharacter, boosts: RollBoosts) -> None:
    if boosts.motes:
        deduct_motes(context, character, boosts.mote_pool, boosts.motes)
    if boosts.buy_success:
        spend_willpower(character, "to buy a success", hint="Roll without it.")
        context.record_event(SUCCESS_BOUGHT, character)
    if virtue := boosts.channel:
        if not character.sheet.get_remaining_channels(virtue):
            detail = f"{character.name} has no channel of {format_trait_name(virtue)} left until the next story."
            raise ConflictError(detail, code="no_channel")
        spend_willpower(character, f"to channel {format_trait_name(virtue)}", hint="Roll without it.")
        character.sheet.channels_used[virtue] += 1
        context.record_event(VIRTUE_CHANNELLED, character, virtue=virtue)


@action("regain-willpower", "Morning Conviction roll", scope="character", input=ActionInput, role="player")
def regain_willpower(context: ExaltedContext, character: ExaltedCharacter, params: ActionInput) -> None:
    """After a night's rest, roll Conviction. Each success restores 1 Willpower, up to the permanent rating."""
    regained = roll_morning_conviction(context, character)
    context.record_event(MORNING_ROLLED, character)
    context.record_event(WILLPOWER_REGAINED, character, regained=regained)


def roll_morning_conviction(context: ExaltedContext, character: ExaltedCharacter) -> int:
    """Roll Conviction and return the Willpower regained."""
    sheet = character.sheet
    pool = replace(build_virtue_pool(sheet, context.options, "conviction"), label="Morning Conviction", rule="D9")
    return restore_willpower(sheet, roll_pool(context, "conviction", pool, character).result or 0)


def restore_willpower(sheet: ExaltedSheet, points: int) -> int:
    """Restore `points`, up to the permanent rating, and return how many were restored."""
    regained = min(points, max(sheet.willpower - sheet.temporary_willpower, 0))
    sheet.temporary_willpower += regained
    return regained


class MotesInput(ActionInput):
    motes: Annotated[int, Field(ge=1, le=MAX_MOTES)]
    pool: MotePool = "personal"


class SpendMotesInput(MotesInput):
    commit: bool = False
    """They stay out of the pool until they are released."""


@action("spend-motes", "Spend motes", scope="character", input=SpendMotesInput, role="player")
def spend_motes(context: ExaltedContext, character: ExaltedCharacter, params: SpendMotesInput) -> None:
    """Spend motes, or commit them to an artifact or a lasting Charm."""
    deduct_motes(context, character, params.pool, params.motes, commit=params.commit)


def deduct_motes(
    context: ExaltedContext, character: ExaltedCharacter, pool: MotePool, motes: int, *, commit: bool = False
) -> None:
    if motes and not character.sheet.get_max_motes(pool):
        detail = f"{character.name} has no pool of {pool} Essence. Edit the sheet to type in its size."
        raise ConflictError(detail, code="no_motes")
    if motes > (remaining := character.sheet.get_remaining_motes(pool)):
        detail = format_message(
            "{} has {:mote/motes} of {} Essence left, not {}.", character.name, remaining, pool, motes
        )
        raise ConflictError(detail, code="no_motes")
    if commit:
        character.sheet.motes[pool].committed += motes
    else:
        character.sheet.motes[pool].spent += motes
    context.record_event(MOTES_COMMITTED if commit else MOTES_SPENT, character, motes=motes, pool=pool)
    if pool == "peripheral" and not commit:
        flare_anima(context, character, motes)


def draw_motes(
    context: ExaltedContext, character: ExaltedCharacter, first_pool: MotePool, motes: int, *, commit: bool = False
) -> dict[MotePool, int]:
    """Take `motes` from `first_pool`, and from the other pool once that is empty. Return how many each gave."""
    sheet = character.sheet
    if motes > (remaining := sum(map(sheet.get_remaining_motes, MOTE_POOLS))):
        detail = format_message("{} has {:mote/motes} left, not {}.", character.name, remaining, motes)
        raise ConflictError(detail, code="no_motes")
    drawn: dict[MotePool, int] = {}
    for pool in sorted(MOTE_POOLS, key=lambda pool: pool != first_pool):
        if motes_from_pool := min(motes - sum(drawn.values()), sheet.get_remaining_motes(pool)):
            deduct_motes(context, character, pool, motes_from_pool, commit=commit)
            drawn[pool] = motes_from_pool
    return drawn


def flare_anima(context: ExaltedContext, character: ExaltedCharacter, motes: int) -> None:
    """Count peripheral `motes` towards the anima's level (M3)."""
    level_before = character.sheet.anima_level
    character.sheet.anima_motes += motes
    if character.sheet.anima_level > level_before:
        context.record_event(ANIMA_FLARED, character, level=character.sheet.anima_level)


@action("release-motes", "Release motes", scope="character", input=MotesInput, role="player")
def release_motes(context: ExaltedContext, character: ExaltedCharacter, params: MotesInput) -> None:
    """End a commitment. The motes then count as spent, and come back like any others."""
    pool_state = character.sheet.motes[params.pool]
    held_motes = sum(effect.motes.get(params.pool, 0) for effect in character.sheet.effects.values())
    if held_motes and held_motes >= pool_state.committed:
        raise ConflictError(f"Lasting effects hold {character.name}'s committed {params.pool} motes. End one instead.")
    if not (motes := min(params.motes, pool_state.committed - held_motes)):
        raise ConflictError(f"{character.name} has no {params.pool} motes committed.")
    pool_state.committed -= motes
    pool_state.spent += motes
    context.record_event(MOTES_RELEASED, character, motes=motes, pool=params.pool)


@action("regain-motes", "Regain motes", scope="character", input=MotesInput, role="player")
def regain_motes(context: ExaltedContext, character: ExaltedCharacter, params: MotesInput) -> None:
    """Get spent motes back, by rest or from a stunt."""
    pool_state = character.sheet.motes[params.pool]
    if not (motes := min(params.motes, pool_state.spent)):
        raise ConflictError(f"{character.name} has no spent {params.pool} motes to regain.")
    pool_state.spent -= motes
    context.record_event(MOTES_REGAINED, character, motes=motes, pool=params.pool)


class CircleInput(ActionInput):
    characters: Annotated[list[CharacterId], Field(max_length=100)] = []
    """By default, every active player character."""

    def get_characters(self, context: ExaltedContext) -> list[ExaltedCharacter]:
        if not (characters := context.get_characters(self.characters, "characters") or context.get_party()):
            raise ConflictError("There are no active player characters yet.")
        return characters


class RefreshPartyInput(CircleInput):
    motes: bool = False
    willpower: bool = False


@action("refresh-party", "Restore the circle", scope="campaign", input=RefreshPartyInput, role="game_master")
def refresh_party(context: ExaltedContext, params: RefreshPartyInput) -> None:
    """Give everyone back their spent motes, their Willpower, or both. Committed motes stay committed."""
    if not params.motes and not params.willpower:
        raise InvalidInputError.for_field("motes", "Choose motes, Willpower or both to refresh.")
    characters = params.get_characters(context)
    sheets = [character.sheet for character in characters]
    # An event with no subject refers to the whole circle.
    is_whole_circle = not params.characters or (len(characters) > 1 and {*characters} == {*context.get_party()})
    subjects = [None] if is_whole_circle else characters
    if params.motes:
        for sheet in sheets:
            for pool in MOTE_POOLS:
                sheet.motes[pool].spent = 0
        for subject in subjects:
            context.record_event(MOTES_REFRESHED, subject)
    if params.willpower:
        for sheet in sheets:
            sheet.temporary_willpower = max(sheet.temporary_willpower, sheet.willpower)
        for subject in subjects:
            context.record_event(WILLPOWER_REFRESHED, subject)


class SpendExperienceInput(ActionInput):
    points: Annotated[int, Field(ge=1, le=MAX_EXPERIENCE)]


class AwardExperienceInput(SpendExperienceInput, CircleInput):
    pass


@action("award-experience", "Award experience", scope="campaign", input=AwardExperienceInput, role="game_master")
def award_experience(context: ExaltedContext, params: AwardExperienceInput) -> None:
    """Give experience to the whole circle, or to some of it."""
    for character in params.get_characters(context):
        character.sheet.experience.awarded += params.points
        context.record_event(EXPERIENCE_AWARDED, character, points=params.points)


@action("spend-experience", "Spend experience", scope="character", input=SpendExperienceInput, role="player")
def spend_experience(context: ExaltedContext, character: ExaltedCharacter, params: SpendExperienceInput) -> None:
    """Spend experience on something that has no price here, and say on what in the note."""
    experience = character.sheet.experience
    if params.points > experience.remaining:
        raise ConflictError(f"{character.name} has {experience.remaining} experience to spend, not {params.points}.")
    experience.spent += params.points
    context.record_event(EXPERIENCE_SPENT, character, points=params.points)
