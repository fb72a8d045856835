"""Skill rolls (B4), including the dice that Sanity removes (S2, S3)."""

from collections.abc import Iterable

from core.exceptions import InvalidInputError
from core.schemas import CharacterId, humanize_key
from rules.common.turns import FighterIds
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.engine.records import Roll, Term
from rules.rising_legends.types import D12, Modifier, Skill
from rules.rising_legends.validators import Creature, LegendsContext, check_game_master_fields, check_opponent


def _format_party_result(who: str, result: int, outcome: str | None) -> str:
    verdict = "" if outcome is None else " and succeeds" if outcome == "success" else " and fails"
    return f"{who} gets {result}{verdict}."


ROLLED = EventType("legends.skill_rolled", "{who} rolls {skill:title}.", public=True)
SUCCEEDED = EventType("legends.skill_succeeded", "{who} rolls {skill:title} and succeeds.", public=True)
FAILED = EventType("legends.skill_failed", "{who} rolls {skill:title} and fails.", public=True)
OPPOSED = EventType(
    "legends.opposed", "{who} pits {skill:title} against {target}'s {against:title}, and {winner} wins.", public=True
)
PARTY_ROLLED = EventType("legends.party_rolled", "Everyone rolls {skill:title}.", public=True)
PARTY_RESULT = EventType("legends.party_result", _format_party_result)
DICE_LOST = EventType("legends.dice_lost", "A troubled mind costs {who} {count:die/dice}.")


class RollModifiersInput(ActionInput):
    modifier: Modifier = 0
    """Added to the highest face."""
    extra_dice: Modifier = 0
    """Negative for fewer."""


def build_modifier_terms(modifier: int, extra_dice: int) -> list[Term]:
    return [Term("Extra dice" if extra_dice > 0 else "Fewer dice", extra_dice), Term("Modifier", modifier, "result")]


def roll_skill(
    context: LegendsContext,
    creature: Creature,
    name: str,
    skill: Skill,
    terms: Iterable[Term] = (),
    *,
    label: str = "",
    dl: int | None = None,
    rule: str = "B4",
) -> Roll:
    terms = [Term(humanize_key(skill), creature.sheet.skills.get_tier(skill)), *terms]
    count = sum(term.amount for term in terms if term.to == "dice")
    roll = context.roll_dice(
        name, count=count, sides=D12, by=creature, label=label or humanize_key(skill), terms=terms, rule=rule
    )
    removed_faces = get_removed_faces(context, creature, min(roll.faces, default=0))
    roll.removed = [index for index, face in enumerate(roll.faces) if face in removed_faces]
    total = keep_highest_face(roll)
    if dl is not None:
        roll.difficulty = dl
        roll.outcome = "success" if total >= dl else "failure"
    return roll


def get_removed_faces(context: LegendsContext, creature: Creature, lowest_face: int) -> set[int | None]:
    """Return the faces that S2 and S3 remove. `lowest_face` is the lowest face before any removal."""
    if not context.options.has_rule("sanity"):
        return set()
    return {creature.sheet.lost_face, 3 * lowest_face if creature.sheet.resolve_injury else None}


def roll_defense(context: LegendsContext, defender: Creature, skill: Skill, terms: Iterable[Term] = ()) -> Roll:
    """Roll `skill` as a defense. An Unconscious `defender` has no dice and keeps only flat modifiers (B5)."""
    terms = list(terms)
    if defender.sheet.is_unconscious:
        terms = [
            *(term for term in terms if term.to == "result"),
            Term("Unconscious", -defender.sheet.skills.get_tier(skill)),
        ]
    return roll_skill(context, defender, "defense", skill, terms, label="Defense", rule="B5")


def keep_highest_face(roll: Roll) -> int:
    """Set and return `roll.result`: the highest remaining face plus flat modifiers."""
    kept_indexes = [index for index in range(len(roll.faces)) if index not in roll.removed]
    best_index = max(kept_indexes, key=roll.faces.__getitem__, default=None)
    roll.worth = [int(index == best_index) for index in range(len(roll.faces))]
    flat_modifier = sum(term.amount for term in roll.terms if term.to == "result")
    roll.result = flat_modifier + (0 if best_index is None else roll.faces[best_index])
    return roll.result


