"""Importer for Anathema's `.ecg` files, in the layouts of all its versions."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from characters.importers.base import CharacterData, Importer
from core.exceptions import InvalidInputError
from core.schemas import make_key
from games.exalted.importers.anathema_items import EquippedItem, ItemFile, add_equipped_item, read_item_file
from games.exalted.importers.builder import CharacterBuilder, join_title_case
from rules.exalted.game import Exalted
from rules.exalted.traits import ABILITIES, ATTRIBUTES, VIRTUES

ROOT_TAG = "ExaltedCharacter"

_APPEARANCE_HEADINGS = {"Periphrase": "Known as", "Sex": "Sex", "Hair": "Hair", "Eyes": "Eyes", "Skin": "Skin"}
_SHARED_NOTE_HEADINGS = _APPEARANCE_HEADINGS | {"BestFeature": "Best feature", "PhysicalDescription": "Appearance"}
_PRIVATE_NOTE_HEADINGS = {"Characterization": "Characterization", "Notes": "Notes"}
_SUPPORTED_MODELS = {"Equipment", "Intimacies", "Linguistics", "MeritsAndFlaws"}
_ORDINALS = {"1st": "First", "2nd": "Second", "3rd": "Third"}
# Anathema ids with a lowercase word that camel case does not delimit.
_UNDELIMITED_WORDS = re.compile(r"(Fire|Hearing|Smell|Taste|Hammer|Ready)(and|on|in)(?=[A-Z])")


def is_anathema_document(root: Element) -> bool:
    return root.tag == ROOT_TAG


def read_anathema(root: Element, item_files: Mapping[str, ItemFile]) -> CharacterData:
    statistics = root.find("Statistics")
    if statistics is None:
        raise InvalidInputError("This Anathema file has a description but no statistics, so there is no sheet to read.")
    return _AnathemaReader(root, statistics, item_files).build()


ANATHEMA_IMPORTER = Importer(
    system=Exalted.key,
    description="Anathema's .ecg, .item and export zips",
    document_type=Element,
    can_read=is_anathema_document,
    read=read_anathema,
    read_companion=read_item_file,
)


class _AnathemaReader(CharacterBuilder):
    missing_figures_hint = "Add Anathema's .item files to the upload, or fill them in on the sheet."

    def __init__(self, root: Element, statistics: Element, item_files: Mapping[str, ItemFile]) -> None:
        self._rule_set = _get_attribute(statistics, "Rules/RuleSet", "name") or "CoreRules"
        self._statistics = statistics
        self._experienced = statistics.get("experienced") == "true"
        super().__init__(
            _get_text(root, "Description/CharacterName") or root.get("repositoryPrintName", ""),
            _get_text(statistics, "CharacterType") or "Solar",
            edition=2 if self._rule_set == "SecondEdition" else 1,
            caste=_humanize_id(_get_attribute(statistics, "CharacterConcept/Caste", "type")),
            concept=_get_text(root, "Description/Concept") or _get_text(statistics, "CharacterConcept/Concept"),
            nature=_humanize_id(_get_attribute(statistics, "CharacterConcept/Nature", "type")),
            motivation=_get_text(statistics, "CharacterConcept/Motivation"),
            anima=_get_text(root, "Description/Anima"),
        )
        self._read_ratings()
        self._read_abilities()
        self._read_flaw()
        self._read_backgrounds()
        self._read_equipment(item_files)
        self._read_merits_and_intimacies()
        self._read_charms_and_spells()
        self._read_experience()
        self._read_notes(root)

    def _get_rating(self, trait: Element) -> int:
        if self._experienced and (experienced_value := _parse_integer(trait, "experiencedValue", default=-1)) >= 0:
            return experienced_value
        return _parse_integer(trait, "creationValue")

    def _iter_traits(self, path: str, valid_keys: tuple[str, ...]) -> Iterator[tuple[str, Element]]:
        for trait in self._statistics.iterfind(path):
            if (key := make_key(_humanize_id(trait.tag))) in valid_keys:
                yield key, trait
            elif _has_content(trait):
                self.warnings.append(f"{_humanize_id(trait.tag)}, which the sheet does not have.")

    def _read_ratings(self) -> None:
        for tag in ("Essence", "Willpower"):
            if (trait := self._statistics.find(tag)) is not None:
                self.sheet[tag.lower()] = self._get_rating(trait)
        for field, path, valid_keys in (
            ("virtues", "Virtues/*", VIRTUES),
            ("attributes", "Attributes/*/*", ATTRIBUTES),
        ):
            self.sheet[field] = {key: self._get_rating(trait) for key, trait in self._iter_traits(path, valid_keys)}

    def _read_abilities(self) -> None:
        self.sheet |= {"abilities": {}, "favored": {}}
        for ability, trait in self._iter_traits("Abilities/*", ABILITIES):
            self.sheet["abilities"][ability] = self._get_rating(trait)
            if trait.get("favored") == "true":
                self.sheet["favored"][ability] = True
            for focus in trait.iterfind("subTrait"):
                name = _get_text(focus, "traitName")
                # Anathema stores the 1st edition's single Craft ability as a focus named Generic.
                self.add_craft("" if name == "Generic" else name, self._get_rating(focus))
            for specialty in trait.iter("Specialty"):
                if rating := self._get_rating(specialty):
                    self.add_item("specialties", specialty.get("name", ""), ability=ability, rating=rating)

    def _read_flaw(self) -> None:
        # A Sidereal's Paradox is also stored as a VirtueFlaw element, but is not a Flaw.
        models = [model for model in self._find_models() if "Paradox" not in model.get("templateId", "")]
        models.sort(key=lambda model: model.get("templateId") != "SolarVirtueFlaw")
        flaws = [flaw for model in models for flaw in model.iterfind("Content/VirtueFlaw")]
        flaw = next(filter(len, flaws + self._statistics.findall("VirtueFlaw")), None)
        if flaw is not None:
            self.sheet["flaw"] = {
                "name": _get_text(flaw, "Name"),
                "virtue": _get_attribute(flaw, "RootVirtue", "name").lower() or None,
                "trigger": _get_text(flaw, "LimitBreak"),
                "description": _get_text(flaw, "Description"),
            }
            self.sheet["limit"] = next(map(self._get_rating, flaw.iterfind("Limit")), 0)
        for model in self._find_models():
            name = model.get("templateId", "")
            is_imported = name in _SUPPORTED_MODELS or flaw in model.findall("Content/VirtueFlaw")
            if not is_imported and any(map(_has_content, model)):
                self.warnings.append(
                    f"{_humanize_id(name.removesuffix('.Template'))}, which the sheet has no place for."
                )

    def _read_backgrounds(self) -> None:
        for background in self._statistics.iterfind("Backgrounds/*"):
            direct_text = "".join(filter(None, [background.text, *(child.tail for child in background)])).strip()
            name = direct_text or _humanize_id(background.tag)
            self.add_item(
                "backgrounds", name, rating=self._get_rating(background), note=_get_text(background, "Description")
            )

    def _read_equipment(self, item_files: Mapping[str, ItemFile]) -> None:
        for element in self._find_in_model("Equipment", "item"):
            # Skip the item Natural (unarmed attacks), which every character has.
            if (template_name := _get_text(element, "templateId")) == "Natural":
                continue
            item = EquippedItem(
                name=_get_text(element, "customTitle") or template_name,
                material=_humanize_id(_get_text(element, "material")),
                note=_get_text(element, "customDescription"),
                printed_statistics={
                    label: next((specialty.attrib for specialty in printed.iterfind("specialty")), {})
                    for printed in element.iterfind("printedStats")
                    if (label := (printed.text or "").strip())
                },
            )
            add_equipped_item(self, item, item_files.get(template_name), self._rule_set)

    def _read_merits_and_intimacies(self) -> None:
        for perk in self._find_in_model("MeritsAndFlaws", "meritsFlaws/perk"):
            if perk.get("experienceActive" if self._experienced else "creationActive") != "false":
                self.add_item(
                    "merits_and_flaws",
                    _humanize_id(perk.get("id", "")),
                    kind="flaw" if _get_attribute(perk, "categorization", "type") == "Flaw" else "merit",
                    points=abs(_parse_integer(perk, "value")),
                )
        for intimacy in self._find_in_model("Intimacies", "Intimacies/Intimacy"):
            note = "Not yet complete" if intimacy.get("complete") == "false" else ""
            self.add_item("intimacies", intimacy.get("name", ""), note=note)

    def _read_charms_and_spells(self) -> None:
        levels = Counter[int]()
        groups = self._statistics.iterfind("Charms/CharmGroup")
        group_names = {charm: group.get("name", "") for group in groups for charm in group.iterfind("Charm")}
        for charm, group_name in group_names.items():
            packages = charm.findall("Special/Categories/*")
            learn_count = sum(map(self._get_rating, packages + charm.findall("Special/LearnCount")))
            note_parts = [f"Learned {learn_count} times"] if learn_count > 1 else []
            for effect in charm.iterfind("Special/Subeffects/Subeffect"):
                if "true" in {effect.get("creationlearned"), effect.get("experiencelearned")}:
                    note_parts.append(_humanize_id(effect.get("id", "")))
            self.add_charm(_get_charm_name(charm), _humanize_id(group_name), ", ".join(note_parts))
            for package in packages:
                # The Ox-Body tag Category.-1-2x2 means one -1 level and two -2 levels.
                for penalty, count in re.findall(r"-(\d)(?:x(\d))?", package.tag):
                    levels[int(penalty)] += int(count or 1) * self._get_rating(package)
        self.set_extra_levels(levels)
        for spell in self._statistics.iterfind("Spells/Spell"):
            circle, dot, _ = spell.get("name", "").partition(".")
            self.add_item("charms", _get_charm_name(spell), note=f"{circle} Circle spell" if dot else "Spell")
        for combo in self._statistics.iterfind("Charms/Combos/Combo"):
            name = _get_text(combo, "Name")
            self.add_combo(name, map(_get_charm_name, combo.iterfind("Charm")))
            self.add_note("shared", name or "Combo", _get_text(combo, "Description"))

    def _read_experience(self) -> None:
        points = [_parse_integer(entry, "points") for entry in self._statistics.iterfind("Experience/Entry")]
        awarded = sum(amount for amount in points if amount > 0)
        self.sheet["experience"] = {"awarded": awarded, "spent": awarded - sum(points)}
        if awarded:
            self.warnings.append("Experience spent on traits, which Anathema does not save. Add it on the sheet.")

    def _read_notes(self, root: Element) -> None:
        for kind, headings in (("shared", _SHARED_NOTE_HEADINGS), ("private", _PRIVATE_NOTE_HEADINGS)):
            for tag, heading in headings.items():
                self.add_note(kind, heading, _get_text(root, f"Description/{tag}"))
        self.add_note("shared", "Age", _get_attribute(self._statistics, "CharacterConcept", "age").lstrip("0"))
        languages = self._find_in_model("Linguistics", "linguistics/language")
        self.add_note("shared", "Languages", *(_humanize_id(language.text or "") for language in languages))

    def _find_models(self) -> list[Element]:
        return self._statistics.findall("AdditionalModels/Model")

    def _find_in_model(self, model: str, path: str) -> list[Element]:
        return self._statistics.findall(f"AdditionalModels/Model[@templateId='{model}']/Content/{path}")


def _get_text(parent: Element, path: str) -> str:
    return parent.findtext(path, "").strip()


def _get_attribute(parent: Element, path: str, name: str) -> str:
    return next((element.get(name, "") for element in parent.iterfind(path)), "")


def _parse_integer(element: Element, name: str, default: int = 0) -> int:
    raw_value = element.get(name, str(default)).strip()
    if not re.fullmatch(r"-?[0-9]{1,9}", raw_value):
        raise InvalidInputError(f"The {name} of {element.tag[:60]} is “{raw_value[:20]}”, which is not a whole number.")
    return int(raw_value)


def _has_content(element: Element) -> bool:
    """Whether `element` has a non-default value. Anathema also saves unfilled elements."""
    return any((part.text or "").strip() or set(part.attrib.values()) - {"0", "false"} for part in element.iter())


def _humanize_id(identifier: str) -> str:
    """Convert an id such as `WindFullOfKnives` to a title: Wind Full of Knives."""
    return join_title_case(re.sub(r"(?<=[a-z,'])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|\.", " ", identifier).split())


def _get_charm_name(element: Element) -> str:
    """Return the Charm or spell name for an id such as `Solar.BulwarkStance` or `Solar.1stExcellency.Melee`."""
    parts = [_humanize_id(part) for part in _UNDELIMITED_WORDS.sub(r"\1 \2", element.get("name", "")).split(".")]
    name, *trait = parts[1:] or parts
    if trait and name[:3] in _ORDINALS:
        return f"{_ORDINALS[name[:3]]} {trait[0]} Excellency"
    return f"{name} ({' '.join(trait)})" if trait else name
