"""The text of the rules page: each rule's number, source and paraphrase."""

from rules.engine.game import Ruling
from rules.exalted.combat.rulebook import COMBAT_RULES
from rules.exalted.rule_sources import CORE, CORE_AND_RULING, HONG, HONG_AND_RULING, RULING

_DICE_RULES = [
    ("D1", CORE, "Dice are d10s. Each 7, 8 or 9 gives a success and each 10 gives two, "
     "except on damage rolls and for extras, where a 10 gives one."),
    ("D2", CORE, "To succeed, a roll needs as many successes as its difficulty. That is 1 if nobody says otherwise."),
    ("D3", CORE, "A roll that shows a 1 and has no success is a botch. A 1 never cancels a success, "
     "and a damage roll never botches."),
    ("D4", CORE, "A stunt is worth 1, 2 or 3 more dice. A specialty is worth its dots."),
    ("D5", CORE, "A point of temporary Willpower does one of two things for a roll. It buys a success, which rules "
     "out a botch. Or it channels a Virtue and adds its rating in dice, as many times a story as the Virtue has dots."),
    ("D6", CORE, "The health track is −0, −1, −1, −2, −2, −4 and Incapacitated, with any extra levels. Aggravated "
     "damage fills it first, then lethal, then bashing. The last box filled says how many dice action rolls lose."),
    ("D7", RULING, "Wounds cost no dice on damage, Virtue or Limit rolls, though a campaign can switch them on for "
     "the last two. Brink counts Incapacitated as −4, and leaves it to the table whether the character may roll."),
    ("D8", RULING, "If penalties leave no dice, nothing is thrown: the dice give no success and no botch. "
     "The Limit roll alone keeps one die."),
    ("D9", CORE_AND_RULING, "Each morning a character rolls Conviction and regains a point of Willpower for each "
     "success, up to the permanent rating. It takes a Virtue roll's penalties, but compels nobody."),
    ("D10", CORE_AND_RULING, "In 1st edition, initiative is Dexterity + Wits + weapon speed + one die, thrown again "
     "every round. Ties go to the higher Dexterity + Wits. An order that the Storyteller types in stays as it is. "
     "The turn passes an Incapacitated character by."),
    ("D11", RULING, "A Charm's motes come from the pool that its user picks, and from the other one once that is "
     "empty. Brink takes the motes and the Willpower. Any other cost is left to the table."),
]  # fmt: skip

_VIRTUE_RULES = [
    ("L1", CORE, "A Virtue is rolled with as many dice as its rating, and one success is enough to compel. "
     "At 3 or more the roll is called for; below that it is optional. Botching it just leaves the character free."),
    ("L2", RULING, "Once compelled, a character either gives in, at no cost, or overrides. No other Virtue can be "
     "rolled meanwhile, and if the scene ends first they have given in."),
    ("L3", HONG, "An override costs a point of temporary Willpower and brings a Limit roll, whichever Virtue it is "
     "against. A character with no Willpower left can't override."),
    ("L4", HONG, "The Limit roll starts from permanent Willpower and loses a die for each point of Limit, "
     "along with any other penalty. One die always remains."),
    ("L5", HONG, "Its difficulty is the gap between the highest Virtue and the lowest. Failing it adds a point of "
     "Limit, and passing it adds none."),
    ("L6", HONG_AND_RULING, "The Storyteller can take dice from the Limit roll for provocation. "
     "The player may make that penalty larger, never smaller."),
    ("L7", RULING, "Stunts, bought successes and channels do not help a Virtue roll or a Limit roll."),
    ("L8", HONG_AND_RULING, "A botched Limit roll adds its point at once. The Storyteller then chooses: one more "
     "point, a Break on the spot whatever the Limit, 2 dice off all rolls for the scene (never doubled by a second "
     "botch), a price of their own, or nothing further."),
    ("L9", HONG, "With four equal Virtues the difficulty is 0, and the dice are thrown all the same. "
     "Only a botch fails, and it counts as an ordinary failure."),
]  # fmt: skip

_BREAK_RULES = [
    ("L10", HONG, "Limit stops at 10, the brink. From there until the Break, every roll loses 2 dice, Virtue, Limit "
     "and damage rolls included. A Break never starts by itself."),
    ("L11", HONG, "The Storyteller picks the moment for a character on the brink to Break. Limit returns to 0, and "
     "any open compulsion or botch is closed. A good moment plays to the Flaw, suits the story and keeps the player "
     "in the game, but these are advice. The Storyteller can put the Break off, and the player can propose a moment."),
    ("L12", "Core (2nd edition; the amount is unconfirmed for 1st)", "A Break gives back temporary Willpower equal to "
     "the flawed Virtue, or what the Storyteller decides. It may pass the permanent rating, up to 20. "
     "The character is Breaking until the Storyteller says it is over."),
]  # fmt: skip

