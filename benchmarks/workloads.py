"""The actions that fill each game's benchmark campaign before it is measured."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from random import Random

from core.schemas import Json
from rules.rising_legends.options import REALISTIC_RULES

type ActionCall = tuple[str, str | None, Json]


@dataclass(frozen=True)
class Workload:
    options: Json
    sheet: Json
    generate_actions: Callable[[list[str], list[str], Random], Iterator[ActionCall]]


def _generate_turns(
    party_ids: list[str], npc_ids: list[str], random: Random
) -> Iterator[tuple[str, str, ActionCall | None]]:
    for turn in count(1):
        end_action = "end-story" if turn % 1000 == 0 else "end-scene" if turn % 100 == 0 else None
        yield (
            random.choice(party_ids),
            random.choice(npc_ids or party_ids),
            (end_action, None, {}) if end_action else None,
        )


def _generate_exalted_actions(party_ids: list[str], npc_ids: list[str], random: Random) -> Iterator[ActionCall]:
    for character_id, npc_id, end_action in _generate_turns(party_ids, npc_ids, random):
        yield "roll", character_id, {"attribute": "dexterity", "ability": "melee", "difficulty": random.randint(1, 4)}
        yield "roll", npc_id, {"dice": random.randint(3, 12), "label": random.choice(["Ambush", "Bargain", "Chase"])}
        yield "virtue-roll", character_id, {"virtue": "valor"}
        yield random.choice(["give-in", "override-virtue"]), character_id, {}
        yield "resolve-botch", character_id, {"consequence": "none"}
        yield random.choice(["limit-break", "regain-willpower"]), character_id, {}
        yield "end-break", character_id, {}
        if end_action:
            yield end_action


def _generate_legends_actions(party_ids: list[str], npc_ids: list[str], random: Random) -> Iterator[ActionCall]:
    for character_id, npc_id, end_action in _generate_turns(party_ids, npc_ids, random):
        yield "skill-roll", character_id, {"skill": "observe", "dl": random.randint(5, 10)}
        yield "attack", character_id, {"target": npc_id, "item": "mace"}
        yield "attack", npc_id, {"target": character_id, "item": "mace"}
        yield "heal", character_id, {"dice": 4, "part": random.choice(["torso", "left_arm", "right_leg"])}
        if random.random() < 0.02:
            yield "sanity-event", character_id, {"tier": 2}
            yield "adjust", character_id, {"field": "resolve_injury", "by_": -2}
        if random.random() < 0.3:
            for fighter_id in (character_id, npc_id):
                yield "adjust", fighter_id, {"field": "grit.current", "by_": 20}
                yield "wake", fighter_id, {}
        if end_action:
            yield end_action


SOLAR_SHEET: Json = {
    "caste": "dawn",
    "virtues": {"compassion": 3, "conviction": 2, "temperance": 2, "valor": 4},
    "willpower": 7,
    "flaw": {"name": "Berserk Anger", "virtue": "valor"},
    "attributes": {"dexterity": 4},
    "abilities": {"melee": 4},
    "charms": {f"charm_{number}": {"name": f"Charm {number}"} for number in range(10)},
}
MACE: Json = {"kind": "weapon", "skill": "martial", "damage": 4, "reduction": 9, "durability": 1000}
FIGHTER_SHEET: Json = {"skills": {"martial": 4, "poise": 3}, "physical_reduction": 2, "items": {"mace": MACE}}

WORKLOADS = {
    "exalted": Workload({}, SOLAR_SHEET, _generate_exalted_actions),
    "rising_legends": Workload({"realistic_rules": list(REALISTIC_RULES)}, FIGHTER_SHEET, _generate_legends_actions),
}
