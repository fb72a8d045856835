"""Anathema's equipment. An `.ecg` only names its items, and their figures are in separate JSON `.item` files."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from core.schemas import Json, make_key, validate_input
from games.exalted.importers.builder import CharacterBuilder
from games.exalted.importers.equipment import infer_weapon_ability, is_flame_weapon
from rules.exalted.equipment import Figure, SignedFigure
from rules.exalted.traits import Ability

MAX_STATISTICS_PER_ITEM = 50

_ATTUNED_STATISTICS = {"Artifact.FullyAttuned", "Artifact.PartiallyAttuned"}
_ABILITY_SUFFIXES: Mapping[str, Ability] = {"Melee": "melee", "MartialArts": "martial_arts"}
_ARMOR_NAME_PATTERN = re.compile(r"\barmou?r\b", re.IGNORECASE)
_NON_COMBAT_NAME_PATTERN = re.compile(r"Artifact\b|Trait Modifying")
_COLLECTIONS_BY_TYPE = {"Melee Weapon": "weapons", "Ranged Weapon": "weapons", "Armour": "armor"}

_Penalty = Annotated[SignedFigure, AfterValidator(abs)]


class _Statistics(BaseModel):
    """One use of an item: as a weapon, as armor, or as an artifact."""

    model_config = ConfigDict(alias_generator=to_camel)

    name: str
    type: str
    speed: SignedFigure = 0
    accuracy: SignedFigure = 0
    damage: SignedFigure = 0
    damage_type_string: Literal["Bashing", "Lethal", "Aggravated"] = "Lethal"
    defence: SignedFigure | None = None
    range: Annotated[int, Field(ge=0, le=100_000)] | None = None
    rate: Figure | None = None
    minimum_damage: Figure = 1
    inflicts_no_damage: bool = False
    tags: list[str] = []
    soak_by_health_type: dict[str, Figure] = {}
    hardness_by_health_type: dict[str, Figure] = {}
    mobility_penalty: _Penalty = 0
    fatigue: _Penalty = 0
    attune_cost: Figure = 0

    def get_figures(self) -> Json:
        if self.type == "Armour":
            return {
                "soak_bashing": self.soak_by_health_type.get("Bashing", 0),
                "soak_lethal": self.soak_by_health_type.get("Lethal", 0),
                "hardness": self.hardness_by_health_type.get("Lethal", 0),
                **self.model_dump(include={"mobility_penalty", "fatigue"}),
            }
        return {
            **self.model_dump(include={"speed", "accuracy", "damage", "minimum_damage"}),
            "ability": self._get_ability(),
            "damage_type": self.damage_type_string.lower(),
            "defense": self.defence or 0,
            "range": self.range or 0,
            "rate": self.rate or 0,
            "piercing": "Piercing" in self.tags,
            "adds_strength": not (self.inflicts_no_damage or {"FlameType", "FlatDamage"} & set(self.tags)),
        }

    def _get_ability(self) -> Ability:
        if self.type == "Ranged Weapon":
            return "thrown" if "Thrown" in self.tags else "archery"
        return "martial_arts" if "Natural" in self.tags else "melee"


class ItemFile(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    name: str
    material: str | None = None
    stats_by_rule_set: dict[str, Annotated[list[_Statistics], Field(max_length=MAX_STATISTICS_PER_ITEM)]]


def read_item_file(document: Json) -> tuple[str, ItemFile] | None:
    """Return the item's name and content, or None if `document` is not an `.item` file."""
    if "statsByRuleSet" not in document:
        return None
    item_file = validate_input(ItemFile, document)
    return item_file.name.strip(), item_file


@dataclass(frozen=True)
class EquippedItem:
    """An item as an `.ecg` lists it."""

    name: str
    material: str
    note: str
    printed_statistics: Mapping[str, Mapping[str, str]]
    """By the name of each use that the player selected, the `name` and `type` (Ability) of its specialty, if any."""


@dataclass(frozen=True)
class _Row:
    collection: str
    label: str
    """The name in `printed_statistics`, such as `Close` or `Stick.MartialArts`."""
    figures: Json


