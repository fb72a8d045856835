"""The actions that every game has."""

from rules.common import adjustments, characters, counters, groups, purchases, reminders, scenes, turns
from rules.engine.actions import Action, collect_actions
from rules.engine.sheets import Sheet


def build_common_actions(sheet: type[Sheet]) -> dict[str, Action]:
    create = characters.build_create_character_action(sheet)
    return collect_actions(
        counters, purchases, reminders, characters, groups, adjustments, scenes, turns, base={create.name: create}
    )
