"""Builds an Exalted character from the values in another tool's file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from characters.importers.base import CharacterData
from core.exceptions import PayloadTooLargeError
from core.json_paths import get_field_label, set_path
from core.schemas import Json, LongText, Name, Schema, humanize_key, make_key, validate_input
from games.exalted.importers.equipment import EXALT_TYPES_BY_MATERIAL, add_material_bonus
from rules.exalted.effects import get_attunement_key
from rules.exalted.game import Exalted
from rules.exalted.sheet import ExaltedSheet
from rules.exalted.traits import ABILITIES, EDITION_ABILITIES, EXALT_TYPES, MotePool

MAX_ITEMS = 500

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_LOWERCASE_TITLE_WORDS = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "the", "to", "with"}
_EXCELLENCY_PATTERN = re.compile(r"(First|Second|Third) (.+) Excellency", re.IGNORECASE)
_EXCELLENCY_FIELDS: dict[str, Json] = {
    "first": {"cost": "1m", "effect": "dice", "scalable": True},
    "second": {"cost": "2m", "effect": "successes", "scalable": True},
    "third": {"cost": "4m", "effect": "reroll"},
}


class _CharacterSchema(Schema):
    name: Name
    sheet: ExaltedSheet
    notes: dict[str, LongText]


class CharacterBuilder:
    missing_figures_hint = "Fill them in on the sheet."

    def __init__(self, name: str, exalt_type: str, **fields: Any) -> None:
        self.name = name.strip() or "Unnamed"
        self.sheet: Json = {"exalt_type": make_key(exalt_type), **fields}
        self.warnings: list[str] = []
        self._names_without_figures: list[str] = []
        self._paragraphs: dict[str, list[str]] = defaultdict(list)
        if self.sheet["exalt_type"] not in EXALT_TYPES:
            self.sheet["exalt_type"] = "other"
            self.warnings.append(f"The type {exalt_type[:60]}, which Brink does not list. It is set to Other.")
        if self.sheet["exalt_type"] not in {"solar", "mortal"}:
            self.warnings.append("The size of the mote pools, which the file does not hold. Type them into the sheet.")

    def add_item(self, collection: str, name: str, **fields: Any) -> str:
        """Add an item to the sheet's `collection` and return its key.

        Skip it and return "" if `name` is blank: other tools save empty rows.
        """
        items = self.sheet.setdefault(collection, {})
        if len(items) == MAX_ITEMS:
            raise PayloadTooLargeError(f"A sheet can list at most {MAX_ITEMS} {collection.replace('_', ' ')}.")
        if not name.strip():
            return ""
        key = make_key(name, items)
        items[key] = {"name": name, **fields}
        return key

    def add_equipment(self, collection: str, name: str, figures: Json, *, material: str, note: str) -> str:
        """Add an item to `weapons` or `armor`, with the bonus of `material` if it suits the character's type (G3)."""
        material_note = humanize_key(material)
        material_key = material.strip().lower()
        if figures.get("figures_missing"):
            self._names_without_figures += [name.strip()[:100]] if name.strip() else []
        elif EXALT_TYPES_BY_MATERIAL.get(material_key) == self.sheet["exalt_type"]:
            final_figures = add_material_bonus(figures, collection, material_key, self.sheet["edition"])
            material_note += ", bonus included" if final_figures != figures else ""
            figures = final_figures
        return self.add_item(collection, name, **figures, note="\n".join(filter(None, [material_note, note])))

    def attune_item(self, collection: str, key: str, motes: int, pool: MotePool = "peripheral") -> None:
        """Commit `motes` under the name of the item `key` (G5). Only a Solar's pools are known, and can hold them."""
        if not key or not motes or self.sheet["exalt_type"] != "solar":
            return
        pool_state = self.sheet.setdefault("motes", {}).setdefault(pool, {})
        pool_state["committed"] = pool_state.get("committed", 0) + motes
        effect = {"name": self.sheet[collection][key]["name"], "duration": "indefinite", "motes": {pool: motes}}
        self.sheet.setdefault("effects", {})[get_attunement_key(collection, key)] = effect

    def add_charm(self, name: str, group: str, note: str) -> None:
        """Add a Charm of the tool's `group`, such as an Ability. An Excellency gets its cost and effect (M6)."""
        fields: Json = {}
        if excellency := _EXCELLENCY_PATTERN.fullmatch(name):
            fields, group = _EXCELLENCY_FIELDS[excellency[1].lower()], excellency[2]
        ability = make_key(group)
        if ability.endswith("_style") or ability.startswith("martial_arts"):
            ability = "martial_arts"
        self.add_item("charms", name, **fields, ability=ability if ability in ABILITIES else None, note=note)

    def add_combo(self, name: str, charm_names: Iterable[str]) -> None:
        """Add a Combo. Call it after `add_charm`: names that are not on the sheet are reported and skipped."""
        charms = self.sheet.get("charms", {})
        names_by_key = {make_key(charm_name): charm_name for charm_name in charm_names}
        name = name.strip() or "Combo"
        self.add_item("combos", name, charms={key: True for key in names_by_key if key in charms})
        if unknown_names := [charm_name for key, charm_name in names_by_key.items() if key not in charms]:
            self.warnings.append(f"From the Combo {name[:100]}, Charms not learned: {', '.join(unknown_names)[:500]}.")

    def add_craft(self, focus: str, rating: int) -> None:
        if rating:
            self.add_item("crafts", focus, rating=rating)
        # Set Craft to the highest focus rating, which a roll without a focus uses.
        abilities = self.sheet["abilities"]
        abilities["craft"] = max(abilities.get("craft", 0), rating)

    def set_extra_levels(self, counts_by_penalty: Counter[int]) -> None:
        self.sheet["extra_levels"] = {
            f"minus_{penalty}": max(counts_by_penalty[penalty], 0) for penalty in (0, 1, 2, 4)
        }
        if any(count < 0 or (count and penalty not in {0, 1, 2, 4}) for penalty, count in counts_by_penalty.items()):
            self.warnings.append("Health levels that were taken away, or that have an unusual penalty.")

    def add_note(self, kind: str, heading: str, *parts: str) -> None:
        """Append `parts` under `heading` to the note of `kind`. For values that have no sheet field."""
        if text := ", ".join(part.strip() for part in parts if part.strip()):
            self._paragraphs[kind].append(f"**{heading}:** {text}")

    def build(self) -> CharacterData:
        if self._names_without_figures:
            names = ", ".join(self._names_without_figures)
            self.warnings.append(f"The figures of {names}. {self.missing_figures_hint}")
        notes = {kind: "\n\n".join(paragraphs) for kind, paragraphs in self._paragraphs.items()}
        character = validate_input(
            _CharacterSchema, self._sanitize_strings({"name": self.name, "sheet": self.sheet, "notes": notes})
        )
        sheet = character.sheet
        for ability, rating in sheet.abilities.items():
            if rating and ability not in EDITION_ABILITIES[sheet.edition]:
                self.warnings.append(f"{humanize_key(ability)} {rating} only shows if you change the sheet's edition.")
        return CharacterData(
            name=character.name, system=Exalted.key, sheet=sheet, notes=character.notes, warnings=self.warnings
        )

    def _sanitize_strings(self, fields: Json) -> Json:
        """Truncate overlong strings and remove invalid characters, which other tools allow, rather than fail."""
        # Two passes, because pydantic reports only the first error of each string.
        for _ in range(2):
            try:
                _CharacterSchema.model_validate(fields)
            except ValidationError as validation_error:
                for error in validation_error.errors():
                    path, text = ".".join(map(str, error["loc"])), error["input"]
                    if error["type"] == "string_too_long":
                        max_length = error["ctx"]["max_length"]
                        fields = set_path(fields, path, f"{text.strip()[: max_length - 1]}…")
                        label = get_field_label(path.removeprefix("sheet."))
                        self.warnings.append(f"The end of “{label}”, which has room for {max_length:,} characters.")
                    elif error["type"] in {"string_pattern_mismatch", "string_unicode"}:
                        text = _CONTROL_CHARACTERS.sub("", text)
                        fields = set_path(fields, path, text if path.startswith("notes.") else " ".join(text.split()))
        return fields


def join_title_case(words: Iterable[str]) -> str:
    """Join `words` in title case, as in Call the Blade."""
    return " ".join(
        word.lower() if index and word.lower() in _LOWERCASE_TITLE_WORDS else humanize_key(word)
        for index, word in enumerate(words)
    )
