"""Building a `DicePool` from a `RollSpec` and a sheet's ratings and penalties."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from core.exceptions import InvalidInputError
from core.schemas import Key, Label, Schema, make_key
from rules.engine.records import Term
from rules.exalted.boosts import CharmBoosts, RollBoosts
from rules.exalted.equipment import Weapon
from rules.exalted.notation import LABEL_HINT, Modifier, RollSpec, build_notation_error, parse_notation
from rules.exalted.pools import DicePool, add_boosts, add_lasting_effects, check_pool_size, get_penalty_terms
from rules.exalted.sheet import Craft, DiceCount, Difficulty, ExaltedOptions, ExaltedSheet, SavedRoll, Specialty
from rules.exalted.traits import (
    ABILITIES,
    ATTRIBUTES,
    EDITION_ABILITIES,
    VIRTUES,
    Ability,
    Attribute,
    format_trait_name,
)
from rules.exalted.weapons import get_attack_terms, get_damage_terms, get_weapons

_TRAIT_ALIASES = {"ma": "martial_arts", "wp": "willpower"} | {attribute[:3]: attribute for attribute in ATTRIBUTES}
_TRAIT_KEYS = (*ATTRIBUTES, *ABILITIES, *VIRTUES, "willpower", "essence")
_ABILITIES_BY_LABEL = {format_trait_name(ability): ability for ability in ABILITIES}
_ATTRIBUTE_LABELS = frozenset(map(format_trait_name, ATTRIBUTES))


class PoolInput(Schema):
    """A pool, given as `dice`, as `attribute` and `ability`, or as `text`."""

    dice: DiceCount | None = None
    attribute: Attribute | None = None
    ability: Ability | None = None
    text: Annotated[Label, Field(min_length=1)] | None = None
    """A line as typed into a dice bot: `ex7+2`, `dex+melee diff 3 # a parry`."""
    extra_dice: Modifier = 0
    """From a weapon, a Charm or the situation. Negative takes dice away."""
    difficulty: Difficulty | None = None
    """1 unless given here or in `text`."""
    damage: bool = False
    """10s count once, wounds take no dice, and it can't botch."""
    label: Label = ""
    """What the roll is for."""

    def build_spec(self, sheet: ExaltedSheet | None) -> RollSpec:
        candidates = self._build_candidate_specs(sheet)
        if len(candidates) != 1:
            message = "Give the pool in one way only" if candidates else "Say what to roll"
            raise InvalidInputError.for_field(
                "dice", f"{message}: a number of dice, an Attribute and an Ability, or a typed line."
            )
        (spec,) = candidates
        spec.extra_dice += self.extra_dice
        spec.damage |= self.damage
        spec.label = self.label or spec.label
        if self.difficulty is not None:
            spec.difficulty = self.difficulty
        return spec

    def _build_candidate_specs(self, sheet: ExaltedSheet | None) -> list[RollSpec]:
        candidates = [] if self.dice is None else [RollSpec(dice=self.dice)]
        if traits := self._get_trait_names(sheet):
            candidates.append(RollSpec(traits=traits))
        return [*candidates, parse_notation(self.text)] if self.text else candidates

    def _get_trait_names(self, sheet: ExaltedSheet | None) -> list[str]:
        return [trait for trait in (self.attribute, self.ability) if trait]


class CharacterPoolInput(RollBoosts, PoolInput):
    """A character's roll, which can also use the sheet's saved rolls, crafts, specialties, Willpower and motes."""

    saved: Key | None = None
    """The key of one of the sheet's `saved_rolls`, instead of a pool."""
    craft: Key | None = None
    """The key of one of the sheet's `crafts`, instead of an ability."""
    specialty: Key | None = None
    """The key or name of one of the sheet's `specialties`."""

    def build_spec(self, sheet: ExaltedSheet | None) -> RollSpec:
        return apply_boosts(super().build_spec(sheet), self)

    def _build_candidate_specs(self, sheet: ExaltedSheet | None) -> list[RollSpec]:
        candidates = super()._build_candidate_specs(sheet)
        if self.saved and sheet:
            if not (saved_roll := sheet.saved_rolls.get(self.saved)):
                raise InvalidInputError.for_field("saved", f"There is no saved roll called “{self.saved}”.")
            spec = parse_saved_roll(saved_roll, sheet, field="saved")
            spec.label = spec.label or saved_roll.name
            candidates.append(spec)
        return candidates

    def _get_trait_names(self, sheet: ExaltedSheet | None) -> list[str]:
        traits = super()._get_trait_names(sheet)
        if sheet and self.craft:
            if self.ability not in {None, "craft"}:
                raise InvalidInputError.for_field("craft", "Give an Ability or a Craft focus, not both.")
            traits = [trait for trait in traits if trait != "craft"]
            traits.append(format_custom_trait(getattr(sheet.crafts.get(self.craft), "name", self.craft)))
        if sheet and self.specialty:
            traits.append(format_custom_trait(getattr(sheet.specialties.get(self.specialty), "name", self.specialty)))
        return traits


