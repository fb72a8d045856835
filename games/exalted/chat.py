"""Exalted's part of the chat commands."""

import re
from collections.abc import Iterable, Iterator

from play.chat_commands import ActionCall, ChatAdapter, CommandOption, GameCommand, split_label
from rules.exalted.pool_builder import format_custom_trait
from rules.exalted.sheet import BRINK_LIMIT, ExaltedOptions, ExaltedSheet
from rules.exalted.traits import ATTRIBUTES, DAMAGE_KINDS, EDITION_ABILITIES, MOTE_POOLS, VIRTUES, format_trait_name

_POOL_PATTERN = re.compile(r"[0-9]+d10(\s*[+-]\s*[0-9]+d?)*", re.IGNORECASE)


class ExaltedChatAdapter(ChatAdapter[ExaltedSheet, ExaltedOptions]):
    commands = (
        GameCommand(
            "virtue",
            "Roll a Virtue, then give in or override (Exalted)",
            action="virtue-roll",
            roll_name="virtue",
            options=(
                CommandOption("virtue", "The Virtue to roll", is_required=True, choices=VIRTUES),
                CommandOption("provocation", "Dice to take from the Limit roll", int),
            ),
        ),
    )

    def is_dice_expression(self, line: str) -> bool:
        """`7d10` is a pool, as in the roll box."""
        return super().is_dice_expression(line) and not _POOL_PATTERN.fullmatch(split_label(line)[0])

    def parse_roll(self, line: str, sheet: ExaltedSheet) -> ActionCall:
        for key, saved_roll in sheet.saved_rolls.items():
            if saved_roll.name.casefold() == line.casefold():
                return ActionCall("roll", {"saved": key}, "roll")
        return ActionCall("roll", {"text": line}, "roll")

    def parse_campaign_roll(self, line: str) -> ActionCall:
        return ActionCall("roll-dice", {"text": line}, "roll")

    def iter_roll_completions(self, prefix: str, sheet: ExaltedSheet) -> Iterator[str]:
        prefix = prefix.casefold()
        yield from (roll.name for roll in sheet.saved_rolls.values() if roll.name.casefold().startswith(prefix))
        earlier_terms, plus, last_term = prefix.rpartition("+")
        abilities = sorted(EDITION_ABILITIES[sheet.edition], key=lambda ability: -sheet.abilities[ability])
        traits = [*abilities, *ATTRIBUTES] if earlier_terms else [*ATTRIBUTES, *abilities]
        names = [
            *(trait.replace("_", " ") for trait in (*traits, "willpower", "essence")),
            *(format_custom_trait(item.name) for item in sheet.specialties.values()),
            *(format_custom_trait(item.name) for item in sheet.crafts.values()),
            *sheet.weapons,
        ]
        for name in names:
            if name.lstrip("[").startswith(last_term.strip(" [")):
                yield earlier_terms + plus + name

    def get_response_actions(self, sheet: ExaltedSheet) -> tuple[str, ...]:
        return ("give-in", "override-virtue") if sheet.compulsion else ()

    def iter_sheet_fields(self, sheet: ExaltedSheet, options: ExaltedOptions) -> Iterator[tuple[str, str]]:
        if sheet.compulsion:
            yield "Compelled by", format_trait_name(sheet.compulsion.virtue)
        if sheet.uses_limit:
            yield "Limit", f"{sheet.limit} of {BRINK_LIMIT}"
        yield "Willpower", f"{sheet.temporary_willpower} of {sheet.willpower}"
        yield "Essence", str(sheet.essence)
        for pool in MOTE_POOLS:
            if max_motes := sheet.get_max_motes(pool):
                yield f"{pool.title()} motes", f"{sheet.get_remaining_motes(pool)} of {max_motes}"
        yield "Damage", _format_ratings((kind, getattr(sheet.health, kind)) for kind in DAMAGE_KINDS)
        yield "Virtues", _format_ratings(sheet.virtues.items())
        yield "Attributes", _format_ratings(sheet.attributes.items())
        yield "Abilities", _format_ratings((key, sheet.abilities[key]) for key in EDITION_ABILITIES[sheet.edition])
        yield "Charms", ", ".join(charm.name for charm in sheet.charms.values())


def _format_ratings(ratings: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{format_trait_name(key)} {rating}" for key, rating in ratings if rating)
