"""Importer for the `.character.json` files of the 1st edition sheet generator."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from characters.importers.base import CharacterData, Importer
from core.schemas import Json, humanize_key, validate_input
from games.exalted.importers.builder import CharacterBuilder, join_title_case
from games.exalted.importers.equipment import infer_weapon_ability, is_flame_weapon
from rules.exalted.game import Exalted
from rules.exalted.traits import VIRTUES, MotePool

_DAMAGE_TYPES_BY_MARK = {"/": "bashing", "x": "lethal", "*": "aggravated"}
_DAMAGE_TYPES_BY_INITIAL = {"B": "bashing", "L": "lethal", "A": "aggravated"}
_SHARED_NOTE_FIELDS = (
    "sex",
    "age",
    "height",
    "weight",
    "eye_color",
    "hair_color",
    "skin_color",
    "description",
    "totem",
)
_PRIVATE_NOTE_FIELDS = ("backstory", "notes")
_UNSUPPORTED_FIELDS = (
    "colleges", "paths", "thaumaturgy", "fetters", "passions", "animal_forms", "beastman_gifts",
    "submodules", "favored_attributes", "limit_permanent", "camp", "calling",
)  # fmt: skip


class _LenientModel(BaseModel):
    # Allow unknown fields: the generator adds some with each new Exalt type.
    model_config = ConfigDict(extra="allow")

    def get_extra(self, name: str) -> Any:
        return (self.model_extra or {}).get(name)


class _RatedTrait(_LenientModel):
    name: str = ""
    rating: int = 1
    note: str = ""


class _Specialty(_RatedTrait):
    ability: str


class _Background(_RatedTrait):
    hearthstones: list[_RatedTrait] = []


class _Craft(_RatedTrait):
    focus: str


class _Flaw(_LenientModel):
    virtue: str | None = None
    description: str = ""


class _Combo(_LenientModel):
    name: str = ""
    charm_ids: list[str] = []


class _Purchase(_LenientModel):
    charm_id: str = "Ox-Body Technique"
    health_levels: list[int] = []


class _HealthLevel(_LenientModel):
    penalty: int
    removed: bool = False


class _ExperienceExpense(_LenientModel):
    cost: int = 0


class _MeritOrFlaw(_LenientModel):
    merit_id: str = ""
    points: int = 0
    taken_as: str = ""
    tier: str = ""
    detail: str = ""


class _GearItem(_LenientModel):
    name: str = ""
    material: str | None = None
    attunement: int = 0
    attuned: bool = False
    attuned_pool: MotePool = "peripheral"
    from_artifact: str = ""

    def format_note(self, *labels: object) -> str:
        """Return `labels` and any quantity on one line, followed by the player's note."""
        quantity = self.get_extra("quantity")
        parts = [*labels, f"quantity {quantity}" if quantity and quantity != 1 else ""]
        summary = humanize_key(", ".join(str(part) for part in parts if part))
        return f"{summary}\n{self.get_extra('note') or self.get_extra('notes') or ''}".strip()


class _Weapon(_GearItem):
    speed: int = 0
    accuracy: int = 0
    damage: int = 0
    damage_type: Literal["B", "L", "A", ""] = "L"
    defense: int = 0
    rate: int = 0
    range: int = 0
    min_martial_arts: int = 0

    def get_figures(self) -> Json:
        figures = self.model_dump(include={"speed", "accuracy", "damage", "defense", "rate", "range"})
        ability = infer_weapon_ability(self.name, 1, is_ranged=self.range > 0)
        return figures | {
            "figures_missing": not any(figures.values()),
            "ability": "martial_arts" if self.min_martial_arts and not self.range else ability,
            "damage_type": _DAMAGE_TYPES_BY_INITIAL[self.damage_type or "L"],
            "adds_strength": not is_flame_weapon(self.name),
        }


