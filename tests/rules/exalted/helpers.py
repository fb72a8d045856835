"""The character from Hong's example, and shared setup steps."""

AZURE_SKY = {
    "caste": "dawn",
    "virtues": {"compassion": 3, "conviction": 1, "temperance": 2, "valor": 4},
    "willpower": 6,
    "flaw": {"name": "Berserk Anger", "virtue": "valor"},
    "attributes": {"strength": 3, "dexterity": 4, "wits": 3, "perception": 2},
    "abilities": {"melee": 5, "awareness": 2, "martial_arts": 1},
}
BALANCED = dict.fromkeys(AZURE_SKY["virtues"], 3)


def trigger_compulsion(campaign, character, virtue="valor", **params):
    dice_count = campaign.ask_question("virtue-odds", character, virtue=virtue).dice
    return campaign.run_action("virtue-roll", character, virtue=virtue, faces={"virtue": [8] * dice_count}, **params)


def override_virtue(campaign, character, *faces, **params):
    trigger_compulsion(campaign, character)
    return campaign.run_action("override-virtue", character, faces={"limit": list(faces)}, **params)


def botch_limit_roll(campaign, character):
    return override_virtue(campaign, character, 1, provocation=20)


def get_roll_terms(roll):
    return [(term.label, term.amount) for term in roll.terms]
