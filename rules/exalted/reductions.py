"""Limit reductions for deeds, and deciding pending claims at the end of a story (L13 to L15)."""

from typing import Annotated

from pydantic import Field

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import CharacterId, Schema
from rules.common.scenes import EndSceneInput, close_story
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType, format_message
from rules.exalted.limit import EntryNumber, check_uses_limit, pop_pending_item, record_brink_transition
from rules.exalted.pools import ExaltedCharacter, ExaltedContext
from rules.exalted.sheet import MAX_DEED_POINTS, MAX_PENDING_ITEMS, Claim, Deed


def _declare_decision_event(key: str, template: str, recap_heading: str = "") -> EventType:
    """Return an event type whose sentence ends by quoting the deed, for readers who may see the claim."""

    def format_decision(deed: str, **facts: object) -> str:
        return format_message(template, **facts) + (f": “{deed}”" if deed else ".")

    return EventType(key, format_decision, recap_heading=recap_heading, private_facts=("deed",))


REDUCTION_CLAIMED = EventType("exalted.claimed", "{who} claims {points:point/points} of Limit for a deed: “{deed}”")
LIMIT_REDUCED = _declare_decision_event("exalted.eased", "A deed eases {who}'s Limit from {before} to {after}", "Deeds")
NO_LIMIT_TO_REDUCE = _declare_decision_event(
    "exalted.at_peace", "{who}'s deed is honoured, with no Limit to ease", "Deeds"
)
CLAIM_DECLINED = _declare_decision_event("exalted.declined", "{who}'s claim is declined")

GrantedPoints = Annotated[int, Field(ge=0, le=MAX_DEED_POINTS)]


class ClaimReductionInput(Claim, ActionInput):
    pass


@action("claim-reduction", "Claim a reduction", scope="character", input=ClaimReductionInput, role="player")
def claim_reduction(context: ExaltedContext, character: ExaltedCharacter, params: ClaimReductionInput) -> None:
    """Tell the Storyteller of a deed that eases the Flaw, for 1 or 2 points of Limit."""
    check_uses_limit(character)
    character.sheet.claims[str(context.entry_number)] = Claim(deed=params.deed, points=params.points)
    if len(character.sheet.claims) > MAX_PENDING_ITEMS:
        raise ConflictError(
            f"{character.name} has {MAX_PENDING_ITEMS} claims waiting. The Storyteller must decide some first."
        )
    context.record_event(REDUCTION_CLAIMED, character, deed=params.deed, points=params.points)


class ClaimDecision(Schema):
    points: GrantedPoints
    """0 declines."""
    claim: EntryNumber | None = None
    """Its log entry's number. By default the oldest."""


class DecideReductionInput(ClaimDecision, ActionInput):
    deed: Deed | None = None
    """A deed that nobody claimed, to enter and grant in one step."""


@action("decide-reduction", "Decide a claim", scope="character", input=DecideReductionInput, role="game_master")
def decide_reduction(context: ExaltedContext, character: ExaltedCharacter, params: DecideReductionInput) -> None:
    """Grant or decline a claim, or grant a deed that was not claimed. The story's allowance caps it."""
    if params.deed and params.claim:
        raise InvalidInputError.for_field("deed", "Give a claim's number or a new deed, not both.")
    if deed := params.deed:
        check_uses_limit(character)
    else:
        entry_number, claim = pop_pending_item(character, character.sheet.claims, params.claim, "claim")
        deed = claim.deed
        context.inherit_audience(entry_number)
    _apply_reduction(context, character, deed, params.points)


class CharacterClaimDecision(ClaimDecision):
    character: CharacterId


class EndStoryInput(EndSceneInput):
    decisions: Annotated[list[CharacterClaimDecision], Field(max_length=1_000)] = []
    """For the claims that still wait, taken in order."""


@action("end-story", "End the story", overrides=True, scope="campaign", input=EndStoryInput, role="game_master")
def end_story(context: ExaltedContext, params: EndStoryInput) -> None:
    """Decide the last claims, end this story and its scene, and open the next with allowances and channels renewed."""
    claimants = {
        claimant.id: claimant
        for claimant in context.get_characters([decision.character for decision in params.decisions], "decisions")
    }
    for decision in params.decisions:
        character = claimants[decision.character]
        _, claim = pop_pending_item(character, character.sheet.claims, decision.claim, "claim")
        _apply_reduction(context, character, claim.deed, decision.points)
    if pending_names := [
        claimant.name
        for claimant in context.filter_characters(lambda character: character.active and character.sheet.claims)
    ]:
        detail = f"A story can't end with a claim undecided. Still waiting: {', '.join(pending_names)}."
        raise ConflictError(detail, code="claims_waiting")
    close_story(context, params.send_away)


def _apply_reduction(context: ExaltedContext, character: ExaltedCharacter, deed: str, points: int) -> None:
    sheet = character.sheet
    if points > (allowance := sheet.get_allowance(context.options)):
        detail = format_message(
            "Limit eases by at most {maximum} a story, and {who} has {remaining:point/points} of that allowance left.",
            maximum=context.options.reduction_allowance,
            who=character.name,
            remaining=allowance,
        )
        raise ConflictError(detail, code="allowance_used")
    before = sheet.limit
    was_on_brink = sheet.is_on_brink
    removed = min(points, sheet.limit)
    sheet.limit -= removed
    sheet.limit_reduced += removed
    if removed:
        context.record_event(LIMIT_REDUCED, character, deed=deed, before=before, after=sheet.limit)
    else:
        context.record_event(NO_LIMIT_TO_REDUCE if points else CLAIM_DECLINED, character, deed=deed)
    record_brink_transition(context, character, was_on_brink=was_on_brink)
