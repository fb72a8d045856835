"""Using Charms inside a roll, an attack or a defense (M4 to M8)."""

from dataclasses import dataclass, replace

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from rules.engine.event_types import EventType
from rules.engine.records import Term
from rules.exalted.boosts import CharmBoosts, RollBoosts
from rules.exalted.charms import CharmCost, activate_charm, check_not_running
from rules.exalted.modifiers import Charm, EffectKind, RollPurpose
from rules.exalted.pool_builder import is_attribute_or_ability
from rules.exalted.pools import DicePool, ExaltedCharacter, ExaltedContext, add_modifiers, check_pool_size
from rules.exalted.resources import pay_boosts, spend_willpower
from rules.exalted.sheet import ExaltedSheet
from rules.exalted.traits import Ability

COMBO_USED = EventType("exalted.combo_used", "{who} spends 1 Willpower on the Combo {combo}.")


@dataclass(frozen=True)
class CharmUse:
    key: str
    charm: Charm
    times: int

    @property
    def amount(self) -> int:
        return self.charm.amount * self.times

    @property
    def cost(self) -> CharmCost:
        cost = CharmCost.parse(self.charm.cost)
        return replace(cost, motes=cost.motes * self.times)


@dataclass(frozen=True)
class CharmPlan:
    """The validated Charms of one roll. Nothing is paid until `pay_costs`."""

    boosts: CharmBoosts
    uses: list[CharmUse]
    pays_for_combo: bool

    @property
    def motes(self) -> int:
        return self.boosts.motes + sum(use.cost.motes for use in self.uses)

    @property
    def willpower(self) -> int:
        boost_willpower = self.boosts.buy_success or bool(self.boosts.channel)
        return boost_willpower + self.pays_for_combo + sum(use.cost.willpower for use in self.uses)

    def get_terms(self, kind: EffectKind) -> list[Term]:
        return [Term(use.charm.name, use.amount) for use in self.uses if use.charm.effect == kind]

    def apply_to_pool(self, pool: DicePool) -> DicePool:
        return add_modifiers(pool, self.get_terms)


def plan_charms(
    context: ExaltedContext,
    character: ExaltedCharacter,
    boosts: CharmBoosts,
    purpose: RollPurpose,
    ability: Ability | None,
    *,
    dice_cap: int | None,
) -> CharmPlan:
    """Validate the Charms in `boosts`. `dice_cap` is the roll's Attribute + Ability, or None if that is unknown."""
    sheet = character.sheet
    uses = {use.key: use for use in (_parse_reference(character, reference) for reference in boosts.charms)}
    for use in uses.values():
        if use.charm.effect and not use.charm.is_applicable(purpose, ability or use.charm.ability):
            raise InvalidInputError.for_field("charms", f"{use.charm.name} does not apply to this {purpose}.")
        check_not_running(character, use.key)
    if boosts.combo:
        uses = _get_combo_uses(character, boosts.combo, purpose, ability) | uses
    is_combo_paid = boosts.combo == sheet.turn_state.combo or context.options.combat_rules == "2.5e"
    plan = CharmPlan(boosts, list(uses.values()), pays_for_combo=bool(boosts.combo) and not is_combo_paid)
    if plan.uses and dice_cap is not None and sheet.exalt_type == "solar" and not boosts.overrule:
        dice = _count_charm_dice(sheet, plan, purpose, ability, uses_ticks=context.options.uses_ticks)
        if dice > dice_cap:
            detail = (
                f"Charms can add at most {dice_cap} dice to this {purpose} (Attribute + Ability), and these add {dice}."
                " The Storyteller can allow more."
            )
            raise InvalidInputError.for_field("charms", detail)
    return plan


def plan_plain_roll(
    context: ExaltedContext, character: ExaltedCharacter, pool: DicePool, spec: RollBoosts, choices: CharmBoosts
) -> tuple[DicePool, CharmPlan]:
    """Add the Charms in `choices` to a plain roll's `pool`. `spec` has the other boosts, which `pool` includes."""
    check_can_overrule(context, choices)
    boosts = choices.model_copy(update={field: getattr(spec, field) for field in RollBoosts.model_fields})
    dice_cap = sum(term.amount for term in pool.traits if is_attribute_or_ability(term)) if pool.ability else None
    plan = plan_charms(context, character, boosts, pool.purpose, pool.ability, dice_cap=dice_cap)
    pool = plan.apply_to_pool(pool)
    check_pool_size(pool)
    return pool, plan


