"""Damage rolls, Injury, Wounded Tiers and loss of Focus: B6 to B10, B17, A1 to A3, E1, E2 and F1."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from rules.engine.event_types import EventType, format_message
from rules.engine.records import Term
from rules.rising_legends.ailments import AILMENT_DAMAGE_TYPES, TRAUMA
from rules.rising_legends.durations import expire_abilities
from rules.rising_legends.sheet import UNCONSCIOUS, LegendsSheet
from rules.rising_legends.skills import record_lost_dice, roll_skill
from rules.rising_legends.types import D12, PHYSICAL_DAMAGE, PoolName
from rules.rising_legends.validators import Creature, LegendsContext

MIN_INJURY_FACE = 3


def _format_part_amounts(amounts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(format_message("{} on the {:words}", amount, part) for part, amount in amounts)


def _format_wound(who: str, part: str, serious: int, accumulated: int) -> str:
    gain = format_message("{} gains Wounded {} on the {:words}", who, serious + accumulated, part)
    if serious and accumulated:
        return f"{gain}: {serious} from Serious Injury and {accumulated} from Accumulated Damage."
    return f"{gain} from {'Serious Injury' if serious else 'Accumulated Damage'}."


# Public events reveal no more than the dice, which everyone sees.
UNHARMED = EventType("legends.unharmed", "{who} takes no Injury.", public=True)
INJURED = EventType("legends.injured", "{who} takes {injury} Injury.", public=True)
PART_INJURED = EventType("legends.part_injured", "{who} takes {injury} Injury to the {part:words}.", public=True)
DOWN = EventType("legends.down", "{who} goes down.", public=True, recap_heading="The fallen", is_major=True)
FOCUS_KEPT = EventType("legends.focus_kept", "{who} keeps Focus.", public=True)
FOCUS_LOST = EventType("legends.focus_lost", "{who} loses Focus.", public=True)

DRAINED = EventType("legends.drained", "{pool:title} drops to {left}.")
FATIGUED = EventType("legends.fatigued", "With nothing left, {who} gains Fatigued {tiers}.")
KNOCKED_OUT = EventType("legends.knocked_out", "That means Unconscious, Fatigued 1 and Unaware 3.")
WOUNDED = EventType("legends.wounded", _format_wound, recap_heading="Wounds")
AREA_WOUNDED = EventType(
    "legends.scattered",
    lambda who, tiers: f"Serious Injury gives {who} Wounded {_format_part_amounts(tiers)}.",
    recap_heading="Wounds",
)
FLOWING_EARTH_SPREAD = EventType(
    "legends.flowed", lambda who, shares: f"The Flowing Earth spreads over {who}: {_format_part_amounts(shares)}."
)
TRAUMA_ADDED = EventType("legends.trauma", "That brings Trauma {tiers}.")
AILMENT_ADDED = EventType("legends.ailing", "{who} gains {ailment:title} {tiers}.")


@dataclass(frozen=True)
class DamageSpec:
    """One effect's damage to one creature."""

    dice: int
    damage_type: str
    source: Creature | None = None
    pool: PoolName = "grit"
    targeted: bool = True
    aimed_at: str | None = None
    exposed: Collection[str] = ()
    """The keys of the parts that can be rolled. Empty means all parts."""
    physical: bool | None = None
    reduction: int | None = None
    penalties: Collection[Term] = ()
    """Terms that remove some of `dice`."""

    @property
    def is_physical(self) -> bool:
        return self.damage_type in PHYSICAL_DAMAGE if self.physical is None else self.physical

    def get_reduction(self, physical_reduction: int, type_reduction: int | None = None) -> int:
        """Return the Reduction that applies. `type_reduction` is the target's own against `damage_type`, if any."""
        if self.reduction is not None:
            return self.reduction
        if type_reduction is not None and not self.physical:
            return type_reduction
        return physical_reduction if self.is_physical else 0


