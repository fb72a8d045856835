"""The health track (D6, H1, H4)."""

from typing import Annotated, NamedTuple

from pydantic import Field

from core.schemas import Schema
from rules.exalted.traits import DAMAGE_KINDS, DamageKind

INCAPACITATED = "Incapacitated"

BoxCount = Annotated[int, Field(ge=0, le=250)]
ExtraLevelCount = Annotated[int, Field(ge=0, le=60)]


class Health(Schema):
    bashing: BoxCount = 0
    lethal: BoxCount = 0
    aggravated: BoxCount = 0
    dying: BoxCount = 0
    """Dying levels filled."""

    @property
    def total_damage(self) -> int:
        return self.bashing + self.lethal + self.aggravated

    def add_damage(self, kind: DamageKind, levels: int, box_count: int) -> int:
        """Add `levels` to a track of `box_count` boxes. Return the levels that neither fit nor upgrade a box."""
        self.clamp_damage(box_count)
        before = getattr(self, kind)
        setattr(self, kind, before + levels)
        self.clamp_damage(box_count)
        overflow: int = before + levels - getattr(self, kind)
        upgraded = min(overflow, self.bashing)
        self.bashing -= upgraded
        self.lethal += upgraded
        return overflow - upgraded

    def clamp_damage(self, box_count: int) -> None:
        """Reduce the total damage to `box_count`, removing the least severe kind first."""
        for kind in DAMAGE_KINDS:
            setattr(self, kind, max(getattr(self, kind) - max(self.total_damage - box_count, 0), 0))


class ExtraLevels(Schema):
    """Health levels beyond the usual seven, by their penalty."""

    minus_0: ExtraLevelCount = 0
    minus_1: ExtraLevelCount = 0
    minus_2: ExtraLevelCount = 0
    minus_4: ExtraLevelCount = 0


class HealthLevel(NamedTuple):
    label: str
    penalty: int
    damage: DamageKind | None


def build_health_levels(health: Health, extra_levels: ExtraLevels, *, is_extra: bool) -> list[HealthLevel]:
    """Return every health level, smallest penalty first. The most severe damage fills the first levels."""
    counts = {
        0: 1 + extra_levels.minus_0,
        1: 2 + extra_levels.minus_1,
        2: 2 + extra_levels.minus_2,
        4: 1 + extra_levels.minus_4,
    }
    if is_extra:
        counts = {1: 1, 3: 1}
    track = [(f"−{dice}", -dice) for dice, count in counts.items() for _ in range(count)] + [(INCAPACITATED, -4)]
    damage_kinds = (kind for kind in reversed(DAMAGE_KINDS) for _ in range(getattr(health, kind)))
    return [HealthLevel(label, penalty, next(damage_kinds, None)) for label, penalty in track]
