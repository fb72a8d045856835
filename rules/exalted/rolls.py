"""Plain rolls: for one character, saved rolls, for the whole circle, and without a character."""

import re

from core.exceptions import ConflictError, InvalidInputError
from core.schemas import Name, make_key, validate_input
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType, format_message
from rules.engine.records import Audience, Outcome, Roll
from rules.exalted.boosts import CharmBoosts
from rules.exalted.charm_use import pay_costs, plan_plain_roll
from rules.exalted.notation import RollSpec, format_notation, parse_notation
from rules.exalted.pool_builder import (
    CharacterPoolInput,
    CharmPoolInput,
    PoolInput,
    apply_boosts,
    build_pool,
    format_custom_trait,
    parse_saved_roll,
)
from rules.exalted.pools import DicePool, ExaltedCharacter, ExaltedContext, roll_pool
from rules.exalted.resources import CircleInput
from rules.exalted.sheet import ExaltedSheet, RollRequest, SavedRoll
from rules.exalted.stunts import offer_stunt_reward


def _format_roll_event(what: str, successes: int, outcome: Outcome, who: str = "The Storyteller") -> str:
    successes_text = format_message("{:success/successes}", successes) if successes else "no successes"
    outcome_text = {
        "botch": "a botch",
        "failure": f"{successes_text}, not enough" if successes else successes_text,
        "success": successes_text,
    }
    return f"{who} rolls {what}: {outcome_text[outcome]}."


ROLLED = EventType("exalted.rolled", _format_roll_event, public=True)
ROLL_SAVED = EventType("exalted.roll_saved", "{who} saves a roll as “{name}”.")
ROLL_REQUESTED = EventType("exalted.called", "The Storyteller calls for a roll: {label}.")
CALL_CLOSED = EventType("exalted.call_closed", "The Storyteller has heard enough.")

_BLIND_COST_ERROR = "A roll that spends motes or Willpower changes the sheet, so it can't be blind. Make it private."


class RollInput(CharmPoolInput, ActionInput):
    pass


@action("roll", "Roll", scope="character", input=RollInput, role="player", allows_blind=True)
def roll_for_character(context: ExaltedContext, character: ExaltedCharacter, params: RollInput) -> None:
    """Roll a pool. Wounds, the brink and a botch's penalty come off by themselves."""
    spec = params.build_spec(character.sheet)
    if params.saved:
        saved_roll = character.sheet.saved_rolls[params.saved]
        context.audience = saved_roll.audience
        if not saved_roll.audience:
            context.inherit_field_audience(character, f"saved_rolls.{params.saved}")
        if saved_roll.audience == "blind" and spec.has_cost and not params.audience:
            raise InvalidInputError.for_field("saved", _BLIND_COST_ERROR)
        if character.hidden and params.audience == "table":
            # The name of a saved roll, often a weapon's, could identify the hidden NPC.
            spec.label = params.label
    _pay_and_roll(context, character, spec, build_pool(spec, character.sheet, context.options), params, params.audience)


class RollDiceInput(PoolInput, ActionInput):
    pass


@action("roll-dice", "Roll loose dice", scope="campaign", input=RollDiceInput, role="game_master", allows_blind=True)
def roll_dice(context: ExaltedContext, params: RollDiceInput) -> None:
    """Roll dice that belong to no character."""
    spec = params.build_spec(None)
    _roll_and_record(context, None, spec, build_pool(spec, None, context.options))


class SaveRollInput(CharacterPoolInput, ActionInput):
    name: Name
    roll_audience: Audience | None = None
    """Who sees it each time that it is rolled. By default, `audience`."""


@action("save-roll", "Save this roll", scope="character", input=SaveRollInput, role="player")
def save_roll(context: ExaltedContext, character: ExaltedCharacter, params: SaveRollInput) -> None:
    """Keep a roll under a name, replacing any of that name. It follows the sheet as ratings change."""
    sheet = character.sheet
    spec = params.build_spec(sheet)
    build_pool(spec, sheet, context.options)
    audience = params.roll_audience or params.audience
    if audience == "blind" and spec.has_cost:
        raise InvalidInputError.for_field("roll_audience", _BLIND_COST_ERROR)
    fields = {"name": params.name, "text": _format_valid_notation(spec)}
    saved_roll = validate_input(SavedRoll, fields | {"audience": None if audience == "table" else audience})
    # Match on the name: different names can have the same key, and a renamed roll keeps its key.
    keys_by_name = {existing.name.casefold(): key for key, existing in sheet.saved_rolls.items()}
    key = keys_by_name.get(params.name.casefold()) or make_key(params.name, sheet.saved_rolls)
    sheet.saved_rolls[key] = saved_roll
    if saved_roll.audience:
        context.audience = "private"
    context.record_event(ROLL_SAVED, character, name=params.name)


def update_saved_rolls(sheet: ExaltedSheet, before: ExaltedSheet) -> None:
    """After an edit, apply Craft focus and specialty renames to unchanged saved rolls, and validate changed ones."""
    collections = (before.crafts, sheet.crafts), (before.specialties, sheet.specialties)
    renamed = {
        format_custom_trait(old_items[key].name): format_custom_trait(new_items[key].name)
        for old_items, new_items in collections
        for key in old_items
        if key in new_items
    }
    for key, saved_roll in sheet.saved_rolls.items():
        if key in before.saved_rolls and saved_roll.text == before.saved_rolls[key].text:
            saved_roll.text = re.sub(
                r"\[.*?\]", lambda match: renamed.get(format_custom_trait(match[0]), match[0]), saved_roll.text
            )
        else:
            parse_saved_roll(saved_roll, sheet, field=f"sheet.saved_rolls.{key}.text")