def roll_damage(
    context: LegendsContext,
    terms: list[Term],
    *,
    reduction: int,
    by: Creature | None,
    against: Creature,
    name: str = "damage",
    label: str = "Damage",
    rule: str = "B6",
) -> int:
    """Roll damage and return the Injury: the number of dice that show at least 3 + `reduction`."""
    count = sum(term.amount for term in terms)
    roll = context.roll_dice(name, count=count, sides=D12, by=by, label=label, terms=terms, against=against, rule=rule)
    roll.difficulty = MIN_INJURY_FACE + reduction
    roll.worth = [int(face >= roll.difficulty) for face in roll.faces]
    roll.result = sum(roll.worth)
    return roll.result


def apply_damage(context: LegendsContext, target: Creature, damage_spec: DamageSpec) -> int:
    """Roll and apply `damage_spec`, and return the Injury to a Pool. The caller makes the Focus roll."""
    sheet = target.sheet
    damage_type = damage_spec.damage_type
    is_ailment = (
        damage_type in AILMENT_DAMAGE_TYPES and damage_spec.pool == "grit" and context.options.has_rule("ailments")
    )
    type_reduction = sheet.reductions.get(damage_type)
    if is_ailment:
        type_reduction = (type_reduction or 0) + sheet.ailments.get(damage_type, 0)
    injury = roll_damage(
        context,
        [Term("Damage", damage_spec.dice), *damage_spec.penalties],
        reduction=damage_spec.get_reduction(sheet.physical_reduction, type_reduction),
        by=damage_spec.source,
        against=target,
        rule="B17" if is_ailment else "B6",
    )
    if not injury:
        context.record_event(UNHARMED, target)
    elif is_ailment:
        context.record_event(INJURED, target, injury=injury)
        sheet.add_tiers(damage_type, injury)
        context.record_event(AILMENT_ADDED, target, ailment=damage_type, tiers=injury)
        return 0
    elif damage_spec.pool == "grit":
        _injure_body(context, target, damage_spec, injury)
    else:
        context.record_event(INJURED, target, injury=injury)
        drain_pool(context, target, damage_spec.pool, injury)
    return injury


def drain_pool(context: LegendsContext, creature: Creature, name: PoolName, amount: int) -> None:
    """Subtract `amount` from Pool `name`. Grit overflows into Energy; Energy and Resolve into Fatigued (B7)."""
    pool = creature.sheet.get_pool(name)
    lost = min(amount, pool.current)
    pool.current -= lost
    if lost:
        context.record_event(DRAINED, creature, pool=name, left=pool.current)
    if (overflow := amount - lost) and name == "grit":
        drain_pool(context, creature, "energy", overflow)
    elif overflow:
        creature.sheet.add_tiers("fatigued", overflow)
        context.record_event(FATIGUED, creature, tiers=overflow)


def roll_focus_check(context: LegendsContext, creature: Creature, injury: int) -> None:
    if injury and creature.sheet.focused and context.options.has_rule("keeping_focus"):
        roll = roll_skill(context, creature, "focus", "poise", label="Keeping Focus", dl=2 * injury, rule="F1")
        creature.sheet.focused = roll.outcome == "success"
        record_lost_dice(context, roll)
        context.record_event(FOCUS_KEPT if creature.sheet.focused else FOCUS_LOST, creature)
        if not creature.sheet.focused:
            expire_abilities(context, creature, "focus")


def _injure_body(context: LegendsContext, target: Creature, damage_spec: DamageSpec, injury: int) -> None:
    sheet = target.sheet
    serious = max(injury - max(sheet.severe_threshold, 0), 0)
    accumulates = context.options.has_rule("accumulated_damage")
    uses_area_rule = not damage_spec.targeted and context.options.has_rule("area_effect_damage")
    part = None
    if not uses_area_rule and (serious or (accumulates and damage_spec.targeted)):
        part = damage_spec.aimed_at or _roll_parts(context, target, damage_spec, 1)[0]

    if hit_part := part or damage_spec.aimed_at:
        context.record_event(PART_INJURED, target, injury=injury, part=hit_part)
    else:
        context.record_event(INJURED, target, injury=injury)
    unassigned_injury = sheet.unassigned_injury
    grit_lost = min(injury, sheet.grit.current)
    drain_pool(context, target, "grit", injury)

    shares: Mapping[str, int] = {}
    if part:
        shares = {part: injury} if accumulates and damage_spec.targeted else {}
        _wound_part(context, target, part, serious, shares.get(part, 0))
    elif serious:
        shares = _apply_area_wounds(context, target, damage_spec, injury, serious)
    if accumulates and not shares:
        sheet.general_injury = unassigned_injury + grit_lost
    _knock_out_at_zero_grit(context, target)


