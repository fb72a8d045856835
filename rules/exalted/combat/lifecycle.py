"""What resets or lapses when a turn, a fight, a scene or a day ends."""

from collections.abc import Container, Iterator
from operator import attrgetter

from rules.engine.game import PendingItem
from rules.exalted.combat.wounds import advance_dying
from rules.exalted.effects import expire_effects
from rules.exalted.fight_state import TurnState
from rules.exalted.pools import ExaltedCharacter, ExaltedContext
from rules.exalted.sheet import ExaltedSheet

_FIGHT_FIELDS = (
    "turn_state",
    "attacks_by_target",
    "aim",
    "fell_on_tick",
    "declared_attacks",
    "incoming_attacks",
    "hit_checks",
)
_SCENE_FIELDS = ("last_attack", "anima_motes", "stunt_rewards", "influences", "resisted_unnatural_influence")
_DEFAULT_SHEET = ExaltedSheet()


def refresh_fighter(context: ExaltedContext, fighter: ExaltedCharacter) -> None:
    """Restore the fighter's action and DVs, and end the effects that last one turn or action."""
    fighter.sheet.turn_state = TurnState()
    fighter.sheet.attacks_by_target = {}
    expire_effects(context, fighter, {"action"})


def begin_round(context: ExaltedContext, fighters: list[ExaltedCharacter]) -> None:
    for fighter in fighters:
        refresh_fighter(context, fighter)
        if fighter.active:
            advance_dying(context, fighter, 1)


def end_fight(context: ExaltedContext) -> None:
    _reset_characters(context, _FIGHT_FIELDS, {"action"})


def end_scene(context: ExaltedContext) -> None:
    _reset_characters(context, _SCENE_FIELDS, {"scene"})


def end_day(context: ExaltedContext) -> None:
    _reset_characters(context, _SCENE_FIELDS, {"scene", "day"})


def clear_combat_state(sheet: ExaltedSheet) -> None:
    """Clear the fields that refer to other characters, to log entries or to the present scene."""
    _reset_fields(sheet, (*_FIGHT_FIELDS, *(field for field in _SCENE_FIELDS if field != "anima_motes")))


def iter_pending_items(character: ExaltedCharacter) -> Iterator[PendingItem]:
    sheet = character.sheet
    name = character.name
    for key in sorted(sheet.incoming_attacks, key=int):
        yield PendingItem("attack", f"{name} must choose a defense.", "player", key=key, pressing=True)
    for key in sorted(sheet.influences, key=int):
        yield PendingItem("influence", f"{name} must resist or accept a social attack.", "player", key=key)
    if sheet.health.dying >= sheet.max_dying_levels and sheet.is_dying:
        yield PendingItem("dying", f"{name} has no Dying levels left.", pressing=True)


def _reset_characters(context: ExaltedContext, fields: tuple[str, ...], durations: Container[str]) -> None:
    get_values = attrgetter(*fields)
    default_values = get_values(_DEFAULT_SHEET)

    def needs_reset(character: ExaltedCharacter) -> bool:
        sheet = character.sheet
        return get_values(sheet) != default_values or any(
            effect.duration in durations for effect in sheet.effects.values()
        )

    for character in context.filter_characters(needs_reset):
        _reset_fields(character.sheet, fields)
        expire_effects(context, character, durations)


def _reset_fields(sheet: ExaltedSheet, fields: tuple[str, ...]) -> None:
    for field in fields:
        setattr(sheet, field, ExaltedSheet.model_fields[field].get_default(call_default_factory=True))