def get_chosen_charms(sheet: ExaltedSheet, boosts: CharmBoosts) -> list[Charm]:
    """Return the Charms that `boosts` names, directly or through its Combo, without validating them."""
    keys = [reference.partition(".")[0] for reference in boosts.charms]
    if combo := sheet.combos.get(boosts.combo or ""):
        keys += [key for key, is_included in combo.charms.items() if is_included]
    return [sheet.charms[key] for key in keys if key in sheet.charms]


def check_can_overrule(context: ExaltedContext, boosts: CharmBoosts) -> None:
    if boosts.overrule and not context.actor.is_game_master:
        raise ForbiddenError("Only the Storyteller can overrule a limit.")


def pay_costs(context: ExaltedContext, character: ExaltedCharacter, plan: CharmPlan) -> None:
    """Pay for the boosts, the Combo and each Charm of `plan`."""
    pay_boosts(context, character, plan.boosts)
    if plan.pays_for_combo and (combo := plan.boosts.combo):
        spend_willpower(character, "for a Combo", hint="Use its Charms one at a time.")
        context.record_event(COMBO_USED, character, combo=character.sheet.combos[combo].name)
        if any(slot.character == character.number for slot in context.state.order):
            character.sheet.turn_state.combo = combo
    for use in plan.uses:
        activate_charm(context, character, use.key, use.cost, plan.boosts.mote_pool, times=use.times)


def check_affordable(context: ExaltedContext, character: ExaltedCharacter, plan: CharmPlan) -> None:
    """Raise the error that `pay_costs` would raise, and change nothing."""
    event_count = len(context.events)
    try:
        pay_costs(context, replace(character, sheet=character.sheet.model_copy(deep=True)), plan)
    finally:
        del context.events[event_count:]


def _parse_reference(character: ExaltedCharacter, reference: str) -> CharmUse:
    key, _, times = reference.partition(".")
    if not (charm := character.sheet.charms.get(key)):
        raise InvalidInputError.for_field("charms", f"{character.name} has no Charm “{key}”.")
    use = CharmUse(key, charm, int(times or 1))
    if use.times > 1 and not charm.scalable:
        raise InvalidInputError.for_field("charms", f"{charm.name} can be paid only once, not {use.times} times.")
    return use


def _get_combo_uses(
    character: ExaltedCharacter, combo_key: str, purpose: RollPurpose, ability: Ability | None
) -> dict[str, CharmUse]:
    sheet = character.sheet
    if not (combo := sheet.combos.get(combo_key)):
        raise InvalidInputError.for_field("combo", f"{character.name} has no Combo “{combo_key}”.")
    uses = {
        key: CharmUse(key, charm, 1)
        for key, charm in sheet.charms.items()
        if combo.charms.get(key)
        and key not in sheet.effects
        and (not charm.effect or charm.is_applicable(purpose, ability or charm.ability))
    }
    if not uses:
        raise ConflictError(f"No Charm of {combo.name} applies to this {purpose}.")
    return uses


def _count_charm_dice(
    sheet: ExaltedSheet, plan: CharmPlan, purpose: RollPurpose, ability: Ability | None, *, uses_ticks: bool
) -> int:
    """Return the dice that count towards the cap (M5). A success, and a point of DV, count as 2."""
    weights: dict[EffectKind | None, int] = {"dice": 1, "successes": 2, "defense": 2 if uses_ticks else 1}
    running = [
        (effect.effect, effect.amount)
        for effect in sheet.effects.values()
        if effect.is_charm and effect.is_applicable(purpose, ability)
    ]
    added = [(use.charm.effect, use.amount) for use in plan.uses]
    if not any(kind in weights for kind, _ in added):
        return 0
    return sum(weights.get(kind, 0) * max(amount, 0) for kind, amount in running + added)
