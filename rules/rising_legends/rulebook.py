"""The numbered rules that Brink implements for Rising Legends, each with its source."""

from rules.engine.game import Ruling

MODE = "Realistic Mode"
BASE = "Base game"
INFERRED = "Inferred"
RULING = "Our ruling"


def _make_rule(number: str, text: str, *sources: str) -> Ruling:
    return Ruling(number, " ".join(text.split()), "; ".join(sources))


RULEBOOK = {
    "The base game": [
        _make_rule("B1", """There are twelve Skills, each starting at Tier 1. An attribute adds up three of them: Might
            is Athletics, Endure and Martial; Finesse is Elude, Nimble and Tools; Charisma is Guile, Poise and Zeal; Wit
            is Magic, Nature and Observe. Every division rounds down, and Tiers of one name add up.""", BASE),
        _make_rule("B2", """Grit is Might plus half of Charisma and Finesse together, with another Might for each size
            above 1. Energy is twice the sum of Endure, Zeal and Magic. Resolve is Charisma plus Wit. You can type any
            maximum instead.""", BASE),
        _make_rule("B3", """You type Severe Threshold, physical Reduction, Training Limit, Luck and size. They start at
            3, 0, 3, 1 and 0. A Threshold below 0 works as 0.""", BASE, "the starting values are our ruling"),
        _make_rule("B4", """A Skill roll throws a d12 per Tier and adds flat modifiers to the highest face, or to 0 if
            no die is left. It succeeds at the DL or above. Apply ailments and abilities as a modifier or as extra dice.
            An opposed roll compares two Skill rolls, with ties as for attacks.""",
            BASE, "the highest face is inferred"),
        _make_rule("B5", """An attack puts both creatures in Conflict, then rolls against the defense Skill on the
            target's sheet. The attacker takes ties unless the campaign says otherwise. An Unconscious defender has no
            dice, and a player can't attack with an Unconscious character. A player's attack on another player's
            character waits for the Soulweaver.""", INFERRED, "our ruling"),
        _make_rule("B6", """Damage is counted in d12, and each die of at least 3 + Reduction is 1 Injury. Physical
            Reduction counts against Bashing, Stabbing, Chopping and Flowing Earth. Against anything else Reduction is
            0. A Reduction that a sheet stores for a damage type replaces either. The Soulweaver can overrule these for
            one effect.""", BASE, "how Reduction works is inferred"),
        _make_rule("B7", """Injury comes out of Grit unless another Pool is named. What Grit can't cover comes out of
            Energy, and what Energy or Resolve can't cover becomes Fatigued. A creature that Injury leaves at 0 Grit
            becomes Unconscious with Fatigued 1 and Unaware 3, unless it is Unconscious already. Spending more Energy or
            Resolve than you have is Fatigued too.""", BASE, "overspending is our ruling"),
        _make_rule("B8", """Grit Injury from one effect is Serious when it passes the Severe Threshold. Each point over
            is a Wounded Tier on the part that was aimed at, or on a rolled one.""", BASE),
        _make_rule("B9", """A d12 picks the part: 1-2 left leg, 3-4 right leg, 5-7 torso, 8-9 left arm, 10-11 right arm,
            12 head. You can edit any creature's parts and their faces. Aiming skips that roll and takes the campaign's
            penalty, -3 at first. Anyone can see what parts a creature in view has.""", RULING),
        _make_rule("B10", """A new Wounded Tier brings 1 Trauma, or the figure that the campaign sets. Brink counts the
            Tiers of each ailment and, unless the Ailment rules are on, leaves their effects to you.""", RULING),
        _make_rule("B11", """Healing restores a flat amount, or 1 for each d12 that shows 6 or more. Once Grit is above
            0, Brink offers to lift Unconscious. You type what a rest restores.""", INFERRED, "rest is our ruling"),
        _make_rule("B12", """Priority is a Zeal roll. The highest goes first, and the Soulweaver's creatures go after
            the players'. The turn passes an Unconscious creature by, and it keeps its place, its Momentum and Sanity's
            face for when it wakes. Everyone leaves Conflict when the fight, the scene or the day ends. Only the
            Soulweaver can take a creature in the turn order out of Conflict.""",
            BASE, "our ruling"),
        _make_rule("B13", """An object breaks when its Injury reaches its durability, and can't attack until it is
            repaired. A launcher uses one piece of its ammunition for each shot. A Skill, damage or type on the
            ammunition replaces the launcher's.""", RULING),
    ],
    "Ailments": [
        _make_rule("B14", """With the Ailment rules on, a creature ends its turn by rolling for each Ailment, at DL 6 +
            its Tier, less 1 for each failure in a row. A success removes a Tier. The Skill is Nature for Anosmatic,
            Blind, Deaf and Mute; Nimble for Clumsy and Stiff; Zeal for Slow; and Endure for Dazzled, Sickened, Trauma,
            Unsteady and Weak. An Ailment that you mark as ongoing is not rolled for, and an Unconscious creature makes
            no roll.""", BASE, "no roll while Unconscious is our ruling"),
        _make_rule("B15", """Failing that roll for Trauma deals half its Tier as damage to Energy. Regaining Grit
            removes as many Tiers of Trauma, unless it is ongoing.""", BASE),
        _make_rule("B16", """Clumsy takes half its Tier from Might and Finesse attack rolls, Unsteady from defenses
            against physical attacks, and Weak from the damage dice of a weapon or an unarmed attack. The effects of the
            other Ailments are shown as reminders, for you to apply.""", BASE, "Weak is inferred"),
        _make_rule("B17", """Damage whose type is one of these Ailments, Fatigued or Unaware gives a Tier for each
            Injury, and drains no Pool. The Tiers already there count as Reduction, on top of any stored for that
            type.""", BASE, "adding a stored Reduction is our ruling"),
    ],
    "Skills and abilities": [
        _make_rule("B18", """Raising a Skill by a Tier costs AP equal to the new Tier, and adds 1 to the Training
            Limit. Each Pool that follows its formula grows with it, and what the Pool had lost stays lost. An
            ability's price is typed in. A purchase applies when the Soulweaver approves it.""", BASE, "our ruling"),
        _make_rule("B19", """A new character shares 12 increases among the Skills, to at most Tier 3. The form counts
            them and enforces nothing.""", BASE, "not enforcing it is our ruling"),
        _make_rule("B20", """You type an ability's cost, roll and duration. The cost is paid even if the roll fails. A
            duration in turns counts down as each of its user's turns begins, and ends with the fight. An ability can
            also last while its user is Focused, until the scene or day ends, or until you end it.""", RULING),
        _make_rule("B21", """When time passes, a character who rests maintains their gear, and makes each Sanity
            Recovery roll that falls due, at most one a day. The Soulweaver fills their Pools or types the
            amounts.""", RULING),
    ],
    "Accumulated Damage": [
        _make_rule("A1", """A targeted effect's Grit Injury is recorded on one part, the same one that takes any Serious
            Injury.""", MODE),
        _make_rule("A2", """A part gains a Wounded Tier for each point by which its Injury passes a third of maximum
            Grit, less the Tiers that this rule has given it already. Serious Injury comes on top.""", MODE),
        _make_rule("A3", """The rule forgets those Tiers only when the part has no Injury left. The Wounded Tiers
            themselves stay until you lower them.""", MODE),
        _make_rule("A4", """Healing Grit names a part and stops when that part is whole. Grit that was lost to no part
            is healed as “general”.""", MODE, "“general” is our ruling"),
    ],
    "Weapon Breakdown": [
        _make_rule("W1", """A hit deals the target's physical Reduction back as damage dice, against the object's own
            Reduction. It falls on the melee weapon, or on the piece of ammunition. Pieces that survive can be gathered
            after the Conflict.""", MODE, "sparing the launcher is our ruling"),
        _make_rule("W2", """A Stabbing hit wears the object only if it caused no Injury. A miss wears nothing.""",
            MODE),
    ],
    "Momentum": [
        _make_rule("M1", """Momentum holds up to the Training Limit, and is empty outside Conflict.""", MODE),
        _make_rule("M2", """The higher of an attack and its defense gains 1 Momentum for every whole 3 between them. A
            DL, an opposed Skill roll and a Sanity event give none.""", MODE),
        _make_rule("M3", """Before a Luck roll, Momentum takes dice from every opposing roller: one die costs 1, two
            cost 3, three cost 6, and so on. You type each side's dice, the highest face wins, and ties go as for
            attacks.""", MODE, "how Luck is rolled is our ruling"),
    ],
    "Keeping Focus": [
        _make_rule("F1", """After Injury to any Pool, a Focused creature rolls Poise against twice that Injury, and
            ceases to Focus if it fails.""", MODE),
    ],
    "Camouflage": [
        _make_rule("C1", """Camouflage gives Concealment against vision in one environment. Its Craft Tier is half the
            Concealment and can't pass the crafter's Nature. It takes a minute per point of Concealment and a Tools roll
            at DL 6 + Craft Tier.""", MODE, "the DL is the base game's", "one success is our ruling"),
        _make_rule("C2", """It is made of local material, which Find Food can yield and which is Fiber without the
            immunity to Bashing. A size 0 subject takes 1 Bulk. A success uses the crafter's stock, and the log says how
            much more had to be found on the spot. The Soulweaver can allow other senses and materials.""",
            MODE, "the stock is our ruling"),
        _make_rule("C3", """Worked into another object, it adds the whole Concealment to that object's Craft Tier. The
            limit is then Concealment of twice the crafter's Nature.""", MODE),
    ],
    "Maintenance": [
        _make_rule("N1", """Damage to a weapon, armor or technology has one more die for each whole week since it was
            maintained. No damage stays no damage. The Soulweaver advances the days.""", MODE),
        _make_rule("N2", """A character can maintain whatever they could Repair, with no roll or cost. That restarts the
            count and removes no Injury. You can mark an object as maintained every day.""", MODE),
    ],
    "Area Effect Damage": [
        _make_rule("E1", """An untargeted effect rolls a part for each point of Injury over the Severe Threshold, and
            each roll is Wounded 2. This replaces B8, and the effect's total Trauma is halved.""", MODE),
        _make_rule("E2", """Flowing Earth Injury is shared evenly among the different parts rolled, with any left over
            going to those rolled first. The shares are recorded on the parts but don't set off A2. What Flowing does
            next is up to you.""", MODE),
        _make_rule("E3", """A physical Burst or Aura hits a creature above size 1 once per size, each time as an effect
            of its own. For one that is partly inside, the Soulweaver gives the size and parts inside, and a die that
            lands on another part is rolled again.""", MODE, "rolling again is our ruling"),
    ],
    "Sanity": [
        _make_rule("S1", """An event of Tier 1 to 6 attacks Poise with a d12 per Tier, and deals as much damage if it
            hits. Its Injury stays on the Resolve Pool: Resolve is full at that much less, and healing can't remove
            it.""", MODE),
        _make_rule("S2", """With any Resolve Pool Injury, a Skill roll loses each die that shows three times its lowest
            face. That includes attacks and defenses, but not damage, healing, Luck or parts.""", MODE),
        _make_rule("S3", """With Injury above half the Pool, each turn starts with a d12. Skill rolls also lose that
            face until the next turn, the end of the Conflict, or the Injury is no longer above half. The lowest face
            for S2 is found first. Brink calls the stages of S2 and S3 Shaken and Unravelling.""",
            MODE, "the names are ours"),
        _make_rule("S4", """With Injury as large as the Pool, the character is insane. The Soulweaver plays it, and its
            player can only look until the Injury is smaller again. The Soulweaver can also take and return control by
            hand.""", MODE, "control by hand is our ruling"),
        _make_rule("S5", """Cause Insanity can only be learned in a campaign with Sanity. The source gives just its
            name, so here it lets a player ask the Soulweaver for a Sanity event on a target.""", RULING),
    ],
    "Sanity Recovery": [
        _make_rule("R1", """Eight Recoveries in one rest give a Poise roll at DL 6 + half the Resolve Pool Injury. A
            success removes 1 Injury and restores 1 Resolve. A player gets one roll a day, and the Soulweaver can give
            more.""", MODE, "one a day is our ruling"),
        _make_rule("R2", """Each failure since the last success adds 1 to the roll.""", MODE),
        _make_rule("R3", """With Injury above half the Pool the rolls are 6 days apart, and for the insane 12. The days
            count from the last roll or from falling that far, whichever is later. Getting better doesn't restart
            them.""", MODE, "when the count starts is our ruling"),
    ],
}  # fmt: skip
