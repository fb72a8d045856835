"""Campaign options for Rising Legends."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules.engine.sheets import Options

type RealisticRule = Literal[
    "accumulated_damage",
    "weapon_breakdown",
    "momentum",
    "keeping_focus",
    "camouflage",
    "maintenance",
    "area_effect_damage",
    "sanity",
    "sanity_recovery",
]

REALISTIC_RULES: dict[RealisticRule, str] = {
    "accumulated_damage": "Injury builds up on each body part until it wounds, and healing must name a part.",
    "weapon_breakdown": "Hitting something hard damages the weapon or the ammunition.",
    "momentum": "Beating a roll by 3 or more earns Momentum, which takes dice from opponents on Luck rolls.",
    "keeping_focus": "A Focused creature that is Injured rolls Poise or loses its Focus.",
    "camouflage": "Characters can craft Concealment for one environment from local material.",
    "maintenance": "Weapons, armor and technology take more damage for each week without care.",
    "area_effect_damage": "Blasts wound several parts at once, and hit large creatures several times.",
    "sanity": "Horrors leave lasting Injury on Resolve, which removes dice and ends in insanity.",
    "sanity_recovery": "A long rest gives a Poise roll to win back lost Resolve. Needs Sanity.",
}


class LegendsOptions(Options):
    locked_by_first_roll = ("realistic_rules",)

    realistic_rules: Annotated[list[RealisticRule], Field(max_length=50)] = []
    """The Realistic Mode rules in force. They lock at the campaign's first roll."""
    ties: Literal["attacker", "defender"] = "attacker"
    """Who wins when an attack and its defense are equal."""
    aiming_penalty: Annotated[int, Field(ge=-12, le=0)] = -3
    """Added to an attack that is aimed at a body part."""
    trauma_per_wounded: Annotated[int, Field(ge=0, le=10)] = 1
    """The Trauma Tiers that each new Wounded Tier causes."""
    ailment_rules: bool = False
    """Whether Ailments are rolled off at the end of a turn, apply their penalties, and can be dealt as damage."""

    @model_validator(mode="after")
    def _normalize_rules(self) -> Self:
        # Use a canonical order, so that resubmitting the same rules is not a change.
        self.realistic_rules = [rule for rule in REALISTIC_RULES if rule in self.realistic_rules]
        if self.has_rule("sanity_recovery") and not self.has_rule("sanity"):
            raise ValueError("Sanity Recovery needs Sanity: choose both, or leave Sanity Recovery out.")
        return self

    def has_rule(self, rule: str) -> bool:
        return self.ailment_rules if rule == "ailments" else rule in self.realistic_rules
