"""The combat rules on the rules page, as (number, source, text) by heading."""

from rules.exalted.rule_sources import CORE, CORE_AND_RULING, HONG_AND_RULING, RULING, UNCONFIRMED

_GEAR_RULES = [
    ("G1", CORE_AND_RULING, "A weapon has an Ability, speed, accuracy, damage, defense, rate, range and a minimum "
     "damage. It may be piercing, and may leave out Strength. In 2nd edition speed is ticks. In 1st edition the speed "
     "of the weapon last used, or else of the first on the sheet, adds to initiative."),
    ("G2", CORE, "Armor has bashing and lethal soak, hardness (2nd edition), a mobility penalty and a fatigue value. "
     "Worn armors add up, but under the errata only the highest of each figure counts. A shield adds to DVs in 2nd "
     "edition, and takes successes from the attack in 1st."),
    ("G3", CORE_AND_RULING, "The figures on a sheet are final, with any magical material included. A typed total "
     "replaces the derived one. The part of a typed soak that Stamina does not explain counts as armor."),
    ("G4", CORE, "Everyone can punch and kick. As speed, accuracy, damage, defense and rate: in 1st edition, with the "
     "better of Brawl and Martial Arts, 0/0/0B/0 and −3/−1/2B/−1; in 2nd, with Martial Arts, 5/+1/0B/+2/3 and "
     "5/0/3B/−2/2."),
    ("G5", CORE, "Attuning to an artifact commits its motes until it is released."),
]  # fmt: skip

_ATTACK_RULES = [
    ("A1", CORE, "An attack rolls Dexterity + the weapon's Ability + accuracy, with any specialty, stunt and Charms, "
     "less wounds and other penalties."),
    ("A2", CORE, "With no dots in the Ability, an attack or a rolled defense loses 2 dice. In 2nd edition only "
     "mortals lose them."),
    ("A3", CORE, "With two or more actions, the first loses as many dice as there are actions, and each later one "
     "loses a die more."),
    ("A4", CORE, "An external penalty, such as cover, takes successes from the attack."),
    ("A5", CORE, "An attack hits if a success is left after the defense and external penalties. A tie misses."),
    ("A6", CORE, "Raw damage is Strength + the weapon's damage + the successes left."),
    ("A7", CORE, "Bashing soak is Stamina + armor. Lethal soak is half Stamina, rounded down and 0 for a mortal, "
     "+ armor. Aggravated soak is the armor's lethal soak."),
    ("A8", CORE, "Piercing halves the armor's soak, rounded down. Under the errata it takes off 4 instead, but never "
     "the armor's last 2."),
    ("A9", CORE, "In 2nd edition, raw damage at or below the armor's hardness does nothing."),
    ("A10", CORE, "Damage dice are raw damage less soak, and never more than the raw damage. They are at least 1 in "
     "1st edition, the greater of Essence and the weapon's minimum in 2nd, and the weapon's minimum under the errata."),
    ("A11", CORE, "Each damage die of 7 or more is one health level."),
    ("A12", HONG_AND_RULING, "The 2 dice lost to the brink or a botch come off attacks, 1st edition defenses, Join "
     "Battle, and damage before its minimum. They leave DVs and 1st edition initiative alone."),
    ("A13", f"{CORE}; the rolls are unconfirmed", "Raw damage above Stamina + Resistance risks knockdown, and more "
     "levels than Stamina risk stun. Brink offers Stamina + Resistance against each: at difficulty 2, and at the "
     "levels past Stamina. Stun costs 2 dice until it is ended."),
    ("A14", CORE_AND_RULING, "The defender chooses a defense before the attack is rolled, and a standing choice "
     "spares the question. Both sides pay when the dice are rolled. An attacker who can't pay then goes without."),
]  # fmt: skip

_FIRST_EDITION_RULES = [
    ("F1", CORE, "A parry rolls Dexterity + the weapon's Ability + its defense, and a dodge Dexterity + Dodge − "
     "mobility. Both lose dice to wounds. Each success cancels one of the attack's."),
    ("F2", CORE, "A character has one action a turn, or splits it. A parry or a dodge is an action, so a split can "
     "keep some for defense."),
    ("F3", UNCONFIRMED, "Someone who has not acted may abort to one parry or to a full dodge. With no action left "
     "there is no defense, unless a Charm gives one."),
    ("F4", CORE, "A full dodge takes the turn and meets every attack: the first at the full pool, and each later one "
     "with a die fewer."),
    ("F5", RULING, "Brink counts the actions of a turn and refuses a player who has none left. When the Storyteller "
     "makes the attack or picks the defense, it is allowed, and the entry says so."),
]  # fmt: skip

