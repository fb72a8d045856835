"""Healing over time (H6). Time is counted in minutes of rest, so that an active hour is a whole number."""

from rules.common.clock import HOURS_PER_DAY, Activity
from rules.exalted.combat.wounds import clear_outdated_dying_state
from rules.exalted.health import HealthLevel
from rules.exalted.sheet import ExaltedSheet

_REST_MINUTES_PER_HOUR: dict[Activity, int] = {"resting": 60, "active": 30}
_WORST_PENALTY = -4
# Hours of rest for one level, as (Exalted, mortal).
_BASHING_HOURS = (3, 12)
_LETHAL_HOURS_BY_PENALTY = {
    0: (6, HOURS_PER_DAY),
    -1: (2 * HOURS_PER_DAY, 7 * HOURS_PER_DAY),
    -2: (4 * HOURS_PER_DAY, 14 * HOURS_PER_DAY),
    _WORST_PENALTY: (7 * HOURS_PER_DAY, 28 * HOURS_PER_DAY),
}


def get_hours_to_next_level(sheet: ExaltedSheet) -> int | None:
    """Return the hours of rest until the deepest wound heals. None if the character is unhurt or dying."""
    if not (wound := sheet.deepest_wound) or sheet.is_dying:
        return None
    remaining_minutes = _get_required_minutes(sheet, wound) - (sheet.healing_minutes or 0)
    return max(-(-remaining_minutes // 60), 1)


def heal_over_time(sheet: ExaltedSheet, hours: int, activity: Activity) -> int:
    """Heal what `hours` heal, store the time towards the next level, and return the number of levels healed."""
    if sheet.is_dying:
        return 0
    new_minutes = hours * _REST_MINUTES_PER_HOUR[activity]
    stored_minutes = sheet.healing_minutes or 0
    level_count = 0
    for wound in reversed(sheet.health_levels[: sheet.health.total_damage]):
        if activity == "active" and sheet.is_mortal and wound.damage != "bashing" and wound.penalty < -2:
            break
        stored_minutes, new_minutes = stored_minutes + new_minutes, 0
        if stored_minutes < (required_minutes := _get_required_minutes(sheet, wound)):
            break
        level_count += 1
        # Time that is left over goes to the next level, which may need rest.
        stored_minutes, new_minutes = 0, stored_minutes - required_minutes
    sheet.healing_minutes = stored_minutes or None
    return heal_levels(sheet, level_count)


def heal_levels(sheet: ExaltedSheet, level_count: int) -> int:
    """Clear up to `level_count` boxes, deepest first, and return how many were cleared."""
    filled_count = min(sheet.health.total_damage, len(sheet.health_levels))
    if level_count := min(level_count, filled_count):
        sheet.health.clamp_damage(filled_count - level_count)
        clear_outdated_dying_state(sheet)
    return level_count


def _get_required_minutes(sheet: ExaltedSheet, wound: HealthLevel) -> int:
    # An extra's -3 level has no row of its own.
    lethal_hours = _LETHAL_HOURS_BY_PENALTY.get(wound.penalty, _LETHAL_HOURS_BY_PENALTY[_WORST_PENALTY])
    return 60 * (_BASHING_HOURS if wound.damage == "bashing" else lethal_hours)[sheet.is_mortal]
