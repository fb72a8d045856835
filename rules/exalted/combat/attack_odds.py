"""The exact odds of an attack and of a defense. A player gets none that would disclose an NPC's figures."""

from core.schemas import Schema
from rules.engine.questions import question
from rules.engine.records import Term
from rules.exalted.charm_use import CharmPlan, check_affordable
from rules.exalted.combat.action_budget import EXTRA_ACTION_ALLOWED
from rules.exalted.combat.attack_plan import plan_attack
from rules.exalted.combat.attacks import DefenseParams, build_waiting_exchange
from rules.exalted.combat.declaration import AttackParams, declare_attack
from rules.exalted.combat.defense_plan import DefenseChoices, plan_defense
from rules.exalted.combat.resolution import Exchange
from rules.exalted.fight_state import Defense
from rules.exalted.odds import compute_success_distribution
from rules.exalted.pools import DEFAULT_TARGET, DIE_SIDES, DicePool, ExaltedCharacter, ExaltedContext

LEVELS_PER_DAMAGE_DIE = (DIE_SIDES - DEFAULT_TARGET + 1) / DIE_SIDES


class ExchangeOdds(Schema):
    terms: list[Term]
    """The terms of the asking character's pool."""
    dice: int
    expected_successes: float
    """Of that pool, plus any DV."""
    motes: int
    """What it would cost."""
    willpower: int
    needs_extra_action: bool
    """A character has no action left, and the Storyteller would be allowing one."""
    defense: Defense | None = None
    """The defense that the odds assume. It and the next two are null for a player if the opponent is an NPC."""
    hit: float | None = None
    expected_levels: float | None = None
    """Health levels, with a miss counted as 0. Null for a social attack."""


class DefenseOdds(ExchangeOdds):
    fixed_terms: list[Term]
    """The terms of the DV, or of a 1st edition shield."""
    fixed_value: int
    is_perfect: bool


@question("attack-odds", scope="character", input=AttackParams, output=ExchangeOdds)
def get_attack_odds(context: ExaltedContext, attacker: ExaltedCharacter, params: AttackParams) -> ExchangeOdds:
    """The pool that `attack` would roll, its chance to hit the target's standing or best defense, and its damage."""
    target = context.get_character(params.target, "target")
    declared, incoming = declare_attack(context, attacker, target, params)
    attack = plan_attack(context, attacker, declared)
    check_affordable(context, attacker, attack.charms)
    opposed_fields = {}
    if _can_read_sheet(context, target):
        choices = DefenseChoices(defense=params.defense, defense_weapon=params.defense_weapon)
        defense = plan_defense(context, target, incoming, choices)
        opposed_fields = _compute_opposed_fields(context, Exchange(attacker, target, attack, defense))
    return ExchangeOdds.model_validate(_compute_pool_fields(context, attack.pool, attack.charms) | opposed_fields)


@question("defense-odds", scope="character", input=DefenseParams, output=DefenseOdds)
def get_defense_odds(context: ExaltedContext, defender: ExaltedCharacter, params: DefenseParams) -> DefenseOdds:
    """The defense that `defend` would make, and the waiting attack's chance to hit it."""
    exchange = build_waiting_exchange(context, defender, params)
    defense = exchange.defense
    check_affordable(context, defender, defense.charms)
    fields = _compute_pool_fields(context, defense.pool, defense.charms, defense.value) | {
        "defense": defense.defense,
        "fixed_terms": [term for term in defense.terms if term.amount],
        "fixed_value": defense.value,
        "is_perfect": defense.is_perfect,
    }
    if _can_read_sheet(context, exchange.attacker):
        fields |= _compute_opposed_fields(context, exchange)
    return DefenseOdds.model_validate(fields)


def _can_read_sheet(context: ExaltedContext, character: ExaltedCharacter) -> bool:
    return context.actor.is_game_master or not character.npc


def _get_distribution(pool: DicePool | None) -> list[float]:
    return [float(chance) for chance in compute_success_distribution(pool)] if pool else [1.0]


def _compute_pool_fields(
    context: ExaltedContext, pool: DicePool | None, charms: CharmPlan, fixed_value: int = 0
) -> dict[str, object]:
    expected_successes = sum(successes * chance for successes, chance in enumerate(_get_distribution(pool)))
    return {
        "terms": [term for term in pool.terms if term.amount] if pool else [],
        "dice": pool.dice if pool else 0,
        "expected_successes": expected_successes + fixed_value,
        "motes": charms.motes,
        "willpower": charms.willpower,
        "needs_extra_action": any(event.key == EXTRA_ACTION_ALLOWED.key for event in context.events),
    }


def _compute_opposed_fields(context: ExaltedContext, exchange: Exchange) -> dict[str, object]:
    attack_chances = [] if exchange.defense.is_perfect else _get_distribution(exchange.attack.pool)
    # Indexed by the successes left after the defense. Index 0 is a tie, which misses.
    margin_chances = [0.0] * (len(attack_chances) + 1)
    for cancelled, defense_chance in enumerate(_get_distribution(exchange.defense.pool), exchange.fixed_defense):
        for margin, attack_chance in enumerate(attack_chances[cancelled + 1 :], 1):
            margin_chances[margin] += attack_chance * defense_chance
    expected_levels = None
    if damage := exchange.plan_damage(context.options):
        expected_levels = sum(
            chance * (dice.automatic_levels + dice.rolled * LEVELS_PER_DAMAGE_DIE)
            for chance, dice in zip(margin_chances, map(damage.compute_dice, range(len(margin_chances))), strict=True)
        )
    return {"defense": exchange.defense.defense, "hit": min(sum(margin_chances), 1), "expected_levels": expected_levels}