def _wound_part(context: LegendsContext, target: Creature, key: str, serious: int, recorded_injury: int) -> None:
    part = target.sheet.parts[key]
    part.injury += recorded_injury
    accumulated = max(part.injury - target.sheet.grit.maximum // 3 - part.accumulated, 0) if recorded_injury else 0
    part.accumulated += accumulated
    part.wounded += serious + accumulated
    if serious or accumulated:
        context.record_event(WOUNDED, target, part=key, serious=serious, accumulated=accumulated)
    _add_trauma(context, target, (serious + accumulated) * context.options.trauma_per_wounded)


def _apply_area_wounds(
    context: LegendsContext, target: Creature, damage_spec: DamageSpec, injury: int, serious: int
) -> dict[str, int]:
    """Apply E1, then E2. Return the Injury recorded on each part."""
    tiers = {key: 2 * hits for key, hits in Counter(_roll_parts(context, target, damage_spec, serious)).items()}
    for key, gained in tiers.items():
        target.sheet.parts[key].wounded += gained
    context.record_event(AREA_WOUNDED, target, tiers=[list(pair) for pair in tiers.items()])
    _add_trauma(context, target, sum(tiers.values()) * context.options.trauma_per_wounded // 2)
    if damage_spec.damage_type != "flowing_earth":
        return {}
    base_share, remainder = divmod(injury, len(tiers))
    shares = {key: base_share + (index < remainder) for index, key in enumerate(tiers)}
    for key, share in shares.items():
        target.sheet.parts[key].injury += share
    context.record_event(FLOWING_EARTH_SPREAD, target, shares=[list(pair) for pair in shares.items()])
    return shares


def get_parts_by_face(sheet: LegendsSheet, exposed: Collection[str]) -> dict[int, str]:
    return {face: key for key, part in sheet.parts.items() if not exposed or key in exposed for face in part.faces}


def _roll_parts(context: LegendsContext, target: Creature, damage_spec: DamageSpec, count: int) -> list[str]:
    """Roll `count` part keys, rerolling each die that selects a part outside `damage_spec.exposed`."""
    if len(damage_spec.exposed) == 1:
        return [*damage_spec.exposed] * count
    part_by_face = get_parts_by_face(target.sheet, damage_spec.exposed)
    parts: list[str] = []
    while remaining_count := count - len(parts):
        roll = context.roll_dice(
            "part",
            count=remaining_count,
            sides=D12,
            by=damage_spec.source,
            against=target,
            label="Body part",
            rule="B9",
        )
        roll.worth = [int(face in part_by_face) for face in roll.faces]
        roll.removed = [index for index, face in enumerate(roll.faces) if face not in part_by_face]
        parts += [part_by_face[face] for face in roll.faces if face in part_by_face]
    return parts


def _add_trauma(context: LegendsContext, target: Creature, tiers: int) -> None:
    if tiers:
        target.sheet.add_tiers(TRAUMA, tiers)
        context.record_event(TRAUMA_ADDED, target, tiers=tiers)


def _knock_out_at_zero_grit(context: LegendsContext, target: Creature) -> None:
    if not target.sheet.grit.current and not target.sheet.is_unconscious:
        for ailment, tiers in (UNCONSCIOUS, 1), ("fatigued", 1), ("unaware", 3):
            target.sheet.add_tiers(ailment, tiers)
        context.record_event(DOWN, target)
        context.record_event(KNOCKED_OUT, target)
