"""Runs actions with seeded random inputs, generated from each action's JSON schema."""

import random
from functools import cache, partial

from campaigns.models import Member
from characters.visibility import Viewer
from core.exceptions import ApplicationError
from play.actions import get_actions
from play.services.actions import run_action
from rules.engine.dice import Dice

STRINGS_BY_FIELD = {
    "field": ["limit", "temporary_willpower", "grit.current", "resolve_injury", "momentum", "ailments.trauma"],
    # `repair` accepts only the mace, which is the one item that is sure to be damaged.
    "item": [*["mace"] * 4, "shortbow", "arrows", "knife", "cudgel", "fangs", *["daiklave"] * 2],
    "part": ["left_arm", "head"],
    "damage_type": ["bashing", "stabbing", "flowing_earth"],
    "text": ["dex+melee", "5"],
    "ability": ["ward"],
    "ailment": ["blind", "cursed"],
    "charm": ["dipping_swallow_defense"],
    "effect": ["weapons:daiklave"],
    "weapon": ["punch", "daiklave", "main"],
    "expression": ["d20", "2d6+1d4-1"],
    "date": ["2026-06-01"],
    "saved": ["dodge"],
    "trait": ["abilities.sail", "skills.poise"],
}
SHEET_PATCHES = [
    {"essence": 3},
    {"charms": {"new": {"name": "New"}}},
    {"skills": {"poise": 1}},
    {"items": {"knife": None}},
]


class RandomActionGenerator:
    def __init__(self, campaign_id, seed, monkeypatch):
        self.campaign_id = campaign_id
        self.random = random.Random(seed)
        monkeypatch.setattr(
            "play.services.actions.Dice", partial(Dice, die=lambda sides: self.random.randint(1, sides))
        )

    def get_member(self, role="game_master"):
        return Member.objects.select_related("campaign").get(campaign=self.campaign_id, role=role)

    def try_action(self, name, params=None):
        """Return the number of the new entry, or None if every attempt failed.

        `params` defaults to random input. Its `target` is a character number, not an id.
        """
        game_master = self.get_member()
        player = self.get_member("player")
        action = get_actions(game_master.campaign.game)[name]
        self.characters = Viewer(game_master).characters
        if params and "target" in params:
            params = params | {"target": self.characters[params["target"] - 1].pk}
        for character in (
            self.random.sample(self.characters, len(self.characters)) * 6 if params is None else self.characters
        ):
            data = (
                self._generate_value(_get_input_schema(action), _get_input_schema(action)) if params is None else params
            )
            if name == "end-story":
                data |= self._generate_claim_decisions()
            if name == "edit-character":
                data |= {"version": character.version, "sheet": self.random.choice(SHEET_PATCHES)}
            is_player_action = character.player == player.number and action.role == "player"
            try:
                character_id = character.pk if action.scope == "character" else None
                return run_action(player if is_player_action else game_master, name, data, character_id=character_id)
            except ApplicationError:
                continue
        return None

    def _generate_claim_decisions(self):
        claims = [
            (character.pk, key) for character in self.characters for key in getattr(character.sheet, "claims", ())
        ]
        return (
            {
                "decisions": [
                    {"character": character_id, "claim": key, "points": self.random.randint(0, 1)}
                    for character_id, key in claims
                ]
            }
            if claims
            else {}
        )

    def _generate_value(self, schema, root_schema, name=""):
        choose = self.random.choice
        match schema:
            case {"$ref": reference}:
                return self._generate_value(root_schema["$defs"][reference.rpartition("/")[2]], root_schema, name)
            case {"anyOf": [first, *_]}:
                return self._generate_value(first, root_schema, name)
            case {"enum": options}:
                return choose(options)
            case {"properties": fields}:
                probabilities = {"dice": 0.9, "target": 0.9, "item": 0.6, "sheet": 0, "faces": 0}
                return {
                    field: self._generate_value(fields[field], root_schema, field)
                    for field in fields
                    if field in schema.get("required", []) or self.random.random() < probabilities.get(field, 0.12)
                }
            case {"type": "array", "items": item}:
                return [self._generate_value(item, root_schema, name) for _ in range(choose([1, 2, 3]))]
            case {"format": "character-id"}:
                return choose(self.characters).pk
            case {"type": "integer"}:
                return choose([1, 1, 2, 3, 5])
            case {"type": "boolean"}:
                return choose([True, False])
            case {"type": "string"}:
                return choose(STRINGS_BY_FIELD.get(name, ["quarry", "forest"]))
        return {}


@cache
def _get_input_schema(action):
    return action.input.model_json_schema()