_DEED_RULES = [
    ("L13", HONG, "A deed that eases the Flaw can be claimed for 1 or 2 points of Limit. The Storyteller grants 0, 1 "
     "or 2 by the story's end, and can reward a deed that nobody claimed. Each character's allowance is 2 points "
     "a story, whatever Breaks there are."),
    ("L14", RULING, "No grant can exceed the allowance that is left. Only points that really come off Limit count "
     "against it. Dropping below 10 takes the character off the brink."),
    ("L15", RULING, "Every claim must be decided before the story ends. Its end closes the scene and renews "
     "allowances and channels. Limit, the brink and undecided botches go on into the next story."),
    ("L16", RULING, "Limit from any other source, such as a Charm, is entered as an adjustment with its reason. "
     "Players can adjust their own Limit up. Only the Storyteller can adjust it down."),
    ("L17", HONG_AND_RULING, "Only Solars have Limit, unless the Storyteller switches it on for someone else. "
     "The rest roll Virtues and pay 1 Willpower to override, with no Limit roll."),
]  # fmt: skip

_DOWNTIME_RULES = [
    ("H6", CORE_AND_RULING, "Levels heal one at a time, deepest first. At rest an Exalt heals bashing in 3 hours, and "
     "lethal or aggravated in 6 hours (−0), 2 days (−1), 4 days (−2) or a week. A mortal takes 12 hours, and a day, "
     "a week, 2 weeks or 28 days. Active time counts half, and heals none of a mortal's worst two levels. Time "
     "towards a level is kept until new damage resets it. The dying heal nothing until they are stabilised."),
    ("M1", CORE_AND_RULING, "An hour returns 8 motes at rest and 4 when active, personal first, and 2 more for each "
     "dot of a Background with Hearthstone in its name. Committed motes stay committed."),
    ("M9", CORE_AND_RULING, "A day begins in the morning. When time passes, each new day brings the Conviction roll "
     "of D9, until Willpower is full."),
    ("X1", CORE, "Raising a rating of R costs 4R for an Attribute, 2R − 1 for a caste or favored Ability, 2R for "
     "another, 8R for Essence, 3R for a Virtue and 2R for Willpower, which does not follow the Virtues. An Ability's "
     "first dot and a specialty cost 3."),
    ("X2", CORE, "A Charm costs 8 in a caste or favored Ability, and otherwise 10. A spell goes by Occult."),
    ("X3", "Core (2nd edition; unconfirmed for 1st)", "Training takes R months for an Attribute and for Essence past "
     "3, R weeks for an Ability that is not caste or favored, and 3 weeks for a first dot or a specialty. A month "
     "has 28 days. A Charm's training time is typed."),
    ("X4", RULING, "A purchase applies when the Storyteller approves it, and its training time becomes a reminder."),
    ("X5", RULING, "Everyone is offered a Solar's prices, and the Storyteller can change any. A rating of 0 is priced "
     "as 1, and none rises past 10."),
]  # fmt: skip

_HOUSE_RULES = [
    ("O1", RULING, "A campaign can change the allowance of L13, from 0 to 10 points a story. One deed still earns "
     "at most 2."),
    ("O2", RULING, "A campaign can change the dice that the brink costs (L10, A12), from 0 to 10. A botch's penalty "
     "for the scene stays at 2."),
    ("O3", RULING, "A campaign can choose that a Break gives back no Willpower (L12), unless the Storyteller types "
     "an amount."),
    ("O4", "Unconfirmed", "A campaign can add the core book's rule to Hong's: when a Flaw's condition is met, its "
     "Virtue is rolled and each success gives a point of Limit. That roll compels nobody."),
]  # fmt: skip

RULEBOOK = {
    heading: [Ruling(number, text, source) for number, source, text in rules]
    for heading, rules in {
        "Dice": _DICE_RULES,
        "Virtues and the Limit roll": _VIRTUE_RULES,
        "The brink and the Break": _BREAK_RULES,
        "Deeds, stories and other Exalts": _DEED_RULES,
        "House rules that a campaign can choose": _HOUSE_RULES,
        **COMBAT_RULES,
        "Passing time and advancement": _DOWNTIME_RULES,
    }.items()
}