class _Armor(_GearItem):
    soak_bashing: int = 0
    soak_lethal: int = 0
    mobility_penalty: int = 0
    fatigue: int = 0

    def get_figures(self) -> Json:
        figures = self.model_dump(include={"soak_bashing", "soak_lethal", "fatigue"})
        figures["mobility_penalty"] = abs(self.mobility_penalty)
        return figures | {"figures_missing": not any(figures.values())}


class _PlayState(_LenientModel):
    limit: int = 0
    willpower_spent: int = 0
    motes_personal_spent: int = 0
    motes_peripheral_spent: int = 0
    health: list[Literal["/", "x", "*"] | None] = []


class _SavedCharacter(_LenientModel):
    name: str = ""
    exalt_type: str = "Solar"
    caste: str | None = None
    concept: str = ""
    nature: str = ""
    anima: str = ""
    essence_rating: int = 2
    attributes: dict[str, int] = {}
    abilities: dict[str, int] = {}
    favored_abilities: list[str] = []
    specialties: list[_Specialty] = []
    crafts: list[_Craft] = []
    virtues: dict[str, int] = {}
    virtue_flaw: _Flaw | None = None
    wp_virtue_component: int | None = None
    willpower_purchased: int = 0
    backgrounds: list[_Background] = []
    charms: list[str] = []
    granted_charms: list[str] = []
    retainer_charms: list[str] = []
    elemental_powers: list[str] = []
    spells: list[str] = []
    combos: list[_Combo] = []
    arrays: list[_Combo] = []
    ox_body: list[_Purchase] = []
    variant_purchases: list[_Purchase] = []
    health_bonus_levels: list[_HealthLevel] = []
    merits_flaws: list[_MeritOrFlaw] = []
    weapons: list[_Weapon] = []
    armor: list[_Armor] = []
    artifacts: list[_GearItem] = []
    gear: list[_GearItem] = []
    xp_earned: int = 0
    xp_log: list[_ExperienceExpense] = []
    play: _PlayState | None = None

    @property
    def willpower(self) -> int:
        """Permanent Willpower. The generator fixes `wp_virtue_component` when character creation ends."""
        virtue_component = self.wp_virtue_component
        if virtue_component is None:
            virtue_component = sum(sorted(self.virtues.get(virtue, 1) for virtue in VIRTUES)[-2:])
        return max(virtue_component + self.willpower_purchased, 1)


def is_generator_document(document: Json) -> bool:
    return len(document.keys() & {"essence_rating", "exalt_type", "wp_virtue_component", "willpower_purchased"}) > 1


def read_generator_document(document: Json, companions: Mapping[str, Any]) -> CharacterData:
    source = validate_input(_SavedCharacter, document)
    play_state = source.play or _PlayState()
    builder = CharacterBuilder(
        source.name,
        source.exalt_type,
        **source.model_dump(include={"caste", "concept", "nature", "anima", "attributes", "abilities", "virtues"}),
        edition=1,
        essence=source.essence_rating,
        favored=dict.fromkeys(source.favored_abilities, True),
        willpower=source.willpower,
        temporary_willpower=max(source.willpower - play_state.willpower_spent, 0),
        limit=play_state.limit,
        health=dict(Counter(_DAMAGE_TYPES_BY_MARK[mark] for mark in play_state.health if mark)),
        motes={
            "personal": {"spent": play_state.motes_personal_spent, "committed": 0},
            "peripheral": {"spent": play_state.motes_peripheral_spent, "committed": 0},
        },
        experience={"awarded": source.xp_earned, "spent": max(sum(expense.cost for expense in source.xp_log), 0)},
    )
    if flaw := source.virtue_flaw:
        builder.sheet["flaw"] = {"virtue": flaw.virtue and flaw.virtue.lower(), "description": flaw.description}
    for specialty in source.specialties:
        builder.add_item("specialties", specialty.name, ability=specialty.ability, rating=specialty.rating)
    for craft in source.crafts:
        builder.add_craft(craft.focus, craft.rating)
    _read_backgrounds_and_merits(source, builder)
    _read_equipment(source, builder)
    _read_charms_and_spells(source, builder)
    for kind, fields in (("shared", _SHARED_NOTE_FIELDS), ("private", _PRIVATE_NOTE_FIELDS)):
        for field in fields:
            builder.add_note(kind, humanize_key(field), str(source.get_extra(field) or ""))
    builder.warnings += [
        f"{humanize_key(field)}, which the sheet has no place for."
        for field in _UNSUPPORTED_FIELDS
        if source.get_extra(field)
    ]
    return builder.build()


