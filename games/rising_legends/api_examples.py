"""Rising Legends' examples for the OpenAPI document, by component name."""

from api.openapi.examples import add_examples
from core.schemas import Json

EXAMPLES: dict[str, Json] = {
    "RisingLegendsSkillRoll": {"skill": "poise", "dl": 7},
    "RisingLegendsDamage": {"dice": 3, "damage_type": "stabbing", "part": "left_arm"},
    "RisingLegendsHeal": {"amount": 2, "pool": "grit"},
}


def register_examples() -> None:
    add_examples(EXAMPLES)
