"""Exalted's examples for the OpenAPI document, by component name."""

from api.openapi.examples import EXAMPLE_CHARACTER_ID, add_examples
from core.schemas import Json

EXAMPLES: dict[str, Json] = {
    "CampaignCreate": {"name": "The Long Noon", "system": "exalted"},
    "CreateCharacter": {
        "name": "Azure Sky",
        "sheet": {
            "caste": "dawn",
            "virtues": {"compassion": 3, "conviction": 1, "temperance": 2, "valor": 4},
            "willpower": 6,
            "flaw": {"name": "Berserk Anger", "virtue": "valor"},
        },
    },
    "CharacterUpdate": {"version": 1, "sheet": {"abilities": {"melee": 4}}},
    "EditCharacter": {"version": 1, "sheet": {"abilities": {"melee": 4}}},
    "Adjust": {"field": "limit", "by": 1, "note": "Saw the village burn."},
    "ExaltedRoll": {"attribute": "dexterity", "ability": "melee", "difficulty": 2},
    "ExaltedRollDice": {"dice": 6},
    "ExaltedRollCircle": {"attribute": "perception", "ability": "awareness", "difficulty": 2},
    "ExaltedAskCircle": {"attribute": "perception", "ability": "awareness", "difficulty": 2},
    "ExaltedVirtueRoll": {"virtue": "valor", "provocation": 1},
    "ExaltedAskVirtueRoll": {"virtue": "valor", "provocation": 1},
    "ExaltedClaimReduction": {"deed": "Spared the Dynast who burned his home.", "points": 1},
    "Entry": {
        "number": 12,
        "action": "virtue-roll",
        "actor": "ana",
        "token": "Dice bot",
        "audience": "table",
        "at": "2026-07-04T19:20:11Z",
        "story": 1,
        "scene": 3,
        "day": 0,
        "character": EXAMPLE_CHARACTER_ID,
        "involved": [EXAMPLE_CHARACTER_ID],
        "text": "Valor compels Azure Sky.",
        "note": "",
        "message": None,
        "events": [
            {"kind": "exalted.compelled", "character": EXAMPLE_CHARACTER_ID, "text": "Valor compels Azure Sky."}
        ],
        "rolls": [
            {
                "name": "virtue",
                "label": "Valor",
                "character": EXAMPLE_CHARACTER_ID,
                "sides": 10,
                "faces": [4, 7, 1, 2],
                "typed": False,
                "worth": [0, 1, 0, 0],
                "removed": [],
                "terms": [{"label": "Valor", "amount": 4, "to": "dice"}],
                "result": 1,
                "difficulty": 1,
                "outcome": "success",
                "rule": "L1",
            }
        ],
        "changes": [
            {
                "character": EXAMPLE_CHARACTER_ID,
                "field": "compulsion",
                "before": None,
                "after": {"virtue": "valor", "provocation": 0},
            }
        ],
        "undoes": [],
        "undone_by": None,
        "reveals": [],
        "revealed_by": None,
        "hash": "ffc90034200c31f2b329a9e646471dc0597c81661933d2b8524b4ad7300bcc12",
    },
}


def register_examples() -> None:
    add_examples(EXAMPLES)
