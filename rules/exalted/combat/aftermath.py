"""What a hit leaves to decide: knockdown and stun rolls (A13), and resisting a social attack (T11)."""

from dataclasses import replace

from core.exceptions import ConflictError
from rules.engine.actions import ActionInput, action
from rules.engine.event_types import EventType
from rules.engine.records import Term
from rules.exalted.boosts import RollBoosts
from rules.exalted.effects import start_condition
from rules.exalted.fight_state import HitCheck, Influence
from rules.exalted.limit import EntryNumber, gain_limit, pop_pending_item
from rules.exalted.modifiers import LastingEffect
from rules.exalted.pools import ExaltedCharacter, ExaltedContext, build_boosted_pool, get_penalty_terms, roll_pool
from rules.exalted.resources import pay_boosts, spend_willpower
from rules.exalted.sheet import MAX_PENDING_ITEMS

HIT_CHECK_OFFERED = EventType("exalted.hit_check", "{who} risks {check}.")
HIT_CHECK_PASSED = EventType("exalted.hit_check_passed", "{who} avoids the {check}.")
INFLUENCE_RESISTED = EventType(
    "exalted.influence_resisted", "{who} resists the influence by force of will.", public=True
)
INFLUENCE_ACCEPTED = EventType("exalted.influence_accepted", "{who} is persuaded.", public=True)

KNOCKDOWN_DIFFICULTY = 2

_CONDITIONS: dict[HitCheck, LastingEffect] = {
    "knockdown": LastingEffect(name="Knocked down"),
    "stun": LastingEffect(name="Stunned", effect="dice", amount=-2, applies_to="any"),
}


def offer_hit_checks(context: ExaltedContext, target: ExaltedCharacter, raw_damage: int, levels: int) -> None:
    sheet = target.sheet
    if sheet.is_incapacitated:
        sheet.hit_checks = {}
        return
    stamina = sheet.attributes["stamina"]
    difficulties: dict[HitCheck, int] = {}
    if raw_damage > stamina + sheet.abilities["resistance"]:
        difficulties["knockdown"] = KNOCKDOWN_DIFFICULTY
    if levels > stamina:
        difficulties["stun"] = levels - stamina
    for check in difficulties:
        context.record_event(HIT_CHECK_OFFERED, target, check=check)
    sheet.hit_checks |= difficulties


class ResistHitInput(RollBoosts, ActionInput):
    check: HitCheck
    waive: bool = False
    """Dismiss it without a roll."""


@action("resist-hit", "Resist knockdown or stun", scope="character", input=ResistHitInput, role="player")
def resist_hit(context: ExaltedContext, character: ExaltedCharacter, params: ResistHitInput) -> None:
    """Roll Stamina + Resistance after a heavy hit. A failure adds the condition."""
    sheet = character.sheet
    if (difficulty := sheet.hit_checks.pop(params.check, None)) is None:
        raise ConflictError(f"{character.name} has no {params.check} roll waiting.", code="nothing_waiting")
    if not params.waive:
        terms = [
            Term("Stamina", sheet.attributes["stamina"]),
            Term("Resistance", sheet.abilities["resistance"]),
            *get_penalty_terms(sheet, context.options, wounds=True),
        ]
        pool = build_boosted_pool(sheet, f"Resist {params.check}", terms, params, "roll", "resistance", rule="A13")
        pay_boosts(context, character, params)
        if roll_pool(context, "roll", replace(pool, difficulty=difficulty), character).outcome != "success":
            start_condition(context, character, _CONDITIONS[params.check].model_copy(deep=True))
            return
    context.record_event(HIT_CHECK_PASSED, character, check=params.check)


def offer_influence(context: ExaltedContext, target: ExaltedCharacter, *, unnatural: bool) -> None:
    if len(target.sheet.influences) >= MAX_PENDING_ITEMS:
        pop_pending_item(target, target.sheet.influences, None, "social attack")
    target.sheet.influences[str(context.entry_number)] = Influence(unnatural=unnatural)


class AnswerInfluenceInput(ActionInput):
    resist: bool = True
    """False accepts the influence."""
    influence: EntryNumber | None = None
    """The number of the social attack's log entry. By default the oldest."""


@action("answer-influence", "Resist or accept influence", scope="character", input=AnswerInfluenceInput, role="player")
def answer_influence(context: ExaltedContext, character: ExaltedCharacter, params: AnswerInfluenceInput) -> None:
    """Spend 1 Willpower to resist a social attack that hit. Unnatural influence also adds 1 Limit, once a scene."""
    sheet = character.sheet
    entry_number, influence = pop_pending_item(character, sheet.influences, params.influence, "social attack")
    context.inherit_audience(entry_number)
    if not params.resist:
        context.record_event(INFLUENCE_ACCEPTED, character)
        return
    spend_willpower(character, "to resist", hint="The only way on is to accept.")
    context.record_event(INFLUENCE_RESISTED, character)
    if influence.unnatural and sheet.uses_limit and not sheet.resisted_unnatural_influence:
        sheet.resisted_unnatural_influence = True
        gain_limit(context, character)