class CharmPoolInput(CharmBoosts, CharacterPoolInput):
    """A character's roll that may use Charms."""


def parse_saved_roll(saved_roll: SavedRoll, sheet: ExaltedSheet, *, field: str) -> RollSpec:
    try:
        # The pool is built only to validate its traits, which no option affects.
        build_pool(spec := parse_notation(saved_roll.text), sheet, ExaltedOptions())
    except InvalidInputError as error:
        raise InvalidInputError.for_field(
            field, f"The saved roll “{saved_roll.name}” needs editing. {error.detail}"
        ) from None
    return spec


def apply_boosts(spec: RollSpec, boosts: RollBoosts) -> RollSpec:
    """Return a copy of `spec` in which the non-default fields of `boosts` override its own."""
    return spec.model_copy(update=boosts.model_dump(include=set(RollBoosts.model_fields), exclude_defaults=True))


def build_pool(spec: RollSpec, sheet: ExaltedSheet | None, options: ExaltedOptions) -> DicePool:
    """Resolve `spec` against `sheet`. If `sheet` is None, `spec` must not use traits, Willpower or motes."""
    if not sheet and (spec.traits or spec.channel or spec.buy_success or spec.motes):
        raise build_notation_error("Loose dice have no sheet to draw on. Give a number of dice.")
    trait_terms, weapon = _resolve_trait_names(spec, sheet) if sheet else ([], None)
    # Players can see an NPC's roll label, so omit the names of specialties, Craft foci and weapons.
    trait_label = " + ".join(_get_trait_label(term) for term in trait_terms if not term.label.startswith("Specialty"))
    if weapon:
        trait_label = "Weapon" if spec.damage else "Attack"
    abilities = (_ABILITIES_BY_LABEL.get(_get_trait_label(term)) for term in trait_terms)
    pool = DicePool(
        spec.label or trait_label or ("Damage" if spec.damage else "Roll"),
        [Term("Dice", spec.dice), *trait_terms, Term("Extra dice", spec.extra_dice)],
        spec.difficulty,
        spec.target,
        doubles_tens=not (spec.damage or (sheet and sheet.extra)),
        can_botch=not (spec.damage or spec.successes > 0),
        traits=trait_terms,
        purpose="attack" if weapon else "roll",
        ability=next(filter(None, abilities), None),
    )
    pool = add_boosts(pool, spec, sheet)
    if sheet and not spec.damage:
        pool = add_lasting_effects(pool, sheet)
    penalty_terms = get_penalty_terms(sheet, options, wounds=not spec.damage) if sheet else []
    pool = replace(pool, terms=[*pool.terms, *penalty_terms, Term("Added", spec.successes, "result")])
    check_pool_size(pool)
    return pool


def is_attribute_or_ability(term: Term) -> bool:
    return term.label in _ATTRIBUTE_LABELS or _get_trait_label(term) in _ABILITIES_BY_LABEL


def _get_trait_label(term: Term) -> str:
    """Return the label without the name that follows a colon: "Craft" for "Craft: Fire"."""
    return term.label.partition(":")[0]


def _resolve_trait_names(spec: RollSpec, sheet: ExaltedSheet) -> tuple[list[Term], Weapon | None]:
    """Return the terms of `spec.traits`, and the weapon if one is named. It adds the terms not already there."""
    weapon_name, weapon = next(
        ((name, weapon) for name in spec.traits if (weapon := _find_weapon(name, sheet))), (None, None)
    )
    terms = list(_iter_trait_terms([name for name in spec.traits if name != weapon_name], sheet))
    if not weapon:
        return terms, None
    weapon_terms = get_damage_terms(sheet, weapon) if spec.damage else get_attack_terms(sheet, weapon, sheet.edition)
    return [term for term in weapon_terms if term.amount and term not in terms] + terms, weapon


