"""The Ailments that are rolled for, and their effects: B14 and B16."""

from dataclasses import dataclass
from typing import Literal

from core.schemas import humanize_key
from rules.engine.records import Term
from rules.rising_legends.sheet import LegendsSheet
from rules.rising_legends.types import Skill
from rules.rising_legends.validators import Creature, LegendsContext

BASE_AILMENT_DL = 6
TRAUMA = "trauma"


@dataclass(frozen=True)
class Ailment:
    skill: Skill
    """The Skill that is rolled to remove a Tier."""
    effect: str
    """A format string over `tiers`, and `half`: half of `tiers`."""
    is_automatic: bool = False
    """Whether a rule applies the effect. Otherwise it is a reminder for the table."""


AILMENTS = {
    "anosmatic": Ailment("nature", "Everything has Concealment {tiers} against their sense of smell"),
    "blind": Ailment("nature", "Everything has Concealment {tiers} against their vision"),
    "clumsy": Ailment("nimble", "{half} off Might and Finesse attacks", is_automatic=True),
    "dazzled": Ailment("endure", "{half} off Manifest rolls"),
    "deaf": Ailment("nature", "Everything has Concealment {tiers} against their hearing"),
    "mute": Ailment("nature", "{half} off the Tier of sound that their voice can reach"),
    "sickened": Ailment("endure", "{half} damage to Minor Actions as each turn starts"),
    "slow": Ailment("zeal", "{half} damage to Movement as each turn starts"),
    "stiff": Ailment("nimble", "{tiers} off Mobility rolls"),
    TRAUMA: Ailment("endure", "{half} damage to Energy on a failed roll", is_automatic=True),
    "unsteady": Ailment("endure", "{half} off defenses against physical attacks", is_automatic=True),
    "weak": Ailment("endure", "{half} off weapon and unarmed damage dice", is_automatic=True),
}
# Fatigued and Unaware can be dealt as damage (B17), but no roll removes them.
AILMENT_DAMAGE_TYPES = (*AILMENTS, "fatigued", "unaware")


def get_ailment_dl(sheet: LegendsSheet, ailment: str) -> int:
    return BASE_AILMENT_DL + sheet.ailments[ailment] - sheet.get_ailment_state(ailment).failures


def get_rolled_ailments(sheet: LegendsSheet) -> list[str]:
    """Return the ailments that the end of a turn rolls for, in the sheet's order."""
    return [key for key in sheet.ailments if key in AILMENTS and not sheet.get_ailment_state(key).ongoing]


def build_penalty_terms(
    context: LegendsContext, creature: Creature, ailment: str, to: Literal["dice", "result"]
) -> list[Term]:
    """Return the term that subtracts half of the Tiers of `ailment`, or none if `ailment_rules` is off."""
    if not context.options.has_rule("ailments"):
        return []
    return [Term(humanize_key(ailment), -(creature.sheet.ailments.get(ailment, 0) // 2), to)]