def has_private_roll_changed(sheet: ExaltedSheet, before: ExaltedSheet) -> bool:
    """Return whether an edit added, changed or removed a private or blind saved roll."""
    return any(
        saved_roll.audience and saved_roll != other_sheet.saved_rolls.get(key)
        for one_sheet, other_sheet in ((sheet, before), (before, sheet))
        for key, saved_roll in one_sheet.saved_rolls.items()
    )


class CircleRollInput(PoolInput, CircleInput):
    pass


@action("ask-circle", "Ask the circle for a roll", scope="campaign", input=CircleRollInput, role="game_master")
def request_circle_roll(context: ExaltedContext, params: CircleRollInput) -> None:
    """Put a roll on each player's page. The answers gather side by side until the next call or the scene's end."""
    if params.audience == "private":
        raise InvalidInputError.for_field(
            "audience", "A call is written on sheets that everyone can read. Roll for them in secret."
        )
    spec = params.build_spec(None)
    circle = params.get_characters(context)
    previous_circle = context.filter_characters(lambda character: character.sheet.call)
    for character in previous_circle:
        character.sheet.call = None
    for character in circle:
        label = _build_character_pool(context, character, spec).label
        character.sheet.call = validate_input(
            RollRequest, {"entry": context.entry_number, "text": _format_valid_notation(spec)}
        )
    is_secret = all(character.hidden or (character.npc and params.audience != "table") for character in circle)
    if is_secret and any(not character.npc for character in previous_circle):
        # Closing the players' call makes the entry public.
        context.record_event(CALL_CLOSED)
    context.record_event(ROLL_REQUESTED, label=label)
    context.events[-1].secret = is_secret


class AnswerCallInput(CharmBoosts, ActionInput):
    pass


@action("answer-call", "Answer a call", scope="character", input=AnswerCallInput, role="player")
def answer_roll_request(context: ExaltedContext, character: ExaltedCharacter, params: AnswerCallInput) -> None:
    """Make the roll that the Storyteller has asked for."""
    call = character.sheet.call
    if not call or call.answer:
        raise ConflictError(f"No roll is being asked of {character.name}.")
    call.answer = context.entry_number
    spec = apply_boosts(parse_notation(call.text), params)
    _pay_and_roll(context, character, spec, build_pool(spec, character.sheet, context.options), params, params.audience)


@action("close-call", "Put the answers away", scope="campaign", input=ActionInput, role="game_master")
def close_roll_request(context: ExaltedContext, params: ActionInput) -> None:
    """Stop waiting for the roll that the circle was asked for."""
    characters = context.filter_characters(lambda character: character.sheet.call)
    if not characters:
        raise ConflictError("No roll is being asked of the circle.")
    for character in characters:
        character.sheet.call = None
    context.record_event(CALL_CLOSED)


@action(
    "roll-circle", "Roll for the circle", scope="campaign", input=CircleRollInput, role="game_master", allows_blind=True
)
def roll_circle(context: ExaltedContext, params: CircleRollInput) -> None:
    """Make the same roll for everyone at once, such as a blind Awareness check."""
    spec = params.build_spec(None)
    for character in params.get_characters(context):
        _pay_and_roll(
            context, character, spec, _build_character_pool(context, character, spec), CharmBoosts(), params.audience
        )


def _build_character_pool(context: ExaltedContext, character: ExaltedCharacter, spec: RollSpec) -> DicePool:
    try:
        return build_pool(spec, character.sheet, context.options)
    except InvalidInputError as error:
        raise InvalidInputError(f"{character.name} can't make that roll. {error.detail}", fields=error.fields) from None


def _format_valid_notation(spec: RollSpec) -> str:
    text = format_notation(spec)
    # Validate now that the stored text can be parsed later.
    parse_notation(text)
    return text


def _pay_and_roll(
    context: ExaltedContext,
    character: ExaltedCharacter,
    spec: RollSpec,
    pool: DicePool,
    charms: CharmBoosts,
    audience: Audience | None,
) -> None:
    pool, plan = plan_plain_roll(context, character, pool, spec, charms)
    pay_costs(context, character, plan)
    if _roll_and_record(context, character, spec, pool).outcome == "success":
        offer_stunt_reward(context, character, spec.stunt, audience)


def _roll_and_record(
    context: ExaltedContext, character: ExaltedCharacter | None, spec: RollSpec, pool: DicePool
) -> Roll:
    roll = roll_pool(context, "roll", pool, character)
    context.record_event(
        ROLLED, character, what=_describe_roll(spec, pool), successes=roll.result, outcome=roll.outcome
    )
    return roll


def _describe_roll(spec: RollSpec, pool: DicePool) -> str:
    if spec.label:
        return f"“{spec.label}”"
    description = pool.label if spec.traits else format_message("{:die/dice}", pool.dice)
    return f"{description} of damage" if spec.damage else description