SHEET_GENERATOR_IMPORTER = Importer(
    system=Exalted.key,
    description="the 1st edition generator's .character.json",
    document_type=dict,
    can_read=is_generator_document,
    read=read_generator_document,
)


def _read_backgrounds_and_merits(source: _SavedCharacter, builder: CharacterBuilder) -> None:
    for background in source.backgrounds:
        stones = [f"{stone.name} {stone.rating}" for stone in background.hearthstones]
        builder.add_item(
            "backgrounds", background.name, rating=background.rating, note="\n".join([background.note, *stones])
        )
    for merit in source.merits_flaws:
        builder.add_item(
            "merits_and_flaws",
            _format_id(merit.merit_id),
            kind="flaw" if (merit.taken_as or merit.merit_id.partition(".")[0]) == "flaw" else "merit",
            points=abs(merit.points),
            note=", ".join(filter(None, [humanize_key(merit.tier), merit.detail])),
        )


def _read_equipment(source: _SavedCharacter, builder: CharacterBuilder) -> None:
    equipment: list[_Weapon | _Armor] = [*source.weapons, *source.armor]
    for item in equipment:
        collection = "weapons" if isinstance(item, _Weapon) else "armor"
        figures = item.get_figures() | {"attunement": item.attunement}
        key = builder.add_equipment(
            collection, item.name, figures, material=item.material or "", note=item.format_note()
        )
        builder.attune_item(collection, key, item.attunement * item.attuned, item.attuned_pool)
    # An artifact weapon or armor is stored twice. Import only the row that has its statistics.
    imported_ids = {item.from_artifact for item in equipment}
    artifacts = [item for item in source.artifacts if f"artifact:{item.name.strip().lower()}" not in imported_ids]
    for gear in artifacts + source.gear:
        ratings = {"rating": gear.get_extra("rating"), "attunement": gear.attunement}
        note = gear.format_note(gear.material, *(f"{label} {value}" for label, value in ratings.items() if value))
        key = builder.add_item("gear", gear.name, note=note)
        builder.attune_item("gear", key, gear.attunement * gear.attuned, gear.attuned_pool)


def _read_charms_and_spells(source: _SavedCharacter, builder: CharacterBuilder) -> None:
    charm_ids = source.charms + source.granted_charms + source.retainer_charms + source.elemental_powers
    for charm, learn_count in Counter(
        charm_ids + [purchase.charm_id for purchase in source.ox_body + source.variant_purchases]
    ).items():
        group = "".join(charm.split(".")[1:-1][:1])
        builder.add_charm(_format_id(charm), group, f"Learned {learn_count} times" if learn_count > 1 else "")
    for spell in source.spells:
        circle = spell.split(".")[-2:-1]
        builder.add_item(
            "charms", _format_id(spell), note=f"{humanize_key(circle[0])} Circle spell" if circle else "Spell"
        )
    for combo in source.combos:
        builder.add_combo(combo.name, map(_format_id, combo.charm_ids))
    for array in source.arrays:
        builder.add_item("charms", array.name or "Array", note=f"Array: {', '.join(map(_format_id, array.charm_ids))}")
    levels = Counter(-penalty for purchase in source.ox_body for penalty in purchase.health_levels)
    for level in source.health_bonus_levels:
        levels[-level.penalty] += -1 if level.removed else 1
    builder.set_extra_levels(levels)


def _format_id(identifier: str) -> str:
    """Return the name for an id such as `solar.melee.call-the-blade`."""
    return join_title_case(identifier.rpartition(".")[2].split("-")) if "." in identifier else identifier
