"""View data for Exalted's combat templates."""

from itertools import groupby
from typing import NamedTuple, cast

from characters.models import Character
from characters.visibility import Viewer
from rules.exalted.charms import CharmCost
from rules.exalted.effects import get_attunement_key
from rules.exalted.equipment import Armor, Weapon
from rules.exalted.fight_state import IncomingAttack
from rules.exalted.modifiers import Charm, Combo, EffectFields, RollPurpose
from rules.exalted.sheet import ExaltedSheet
from rules.exalted.traits import ABILITIES, ANIMA_LEVELS, DAMAGE_KINDS, format_trait_name

MAX_LISTED_PAYMENTS = 20

EFFECT_LABELS = {
    "dice": "Dice",
    "successes": "Successes",
    "reroll": "Roll again, keep the better",
    "damage": "Damage",
    "defense": "DV, or defense dice in 1st edition",
    "soak": "Soak",
    "free_defense": "A defense without an action",
    "perfect_defense": "A perfect defense",
}
APPLIES_TO_LABELS = {
    "ability": "All rolls of its Ability",
    "attack": "Attacks",
    "defense": "Defenses",
    "any": "Any roll",
}
DURATION_LABELS = {
    "instant": "Instant",
    "action": "This turn or action",
    "scene": "The scene",
    "day": "The day",
    "indefinite": "Until ended",
}
ABILITY_LABELS = {ability: format_trait_name(ability) for ability in sorted(ABILITIES)}
DAMAGE_LABELS = {kind: format_trait_name(kind) for kind in DAMAGE_KINDS}
# The defaults of a new row in the edit form. A blank name is not valid, so validation is skipped.
BLANK_WEAPON = Weapon.model_construct(name="")
BLANK_ARMOR = Armor.model_construct(name="")
BLANK_CHARM = Charm.model_construct(name="")
BLANK_COMBO = Combo.model_construct(name="")
_EFFECT_UNITS = {
    "dice": ("die", "dice"),
    "successes": ("success", "successes"),
    "damage": ("damage", "damage"),
    "defense": ("defense", "defense"),
    "soak": ("soak", "soak"),
}
# Fields that are large or change often, and that no combat figure depends on.
_NON_COMBAT_FIELDS = {"temporary_willpower", "motes", "channels_used", "experience", "charms", "stunt_rewards"}


def build_combat_cache_key(sheet: ExaltedSheet) -> str:
    return sheet.model_dump_json(exclude=_NON_COMBAT_FIELDS)


def describe_effect(source: EffectFields, times: int = 1) -> str:
    """Return the modifier in a few words, such as "+3 dice". Empty if there is none."""
    if not source.effect:
        return ""
    if source.effect not in _EFFECT_UNITS:
        return EFFECT_LABELS[source.effect].lower()
    amount = source.amount * times
    return f"{amount:+} {_EFFECT_UNITS[source.effect][abs(amount) != 1]}".replace("-", "−")


def get_anima_label(sheet: ExaltedSheet) -> str:
    return ANIMA_LEVELS[sheet.anima_level]


def get_flaring_npcs(viewer: Viewer) -> list[tuple[str, int, str]]:
    """Return the name, anima level and its label for each flaring NPC in view. That much of a sheet is public (M3)."""
    sheets = ((npc.name, cast(ExaltedSheet, npc.sheet)) for npc in viewer.npcs)
    return [(name, sheet.anima_level, get_anima_label(sheet)) for name, sheet in sheets if sheet.anima_motes]


class CharmOption(NamedTuple):
    key: str
    charm: Charm
    payments: list[tuple[int, str]]
    """For a scalable Charm, each number of payments with its label."""


def get_charm_options(sheet: ExaltedSheet, purpose: RollPurpose) -> list[CharmOption]:
    """Return the Charms that can be ticked in a roll for `purpose`."""
    return [
        CharmOption(key, charm, _list_payments(charm))
        for key, charm in sheet.charms.items()
        if charm.is_applicable(purpose, charm.ability) and key not in sheet.effects
    ]


def _list_payments(charm: Charm) -> list[tuple[int, str]]:
    if not charm.scalable:
        return []
    motes = CharmCost.parse(charm.cost).motes
    return [
        (times, f"{describe_effect(charm, times)}, {motes * times}m") for times in range(1, MAX_LISTED_PAYMENTS + 1)
    ]


def group_charms(sheet: ExaltedSheet) -> list[tuple[str, list[tuple[str, Charm]]]]:
    """Return (heading, Charms by key) for each Ability, with the Charms that have none last."""
    charms = sorted(sheet.charms.items(), key=lambda item: (not item[1].ability, item[1].ability or ""))
    return [
        (format_trait_name(ability or "other"), list(items))
        for ability, items in groupby(charms, key=lambda item: item[1].ability)
    ]


class ItemRow(NamedTuple):
    collection: str
    key: str
    item: Weapon | Armor
    is_attuned: bool


def get_item_rows(sheet: ExaltedSheet) -> list[ItemRow]:
    return [
        ItemRow(collection, key, item, get_attunement_key(collection, key) in sheet.effects)
        for collection in ("weapons", "armor")
        for key, item in getattr(sheet, collection).items()
    ]


def get_attack_targets(viewer: Viewer, attacker: Character) -> list[Character]:
    """Return whom `attacker` can attack, the likeliest first: the last target, then opponents in the fight."""
    last_attack = cast(ExaltedSheet, attacker.sheet).last_attack
    fighter_numbers = viewer.campaign.state.ticks

    def get_rank(target: Character) -> tuple[bool, ...]:
        return (
            viewer.can_read_sheet(target.number) and viewer.campaign.game.is_down(target.sheet),
            not last_attack or last_attack.target != target.number,
            target.number not in fighter_numbers,
            target.npc == attacker.npc,
            target.hidden,
        )

    return sorted((target for target in viewer.active_characters if target != attacker), key=get_rank)


def get_last_target(viewer: Viewer, sheet: ExaltedSheet) -> Character | None:
    """Return the target of the last attack, if it can still be attacked."""
    target = viewer.visible_identities.get(sheet.last_attack.target) if sheet.last_attack else None
    return target if target and target.active else None


class WaitingAttack(NamedTuple):
    entry: str
    attack: IncomingAttack
    attacker_name: str


def get_waiting_attacks(viewer: Viewer, sheet: ExaltedSheet) -> list[WaitingAttack]:
    """Return the attacks that wait for a defense, oldest first."""
    return [
        WaitingAttack(entry, attack, viewer.get_character_name(attacker))
        for entry, attack in sorted(sheet.incoming_attacks.items(), key=lambda item: int(item[0]))
        for attacker in (attack.attacker, *attack.next_attackers)
    ]
