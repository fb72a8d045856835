"""The slash commands that are registered with Discord."""

from dataclasses import dataclass, replace

from play.chat_commands import CHAT_ADAPTERS, CommandOption

AUTOCOMPLETED_OPTIONS = {"dice", "character", "to", "campaign"}

_CHARACTER = CommandOption("character", "By default, your own")
_FACES = CommandOption("faces", "Real dice, such as 9 7 6 3")
_AUDIENCE = CommandOption("audience", "Who sees it", choices=("table", "private", "blind"))


@dataclass(frozen=True)
class CommandDefinition:
    name: str
    description: str
    options: tuple[CommandOption, ...] = ()


_COMMON_COMMANDS = [
    CommandDefinition(
        "roll",
        "Roll a pool, a Skill or any dice",
        (
            CommandOption("dice", "Such as dex+melee diff 3, observe dl 8, or 3d6+2", is_required=True),
            *(_CHARACTER, _AUDIENCE, _FACES),
        ),
    ),
    CommandDefinition("sheet", "Show a character's sheet, to you alone", (_CHARACTER,)),
    CommandDefinition(
        "say",
        "Add a message to the campaign's log",
        (
            CommandOption("text", "What to say", is_required=True),
            CommandOption("character", "Speak as a character or the narrator. By default, as yourself"),
            CommandOption("to", "Whisper to this member"),
        ),
    ),
    CommandDefinition(
        "link",
        "Link your Discord account to your Brink account",
        (CommandOption("code", "From your account page in Brink", is_required=True),),
    ),
    CommandDefinition("unlink", "Unlink your Discord account from Brink"),
    CommandDefinition(
        "bind",
        "Bind this channel to a campaign that you run",
        (CommandOption("campaign", "By default, the only one that you run"),),
    ),
    CommandDefinition("unbind", "Unbind this channel from its campaign"),
]


def get_command_definitions() -> list[CommandDefinition]:
    shared_options = (_CHARACTER, replace(_AUDIENCE, choices=("table", "private")), _FACES)
    return _COMMON_COMMANDS + [
        CommandDefinition(command.name, command.description, command.options + shared_options)
        for adapter in CHAT_ADAPTERS.values()
        for command in adapter.commands
    ]
