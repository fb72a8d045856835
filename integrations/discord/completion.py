"""Autocompletion of command options."""

from collections.abc import Iterator
from itertools import islice

from campaigns.models import Role
from campaigns.selectors import get_memberships
from core.exceptions import ApplicationError
from integrations.discord import selectors
from integrations.discord.commands import NARRATOR, CommandContext
from integrations.discord.interactions import Interaction
from play.chat_commands import CHAT_ADAPTERS

MAX_CHOICES = 25
MAX_CHOICE_LENGTH = 100


def complete_option(interaction: Interaction, option_name: str) -> list[tuple[str, str]]:
    """Return the label and the value of each choice. There are none if the command itself would be refused."""
    typed_text = interaction.get_text(option_name).casefold()
    choices = (
        (label[:MAX_CHOICE_LENGTH], value)
        for label, value in _iter_choices(interaction, option_name)
        if len(value) <= MAX_CHOICE_LENGTH and (option_name == "dice" or typed_text in label.casefold())
    )
    try:
        return list(islice(choices, MAX_CHOICES))
    except ApplicationError:
        return []


def _iter_choices(interaction: Interaction, option_name: str) -> Iterator[tuple[str, str]]:
    if option_name == "campaign":
        link = selectors.get_account_link_or_403(interaction.user_id)
        members = get_memberships(link.user_id).filter(role=Role.GAME_MASTER).order_by("-pk")
        yield from ((member.campaign.name, member.campaign_id) for member in members)
        return
    viewer = CommandContext.from_interaction(interaction).viewer
    if option_name == "to":
        members = viewer.campaign.members.filter(removed=False).exclude(pk=viewer.member.pk).order_by("number")
        yield from ((member.name, f"#{member.number}") for member in members)
    elif option_name == "character":
        if interaction.name == "say" and viewer.is_game_master:
            yield NARRATOR.title(), NARRATOR
        for character in viewer.active_characters:
            if viewer.can_edit_character(character) or (interaction.name == "sheet" and not character.npc):
                yield character.name, character.pk
    else:
        prefix = interaction.get_text("dice")
        # Discord selects the first choice on Enter, so it must be what was typed.
        lines = [prefix] if prefix else []
        roller = selectors.find_character(viewer, interaction.get_text("character"))
        if roller and viewer.can_edit_character(roller):
            lines += CHAT_ADAPTERS[viewer.campaign.system].iter_roll_completions(prefix, roller.sheet)
        yield from ((line, line) for line in dict.fromkeys(lines))