def compare_rolls(context: LegendsContext, attack: Roll, defense: Roll) -> int:
    """Set the outcome of both rolls, and return `attack.result` minus `defense.result`."""
    margin = (attack.result or 0) - (defense.result or 0)
    won = margin > 0 or (margin == 0 and context.options.ties == "attacker")
    for roll, other_roll, succeeded in (attack, defense, won), (defense, attack, not won):
        roll.difficulty = other_roll.result
        roll.against = other_roll.character
        roll.outcome = "success" if succeeded else "failure"
    return margin


def record_lost_dice(context: LegendsContext, *rolls: Roll) -> None:
    for roll in rolls:
        if roll.removed and roll.character:
            context.record_event(DICE_LOST, context.characters[roll.character], count=len(roll.removed))


class SkillRollInput(RollModifiersInput):
    skill: Skill
    dl: Modifier | None = None
    """The result to meet."""


@action("skill-roll", "Skill roll", scope="character", role="player", input=SkillRollInput, allows_blind=True)
def make_skill_roll(context: LegendsContext, creature: Creature, params: SkillRollInput) -> None:
    """Roll a d12 for each Tier and keep the highest."""
    roll = roll_skill(
        context, creature, "skill", params.skill, build_modifier_terms(params.modifier, params.extra_dice), dl=params.dl
    )
    event_type = ROLLED if roll.outcome is None else SUCCEEDED if roll.outcome == "success" else FAILED
    context.record_event(event_type, creature, skill=params.skill)
    record_lost_dice(context, roll)


class PartySkillRollInput(SkillRollInput):
    characters: FighterIds | None = None
    """Who rolls. By default, every active player character."""


@action(
    "party-skill-roll", "Party roll", scope="campaign", role="game_master", input=PartySkillRollInput, allows_blind=True
)
def make_party_skill_roll(context: LegendsContext, params: PartySkillRollInput) -> None:
    """Roll one Skill for several characters, and list their results from highest to lowest."""
    creatures = (
        context.get_party() if params.characters is None else context.get_characters(params.characters, "characters")
    )
    if not creatures:
        raise InvalidInputError.for_field("characters", "Choose at least one character to roll.")
    terms = build_modifier_terms(params.modifier, params.extra_dice)
    rolls = {
        creature: roll_skill(context, creature, "skill", params.skill, terms, dl=params.dl) for creature in creatures
    }
    context.record_event(PARTY_ROLLED, skill=params.skill)
    for creature, roll in sorted(rolls.items(), key=lambda pair: pair[1].result or 0, reverse=True):
        context.record_event(PARTY_RESULT, creature, result=roll.result, outcome=roll.outcome)
    record_lost_dice(context, *rolls.values())


class OpposedRollInput(RollModifiersInput):
    skill: Skill
    target: CharacterId
    opposing_skill: Skill | None = None
    """By default, the same Skill."""
    opposing_modifier: Modifier = 0
    opposing_extra_dice: Modifier = 0


@action("opposed-roll", "Opposed roll", scope="character", role="player", input=OpposedRollInput, allows_blind=True)
def make_opposed_roll(context: LegendsContext, creature: Creature, params: OpposedRollInput) -> None:
    """Roll a Skill against another creature's. It is no attack, so it starts no Conflict and earns no Momentum."""
    check_game_master_fields(context, params, "opposing_modifier", "opposing_extra_dice")
    target = context.get_character(params.target, "target")
    check_opponent(creature, target)
    opposing_skill = params.opposing_skill or params.skill
    own_roll = roll_skill(
        context, creature, "skill", params.skill, build_modifier_terms(params.modifier, params.extra_dice)
    )
    opposing_roll = roll_skill(
        context,
        target,
        "opposing",
        opposing_skill,
        build_modifier_terms(params.opposing_modifier, params.opposing_extra_dice),
    )
    compare_rolls(context, own_roll, opposing_roll)
    winner = creature if own_roll.outcome == "success" else target
    context.record_event(OPPOSED, creature, skill=params.skill, target=target, against=opposing_skill, winner=winner)
    record_lost_dice(context, own_roll, opposing_roll)