def add_equipped_item(builder: CharacterBuilder, item: EquippedItem, item_file: ItemFile | None, rule_set: str) -> None:
    """Add a weapon or armor for each selected use of `item`. An item with no such use becomes gear."""
    statistics = item_file.stats_by_rule_set.get(rule_set, []) if item_file else []
    material = item.material or (item_file and item_file.material) or ""
    attunement = max((use.attune_cost for use in statistics), default=0)
    is_attuned = bool(_ATTUNED_STATISTICS & item.printed_statistics.keys())
    rows = _select_rows(item, statistics) if statistics else list(_iter_blank_rows(item, builder.sheet["edition"]))
    if any(use.type not in {*_COLLECTIONS_BY_TYPE, "Artifact"} for use in statistics):
        builder.warnings.append(f"The other modifiers of {item.name[:100]}. Add them to the sheet as an effect.")
    if not rows:
        note_lines = [material, f"Attunement {attunement}" if attunement else "", item.note]
        key = builder.add_item("gear", item.name, note="\n".join(filter(None, note_lines)))
        builder.attune_item("gear", key, attunement * is_attuned)
    for index, row in enumerate(rows):
        has_siblings = sum(other.collection == row.collection for other in rows) > 1
        name = f"{item.name} ({_format_label(row.label)})" if has_siblings else item.name
        figures = row.figures
        if row.collection == "weapons":
            figures = figures | _get_ability_fields(builder, row, item.printed_statistics.get(row.label, {}))
        # An artifact is attuned once, however many uses it has.
        figures = figures | ({} if index else {"attunement": attunement})
        key = builder.add_equipment(row.collection, name, figures, material=material, note="" if index else item.note)
        builder.attune_item(row.collection, key, figures.get("attunement", 0) * is_attuned)


def _select_rows(item: EquippedItem, statistics: list[_Statistics]) -> list[_Row]:
    """Return the rows of the selected uses, or of all uses if none of them is selected."""
    uses = {use.name: use for use in statistics if use.type in _COLLECTIONS_BY_TYPE}
    selected = {
        label: use for label in item.printed_statistics if (use := uses.get(label) or uses.get(_split_label(label)[0]))
    }
    return [_Row(_COLLECTIONS_BY_TYPE[use.type], label, use.get_figures()) for label, use in (selected or uses).items()]


def _iter_blank_rows(item: EquippedItem, edition: int) -> Iterator[_Row]:
    for label in item.printed_statistics:
        if _ARMOR_NAME_PATTERN.search(label):
            yield _Row("armor", label, {"figures_missing": True})
        elif not _NON_COMBAT_NAME_PATTERN.match(label):
            ability = infer_weapon_ability(item.name, edition, is_ranged=label in {"Ranged", "Thrown"})
            figures = {"figures_missing": True, "ability": ability, "adds_strength": not is_flame_weapon(item.name)}
            yield _Row("weapons", label, figures)


def _get_ability_fields(builder: CharacterBuilder, row: _Row, specialty: Mapping[str, str]) -> Json:
    """Return the weapon's `ability` and `specialty`, where the `.ecg` states them."""
    fields: Json = {"ability": ability} if (ability := _split_label(row.label)[1]) else {}
    for key, candidate in builder.sheet.get("specialties", {}).items():
        is_same_ability = candidate["ability"].replace("_", "") == make_key(specialty.get("type", ""))
        if is_same_ability and candidate["name"] == specialty.get("name"):
            return {"ability": candidate["ability"], "specialty": key} | fields
    return fields


def _split_label(label: str) -> tuple[str, Ability | None]:
    """Split `Stick.MartialArts` into the use's name and its Ability. Anathema lists such a weapon once for each."""
    name, _, suffix = label.rpartition(".")
    return (name, _ABILITY_SUFFIXES[suffix]) if name and suffix in _ABILITY_SUFFIXES else (label, None)


def _format_label(label: str) -> str:
    name, ability = _split_label(label)
    return f"{name}, Martial Arts" if ability == "martial_arts" else name
