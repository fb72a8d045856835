"""The rolls that set the order of a fight: initiative (D10) and Join Battle (T1)."""

from rules.engine.records import Roll, Term
from rules.exalted.boosts import RollBoosts
from rules.exalted.pools import (
    DIE_SIDES,
    ExaltedCharacter,
    ExaltedContext,
    build_boosted_pool,
    get_penalty_terms,
    roll_pool,
)
from rules.exalted.sheet import ExaltedSheet
from rules.exalted.weapons import get_weapons


def roll_initiative(context: ExaltedContext, character: ExaltedCharacter) -> int:
    sheet = character.sheet
    if sheet.totals.initiative is None:
        terms = [
            Term("Dexterity", sheet.attributes["dexterity"], "result"),
            Term("Wits", sheet.attributes["wits"], "result"),
            Term("Weapon speed", sheet.weapon_speed or _get_ready_weapon_speed(sheet), "result"),
        ]
    else:
        terms = [Term("Base initiative", sheet.totals.initiative, "result")]
    roll = context.roll_dice(
        "initiative", count=1, sides=DIE_SIDES, by=character, label="Initiative", terms=terms, rule="D10"
    )
    roll.worth = [1]
    roll.result = roll.faces[0] + sum(term.amount for term in terms)
    return roll.result


def roll_join_battle(context: ExaltedContext, character: ExaltedCharacter) -> Roll:
    sheet = character.sheet
    if sheet.totals.initiative is None:
        terms = [Term("Wits", sheet.attributes["wits"]), Term("Awareness", sheet.abilities["awareness"])]
    else:
        terms = [Term("Join Battle", sheet.totals.initiative)]
    terms += get_penalty_terms(sheet, context.options, wounds=True)
    pool = build_boosted_pool(sheet, "Join Battle", terms, RollBoosts(), "roll", "awareness", rule="T1")
    roll = roll_pool(context, "join_battle", pool, character)
    roll.difficulty = None
    roll.outcome = "botch" if roll.outcome == "botch" else None
    return roll


def _get_ready_weapon_speed(sheet: ExaltedSheet) -> int:
    """Return the speed of the weapon last used in this scene, or else of the first one."""
    weapons = get_weapons(sheet, edition=1)
    last_weapon = weapons.get(sheet.last_attack.weapon) if sheet.last_attack else None
    return (last_weapon or next(iter(weapons.values()))).speed