_SECOND_EDITION_RULES = [
    ("T1", CORE, "Join Battle rolls Wits + Awareness. Each character first acts as many ticks in as they fell short "
     "of the best result, at most 6, and a botch is 6. A latecomer waits by the same measure."),
    ("T2", CORE, "The next action comes at this tick + Speed. Actions on one tick are simultaneous: someone who falls "
     "on a tick still acts on it."),
    ("T3", CORE, "Speed and DV penalty: an attack, the weapon's and −1; Guard 3 and 0; Aim 3 and −1; Dash 3 and −2; "
     "a Simple Charm 6 and −1; anything else 5 and −1. A flurry takes the highest Speed and adds up the penalties. "
     "A weapon attacks at most as often as its rate."),
    ("T4", CORE_AND_RULING, "An action's DV penalty lasts until the tick of the character's next action. An attack "
     "can cut a Guard or an Aim short."),
    ("T5", CORE, "Aiming at a target gives a die for each tick, up to 3."),
    ("T6", CORE, "Dodge DV is half of Dexterity + Dodge + specialty + Essence, if Essence is 2 or more. Parry DV is "
     "half of Dexterity + the weapon's Ability + specialty + its defense. The Exalted round up and mortals down."),
    ("T7", CORE, "Action penalties, wounds and onslaught come off after halving, and mobility off Dodge DV. A DV is "
     "at least 0. A surprised defender starts from 0."),
    ("T8", CORE, "Onslaught is −1 DV for each earlier attack by the same attacker on that target in the same action."),
    ("T9", CORE, "Stunt and Charm dice on a defense are rolled, and their successes add to the DV."),
    ("T10", RULING, "Penalties can bring a pool to 0 in every edition."),
    ("T11", CORE_AND_RULING, "Dodge MDV is half of Willpower + Integrity + Essence, rounded down. Parry MDV is half "
     "of the better of Charisma and Manipulation + the best of Investigation, Performance and Presence, rounded like "
     "a DV. Resisting a social attack that hits costs 1 Willpower, and an unnatural one 1 Limit, once a scene."),
]  # fmt: skip

_HEALTH_RULES = [
    ("H1", CORE_AND_RULING, "Bashing damage past a full track turns bashing levels lethal, one for one. Lethal or "
     "aggravated damage on a full track replaces the lightest level, and what it pushes out does not wrap."),
    ("H2", CORE, "Bashing damage in the Incapacitated box is unconsciousness. Lethal or aggravated there is dying."),
    ("H3", CORE_AND_RULING, "Damage that neither fits nor worsens a level fills Dying levels, as many as Stamina. "
     "Each turn, or 5 ticks, spent dying fills one more. When they are full Brink asks the Storyteller, and kills "
     "nobody by itself. Stabilising clears them."),
    ("H4", CORE_AND_RULING, "An extra has three levels: −1, −3 and Incapacitated. It has no Dying levels."),
    ("H5", CORE, "Against an extra in 1st edition, each full 3 damage dice are a level and the rest are rolled. In "
     "2nd edition the levels are a third of the dice, rounded up, and nothing is rolled."),
]  # fmt: skip

_CHARM_RULES = [
    ("M2", CORE_AND_RULING, "A successful stunt returns 1 mote a die in 1st edition and 2 in 2nd. One of 2 or 3 dice "
     "may return 1 Willpower instead. Brink offers the reward until the scene ends, except after a secret roll."),
    ("M3", CORE_AND_RULING, "The peripheral motes spent in a scene raise the anima at 1, 4, 8, 11 and 16. Everyone "
     "can see the level, an NPC's too. It clears with the scene."),
    ("M4", RULING, "A Charm on a sheet may state its effect in the player's own figures: dice, successes or a reroll; "
     "more soak, defense or damage; a free or a perfect defense; and a duration. The rest is its note."),
    ("M5", CORE, "A Solar's Charms add at most Attribute + Ability dice to a roll, a success counting as 2, and half "
     "that to a DV. The Storyteller can allow more."),
    ("M6", CORE, "The three Excellencies cost 1 mote a die, 2 motes a success, and 4 motes to roll again and keep "
     "the better."),
    ("M7", CORE, "A lasting Charm's motes stay committed under its name until it ends. Then they count as spent."),
    ("M8", CORE, "A Combo is a saved set of Charms. It costs 1 Willpower more, once an action, except under the "
     "errata."),
]  # fmt: skip

COMBAT_RULES = {
    "Weapons and armor": _GEAR_RULES,
    "Attacks in both editions": _ATTACK_RULES,
    "Turns in 1st edition": _FIRST_EDITION_RULES,
    "Ticks in 2nd edition": _SECOND_EDITION_RULES,
    "Health": _HEALTH_RULES,
    "Motes and Charms": _CHARM_RULES,
}
