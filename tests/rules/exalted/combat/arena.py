"""An in-memory campaign with a Solar and an opponent, for the combat rules' tests."""

from rules.exalted.game import Exalted
from tests.rules.in_memory import InMemoryCampaign

ALL_RULES = ("1e", "2e", "2.5e")
SWORD = {"name": "Sword", "speed": 4, "accuracy": 1, "damage": 3, "defense": 1, "rate": 3}
# With the sword: attack 10, damage 7L, and a parry of 10 dice or DV 5. Dodge is 7 dice or DV 5.
FIGHTER = {
    "essence": 3,
    "willpower": 6,
    "attributes": {"strength": 4, "dexterity": 4, "stamina": 3, "wits": 3},
    "abilities": {"melee": 5, "dodge": 3, "awareness": 2},
    "weapons": {"sword": SWORD},
}
CHARMS = {
    "first": {"name": "First", "cost": "1m", "ability": "melee", "effect": "dice", "scalable": True},
    "second": {"name": "Second", "cost": "2m", "ability": "melee", "effect": "successes", "scalable": True},
    "third": {"name": "Third", "cost": "4m", "ability": "melee", "effect": "reroll"},
    "edge": {"name": "Edge", "cost": "1m", "effect": "damage", "amount": 2},
    "wall": {"name": "Wall", "cost": "1m", "effect": "defense", "scalable": True},
    "perfect": {"name": "Perfect", "cost": "3m, 1wp", "effect": "perfect_defense"},
    "reflex": {"name": "Reflex", "cost": "2m", "effect": "free_defense"},
    "skin": {"name": "Skin", "cost": "3m", "effect": "soak", "amount": 4, "duration": "scene"},
    "focus": {"name": "Focus", "cost": "2m", "ability": "melee", "effect": "dice", "amount": 5, "duration": "action"},
}


def build_faces(successes, dice_count):
    return [7] * successes + [2] * (dice_count - successes)


class Arena(InMemoryCampaign):
    """`solar` is a player's and `foe` is an NPC. Both are FIGHTER with their overrides applied."""

    def __init__(self, rules, solar=None, foe=None):
        super().__init__(Exalted(), combat_rules=rules)
        self.solar = self.create_character("Azure", **FIGHTER | (solar or {}))
        self.foe = self.create_character("Foe", npc=True, **FIGHTER | (foe or {}))

    def start_fight(self):
        """Start a fight in which the Solar acts first. Under 2nd edition rules both are on tick 0."""
        self.run_action("set-turn-order", characters=[self.solar, self.foe])
        return self

    def attack_foe(self, **params):
        return self.run_action("attack", self.solar, **{"target": self.foe, "weapon": "sword"} | params)

    def attack_solar(self, **params):
        return self.run_action("attack", self.foe, **{"target": self.solar, "weapon": "sword"} | params)

    def hit_foe(self, successes=1, dice_count=10, **params):
        return self.attack_foe(defense="none", faces={"attack": build_faces(successes, dice_count)}, **params)

    def get_stats(self, character):
        return self.ask_question("combat-stats", character)

    def get_ticks(self):
        return [(str(slot.character), slot.tick) for slot in self.state.order]


def count_dice(outcome, name):
    return sum(len(roll.faces) for roll in outcome.rolls if roll.name == name)


def get_facts(outcome, key):
    return next((event.facts for event in outcome.events if event.key == f"exalted.{key}"), None)
