"""Calls the commands in this process, without a connection."""

import json
from itertools import count

from pydantic_core import to_jsonable_python

from integrations.discord.commands import press_button, run_command
from integrations.discord.completion import complete_option
from integrations.discord.interactions import Interaction, Reply
from integrations.discord.services import create_link_code
from tests.discord.mock_gateway import check_message

_interaction_ids = count(1)


def get_reply_text(reply):
    return json.dumps(to_jsonable_python([reply.content, reply.embed, reply.buttons]), ensure_ascii=False)


class DiscordClient:
    """Links each person of `game` except Olga, and binds channel 1. A person's Discord id is their user id."""

    def __init__(self, game):
        self.game = game
        for person in (game.gwen, game.ana, game.ben, game.sam):
            self.link_account(person)
        self.send_command(game.gwen, "bind", campaign=game.id)

    def link_account(self, person):
        return self.send_command(person, "link", code=create_link_code(person.user, "https://brink.example/"))

    def build_interaction(self, person, name, *, channel_id="1", parent_channel_id="", **options):
        return Interaction(
            id=str(next(_interaction_ids)),
            user_id=str(person.user.pk),
            user_name=person.name,
            channel_id=channel_id,
            channel_name="the-table",
            parent_channel_id=parent_channel_id,
            name=name,
            options=options,
        )

    def send_command(self, person, name, **options):
        return _check_reply(run_command(self.build_interaction(person, name, **options)))

    def press_button(self, person, reply, label, **options):
        (custom_id,) = (custom_id for custom_id, text in reply.buttons.items() if text == label)
        return _check_reply(press_button(self.build_interaction(person, custom_id, **options)))

    def get_completions(self, person, name, option_name, **options):
        return [label for label, _ in complete_option(self.build_interaction(person, name, **options), option_name)]


def _check_reply(reply):
    if isinstance(reply, Reply):
        buttons = [{"custom_id": custom_id, "label": label} for custom_id, label in reply.buttons.items()]
        message = {"content": reply.content, "embeds": [reply.embed] if reply.embed else []}
        check_message(
            message | {"components": [{"components": buttons}] if buttons else [], "allowed_mentions": {"parse": []}}
        )
    return reply
