"""What experience buys, at a Solar's prices (X1 to X5)."""

from collections.abc import Iterator

from core.exceptions import ConflictError, InvalidInputError
from core.json_paths import set_path
from core.schemas import make_key
from rules.engine.advancement import Advancement, Price, Trait
from rules.engine.common_fields import Purchase, PurchaseRequest
from rules.exalted.sheet import ExaltedSheet
from rules.exalted.traits import EDITION_ABILITIES, Ability, format_trait_name

DAYS_PER_WEEK = 7
DAYS_PER_MONTH = 28
FIRST_DOT_PRICE = Price(3, 3 * DAYS_PER_WEEK)
FAVORED_CHARM_PRICE = Price(8)
CHARM_PRICE = Price(10)


class ExaltedAdvancement(Advancement[ExaltedSheet]):
    unit = "experience"
    max_rating = 10
    item_kinds = {"charms": "Charm", "spells": "spell", "specialties": "specialty"}

    def iter_traits(self, sheet: ExaltedSheet) -> Iterator[Trait]:
        for ability in sorted(EDITION_ABILITIES[sheet.edition]):
            yield Trait(f"abilities.{ability}", format_trait_name(ability), "Abilities", sheet.abilities[ability])
        for key, craft in sheet.crafts.items():
            yield Trait(f"crafts.{key}.rating", f"Craft: {craft.name}", "Abilities", craft.rating)
        for key, specialty in sheet.specialties.items():
            label = f"{format_trait_name(specialty.ability)}: {specialty.name}"
            yield Trait(f"specialties.{key}.rating", label, "Specialties", specialty.rating)
        for attribute, rating in sheet.attributes.items():
            yield Trait(f"attributes.{attribute}", format_trait_name(attribute), "Attributes", rating)
        group = "Virtues, Willpower and Essence"
        for virtue, rating in sheet.virtues.items():
            yield Trait(f"virtues.{virtue}", format_trait_name(virtue), group, rating)
        yield Trait("willpower", "Willpower", group, sheet.willpower)
        yield Trait("essence", "Essence", group, sheet.essence)

    def get_trait_price(self, sheet: ExaltedSheet, trait: Trait) -> Price:
        # The formulas would make a first dot free.
        rating = max(trait.rating, 1)
        match trait.path.split("."):
            case ["attributes", _]:
                return Price(4 * rating, rating * DAYS_PER_MONTH)
            case ["virtues", _]:
                return Price(3 * rating)
            case ["willpower"]:
                return Price(2 * rating)
            case ["essence"]:
                return Price(8 * rating, rating * DAYS_PER_MONTH if rating >= 3 else 0)
            case ["abilities", ability]:
                return _get_ability_price(sheet, ability, trait.rating)
            case ["crafts", *_]:
                return _get_ability_price(sheet, "craft", trait.rating)
        return FIRST_DOT_PRICE

    def get_item_price(self, sheet: ExaltedSheet, request: PurchaseRequest) -> Price:
        ability = _get_item_ability(sheet, request)
        if request.trait == "specialties":
            names = [specialty.name for specialty in sheet.specialties.values() if specialty.ability == ability]
            price = FIRST_DOT_PRICE
        else:
            # Some Charms can be learned several times, so a repeated name is allowed.
            names = []
            price = FAVORED_CHARM_PRICE if ability in sheet.favored_abilities else CHARM_PRICE
        if (request.name or "").casefold() in map(str.casefold, names):
            raise ConflictError(f"The sheet already has the specialty {request.name}. Raise its rating instead.")
        return price

    def apply_purchase(self, sheet: ExaltedSheet, purchase: Purchase) -> ExaltedSheet:
        if not purchase.name:
            return sheet.apply_patch(set_path({}, purchase.trait, purchase.rating))
        collection = "specialties" if purchase.trait == "specialties" else "charms"
        item = {"name": purchase.name, "ability": _get_item_ability(sheet, purchase)}
        return sheet.apply_patch({collection: {make_key(purchase.name, getattr(sheet, collection)): item}})


def _get_ability_price(sheet: ExaltedSheet, ability: str, rating: int) -> Price:
    if not rating:
        return FIRST_DOT_PRICE
    return Price(2 * rating - 1) if ability in sheet.favored_abilities else Price(2 * rating, rating * DAYS_PER_WEEK)


def _get_item_ability(sheet: ExaltedSheet, request: PurchaseRequest) -> Ability | None:
    if request.trait == "spells":
        return "occult"
    if not request.ability:
        if request.trait == "specialties":
            raise InvalidInputError.for_field("ability", "Choose the Ability that the specialty belongs to.")
        return None
    for ability in EDITION_ABILITIES[sheet.edition]:
        if ability == request.ability:
            return ability
    raise InvalidInputError.for_field("ability", f"“{request.ability}” is not an Ability in this character's edition.")
