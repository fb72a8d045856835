"""Awarding AP, and what it buys (B18)."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from core.exceptions import ConflictError
from core.schemas import humanize_key, make_key
from rules.common.turns import FighterIds
from rules.engine.actions import ActionInput, action
from rules.engine.advancement import Advancement, Price, Trait
from rules.engine.common_fields import MAX_EXPERIENCE, Purchase, PurchaseRequest
from rules.engine.event_types import EventType
from rules.rising_legends.sheet import LegendsSheet
from rules.rising_legends.types import ATTRIBUTES, MAX_RATING
from rules.rising_legends.validators import LegendsContext

AP_AWARDED = EventType("legends.ap_awarded", "{who} earns {points} AP.", recap_heading="Experience")


class LegendsAdvancement(Advancement[LegendsSheet]):
    unit = "AP"
    max_rating = MAX_RATING
    item_kinds = {"abilities": "ability"}

    def iter_traits(self, sheet: LegendsSheet) -> Iterator[Trait]:
        for attribute, skills in ATTRIBUTES.items():
            for skill in skills:
                yield Trait(
                    f"skills.{skill}", humanize_key(skill), humanize_key(attribute), sheet.skills.get_tier(skill)
                )

    def get_trait_price(self, sheet: LegendsSheet, trait: Trait) -> Price:
        return Price(trait.rating + 1)

    def get_item_price(self, sheet: LegendsSheet, request: PurchaseRequest) -> Price:
        if any(ability.name.casefold() == (request.name or "").casefold() for ability in sheet.abilities.values()):
            raise ConflictError(f"The sheet already has the ability {request.name}.")
        return Price(None)

    def apply_purchase(self, sheet: LegendsSheet, purchase: Purchase) -> LegendsSheet:
        if purchase.name:
            return sheet.apply_patch({"abilities": {make_key(purchase.name, sheet.abilities): {"name": purchase.name}}})
        skills = {purchase.trait.removeprefix("skills."): purchase.rating}
        return sheet.apply_patch({"skills": skills, "training_limit": min(sheet.training_limit + 1, MAX_RATING)})


class AwardExperienceInput(ActionInput):
    points: Annotated[int, Field(ge=1, le=MAX_EXPERIENCE)]
    characters: FighterIds = []
    """By default, every active player character."""


@action("award-experience", "Award AP", scope="campaign", input=AwardExperienceInput, role="game_master")
def award_experience(context: LegendsContext, params: AwardExperienceInput) -> None:
    """Give AP to the whole party, or to some of it."""
    if not (creatures := context.get_characters(params.characters, "characters") or context.get_party()):
        raise ConflictError("There are no active player characters yet.")
    for creature in creatures:
        creature.sheet.experience.awarded += params.points
        context.record_event(AP_AWARDED, creature, points=params.points)
