"""The schemas of weapons, armor and typed totals (G1 to G3). Their figures are final: no material is applied."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from core.schemas import Key, Name, Schema, Text
from rules.exalted.traits import Ability, DamageKind

Figure = Annotated[int, Field(ge=0, le=100)]
SignedFigure = Annotated[int, Field(ge=-100, le=100)]


class Weapon(Schema):
    name: Name
    ability: Ability = "melee"
    specialty: Key | None = None
    """The key of one of the sheet's `specialties`, added to every attack and parry with it."""
    speed: SignedFigure = 0
    """Added to initiative in 1st edition. In 2nd edition it is ticks, and less than 1 counts as 5."""
    accuracy: SignedFigure = 0
    damage: SignedFigure = 0
    damage_type: DamageKind = "lethal"
    defense: SignedFigure = 0
    rate: Figure = 0
    """The most attacks in one 2nd edition flurry. 0 is no limit."""
    range: Annotated[int, Field(ge=0, le=100_000)] = 0
    minimum_damage: Figure = 1
    piercing: bool = False
    adds_strength: bool = True
    attunement: Figure = 0
    """The motes that attuning to it commits."""
    attack_total: Figure | None = None
    """Replaces Dexterity + Ability + accuracy."""
    parry_total: Figure | None = None
    """Replaces the parry pool, or in 2nd edition the Parry DV."""
    figures_missing: bool = False
    """It was imported by name only."""
    note: Text = ""

    @property
    def can_parry(self) -> bool:
        return self.parry_total is not None or self.ability not in {"archery", "thrown"}


class Armor(Schema):
    name: Name
    soak_bashing: Figure = 0
    soak_lethal: Figure = 0
    hardness: Figure = 0
    mobility_penalty: Figure = 0
    fatigue: Figure = 0
    shield_bonus: Figure = 0
    """Added to DVs in 2nd edition. In 1st edition it takes successes from attacks."""
    attunement: Figure = 0
    """The motes that attuning to it commits."""
    worn: bool = True
    figures_missing: bool = False
    """It was imported by name only."""
    note: Text = ""


def clear_filled_in_flags(items: Mapping[str, Weapon | Armor], before: Mapping[str, Weapon | Armor]) -> None:
    """Clear `figures_missing` on each item whose figures differ from those in `before`."""
    text_fields = {"name", "note", "worn", "figures_missing"}
    for key, item in items.items():
        if item.figures_missing and key in before:
            item.figures_missing = item.model_dump(exclude=text_fields) == before[key].model_dump(exclude=text_fields)


class Totals(Schema):
    """Finished figures, as in a stat block. Each one that is given replaces the value derived from the traits."""

    initiative: Figure | None = None
    """Base initiative, or in 2nd edition the Join Battle pool."""
    dodge: Figure | None = None
    """The dodge pool, or in 2nd edition the Dodge DV."""
    soak_bashing: Figure | None = None
    soak_lethal: Figure | None = None
    hardness: Figure | None = None
    dodge_mdv: Figure | None = None
    parry_mdv: Figure | None = None