def _find_weapon(name: str, sheet: ExaltedSheet) -> Weapon | None:
    """Look up a weapon by its key, its name or a word that only its name has. Traits take precedence."""
    key = make_key(name)
    if name.startswith("[") or key in _TRAIT_KEYS or key in _TRAIT_ALIASES or _find_custom_trait(key, sheet, set()):
        return None
    weapons = get_weapons(sheet, sheet.edition)
    exact_matches = [weapon for weapon_key, weapon in weapons.items() if key in {weapon_key, make_key(weapon.name)}]
    matches = exact_matches[:1] or [weapon for weapon in weapons.values() if key in make_key(weapon.name).split("_")]
    if len(matches) > 1:
        raise build_notation_error(f"“{name}” could be {' or '.join(weapon.name for weapon in matches[:3])}.")
    return matches[0] if matches else None


def format_custom_trait(name: str) -> str:
    """Return the notation for a Craft focus or specialty called `name`."""
    return f"[{make_key(name)}]"


def _iter_trait_terms(names: list[str], sheet: ExaltedSheet) -> Iterator[Term]:
    ratings = dict[str, int]([*sheet.attributes.items(), *sheet.abilities.items()])
    ratings |= {"willpower": sheet.willpower, "essence": sheet.essence}
    rolled_traits: set[str] = set()
    specialties: list[Specialty] = []
    for name in names:
        key = make_key(name)
        exact_key = None if name.startswith("[") else _TRAIT_ALIASES.get(key, key)
        if exact_key not in _TRAIT_KEYS and (custom_trait := _find_custom_trait(key, sheet, rolled_traits)):
            if isinstance(custom_trait, Specialty):
                specialties.append(custom_trait)
                yield Term(f"Specialty: {custom_trait.name}", custom_trait.rating)
            else:
                rolled_traits.add("craft")
                yield Term(f"Craft: {custom_trait.name}", custom_trait.rating)
            continue
        trait = exact_key if exact_key in _TRAIT_KEYS else _complete_trait_prefix(name, key)
        if trait in VIRTUES:
            raise build_notation_error(
                f"{format_trait_name(trait)} has a roll of its own. To add its dice, say “channel {trait}”."
            )
        if trait in ABILITIES and trait not in EDITION_ABILITIES[sheet.edition]:
            raise build_notation_error(f"{format_trait_name(trait)} is not an Ability in this character's edition.")
        rolled_traits.add(trait)
        yield Term(format_trait_name(trait), ratings[trait])
    # Skip the check if no trait was rolled: a plain dice count can represent any Ability.
    for specialty in specialties if rolled_traits else ():
        if specialty.ability not in rolled_traits:
            raise build_notation_error(
                f"{specialty.name} is a specialty of {format_trait_name(specialty.ability)}: roll that with it."
            )


def _find_custom_trait(key: str, sheet: ExaltedSheet, rolled_traits: set[str]) -> Specialty | Craft | None:
    """Look up `key` in order: specialties of `rolled_traits`, Craft foci, then other specialties."""
    specialties = [specialty for specialty in sheet.specialties.values() if make_key(specialty.name) == key]
    applicable_specialties = [specialty for specialty in specialties if specialty.ability in rolled_traits]
    crafts = [craft for craft in sheet.crafts.values() if make_key(craft.name) == key]
    matches = applicable_specialties or crafts or specialties
    return matches[0] if matches else None


def _complete_trait_prefix(name: str, key: str) -> str:
    candidates = [
        trait for trait in _TRAIT_KEYS if len(key) >= 3 and trait.startswith(key) and not name.startswith("[")
    ]
    if len(candidates) > 1:
        raise build_notation_error(f"“{name}” could be {' or '.join(map(format_trait_name, candidates))}.")
    if not candidates:
        detail = f"There is no “{name.strip('[]').replace('_', ' ')}” on the sheet."
        raise build_notation_error(f"{detail} {LABEL_HINT}" if " " in name else detail)
    return candidates[0]
