"""Choices and initial values for the action forms."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import get_args

from characters.models import Character
from characters.visibility import Viewer
from rules.engine.event_types import format_message
from rules.rising_legends.attacks import is_weapon
from rules.rising_legends.items import Item, ItemKind
from rules.rising_legends.momentum import get_removal_price
from rules.rising_legends.options import LegendsOptions
from rules.rising_legends.sheet import LegendsSheet, Strike


@dataclass(frozen=True)
class WeaponChoice:
    name: str
    usable: bool = True
    status: str = ""


def get_weapon_choice(sheet: LegendsSheet, key: str | None) -> WeaponChoice | None:
    """Return the choice for item `key`: "Unarmed" if `key` is empty, None if the sheet has no such item."""
    if not key:
        return WeaponChoice("Unarmed")
    if not (item := sheet.items.get(key)):
        return None
    ammunition = sheet.get_ammunition(item)
    if item.is_broken or (ammunition and ammunition.is_broken):
        return WeaponChoice(item.name, usable=False, status="Broken")
    return (
        WeaponChoice(item.name, bool(ammunition.quantity), f"{ammunition.quantity} left")
        if ammunition
        else WeaponChoice(item.name)
    )


def get_last_usable_weapon(sheet: LegendsSheet) -> WeaponChoice | None:
    """Return the weapon of the last attack, or None if it is no longer usable."""
    weapon = get_weapon_choice(sheet, sheet.last_attack.strike.item) if sheet.last_attack else None
    return weapon if weapon and weapon.usable else None


def describe_last_strike(sheet: LegendsSheet) -> str:
    """Return the Skill and damage that *Again* will roll, such as "Martial, 4 Bashing"."""
    strike = (sheet.last_attack.strike if sheet.last_attack else Strike()).fill_defaults(sheet)
    return format_message("{skill:title}, {damage} {damage_type:title}", **strike.as_json())


def can_attack_with(sheet: LegendsSheet, key: str) -> bool:
    weapon = get_weapon_choice(sheet, key)
    return bool(weapon and weapon.usable and is_weapon(sheet, key))


def can_gather_ammunition(sheet: LegendsSheet) -> bool:
    return not sheet.in_conflict and any(item.recoverable_pieces for item in sheet.items.values())


@dataclass(frozen=True)
class AttackFormDefaults:
    targets: list[Character]
    target: Character | None
    weapons: dict[str, WeaponChoice]
    strike: Strike
    needs_approval: bool
    """Whether the attack needs the Soulweaver's approval."""


def get_attack_defaults(
    viewer: Viewer, attacker: Character, sheet: LegendsSheet, params: Mapping[str, str]
) -> AttackFormDefaults:
    """Take the target and weapon from `params`, or else from the last attack. A target that is down is skipped."""
    last_attack = sheet.last_attack
    targets = get_opponents(viewer, attacker)
    requested_targets = [target for target in targets if target.pk == params.get("target")]
    previous_targets = [target for target in targets if last_attack and target.number == last_attack.target]
    enemies = [target for target in targets if target.npc != attacker.npc]
    # This reveals nothing about an NPC: the event for going down is public.
    conscious_targets = (
        target for target in previous_targets + enemies if not viewer.campaign.game.is_down(target.sheet)
    )
    target = next(chain(requested_targets, conscious_targets, targets), None)

    weapons = {
        key: weapon for key in sheet.items if is_weapon(sheet, key) and (weapon := get_weapon_choice(sheet, key))
    }
    usable_keys = [key for key, weapon in weapons.items() if weapon.usable]
    key = params.get(
        "item",
        last_attack.strike.item if last_attack and get_last_usable_weapon(sheet) else next(iter(usable_keys), None),
    )
    key = key if key in usable_keys else None
    if key or not last_attack or last_attack.strike.item:
        strike = Strike(item=key).fill_defaults(sheet)
    else:
        # An unarmed attack has no item that stores its damage, so reuse the last strike.
        strike = last_attack.strike.fill_defaults(sheet)
    needs_approval = bool(target and not target.npc and not viewer.can_edit_character(target))
    return AttackFormDefaults(targets, target, weapons, strike, needs_approval)


def get_opponents(viewer: Viewer, character: Character) -> list[Character]:
    """Return the other active characters, with the opposing side (NPCs or player characters) first."""
    others = (other for other in viewer.active_characters if other.number != character.number)
    return sorted(others, key=lambda other: (other.npc == character.npc, other.number))


def get_kind_choices(item: Item, options: LegendsOptions) -> list[ItemKind]:
    return [kind for kind in get_args(ItemKind) if kind != "camouflage" or options.has_rule(kind) or kind == item.kind]


def get_removal_prices(momentum: int) -> list[tuple[int, int]]:
    """Return (dice count, price) pairs, up to and including the first price above `momentum`."""
    prices = [(0, 0)]
    while prices[-1][1] <= momentum:
        prices.append((len(prices), get_removal_price(len(prices))))
    return prices
