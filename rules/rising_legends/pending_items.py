"""Pending items: the states of a character that need the Soulweaver's attention."""

from collections.abc import Iterator

from rules.engine.game import PendingItem
from rules.rising_legends.options import LegendsOptions
from rules.rising_legends.sanity import is_controlled, is_insane
from rules.rising_legends.validators import Creature


def iter_pending_items(creature: Creature, options: LegendsOptions, today: int) -> Iterator[PendingItem]:
    name = creature.name
    sheet = creature.sheet
    for key, proposal in sheet.proposals.items():
        request_text = "attack another player's character" if proposal.strike else "Cause Insanity"
        yield PendingItem("proposal", f"{name} asks to {request_text}.", key=key, pressing=True)
    if sheet.is_unconscious and sheet.grit.current:
        yield PendingItem("waking", f"{name} is Unconscious, but has Grit again.")
    elif sheet.is_unconscious:
        yield PendingItem("unconscious", f"{name} is Unconscious.")
    # Skip the remaining kinds for NPCs, whose items would outnumber those of the player characters.
    if creature.npc:
        return
    if is_insane(sheet, options):
        yield PendingItem("insane", f"{name} is insane, and yours to play.")
    elif is_controlled(sheet, options):
        yield PendingItem("controlled", f"You have taken control of {name}.")
    overdue_names = []
    for key, item in sheet.items.items():
        if item.is_broken:
            yield PendingItem("broken", f"{name}'s {item.name} is broken.", key=key)
        elif item.repairable and item.get_weeks_neglected(today):
            overdue_names.append(item.name)
    if overdue_names and options.has_rule("maintenance"):
        yield PendingItem("neglected", f"{name} has not maintained {', '.join(overdue_names)} for a week or more.")
