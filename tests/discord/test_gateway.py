"""`brink serve` against the mock of Discord."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from django.utils.html import strip_tags

from tests.discord import mock_gateway
from tests.discord.mock_gateway import CHANNEL_ID, EPHEMERAL, TOKEN, run_mock_discord
from tests.discord.table import create_page_client, link_account
from tests.support.factories import AZURE_SKY
from tests.support.server import wait_until

GWEN, ANA, BEN = "500000000000000001", "500000000000000002", "500000000000000003"


class Table:
    """Gwen's campaign on a running server, with the players Ana and Ben. Ana plays Azure Sky."""

    def __init__(self, server, discord):
        self.server, self.discord = server, discord
        accounts = dict(zip((GWEN, ANA, BEN), map(server.get_account, ("gwen", "ana", "ben")), strict=True))
        self.pages = {user_id: create_page_client(server, account) for user_id, account in accounts.items()}
        self.api = server.create_api_client(accounts[GWEN])
        campaign = {"name": "The Long Noon", "system": "exalted", "players_type_dice": True}
        self.path = f"campaigns/{self.api.post('campaigns/', json=campaign).json()['id']}/"
        server.call(add_players, ["ana", "ben"])
        character = {"name": "Azure Sky", "sheet": AZURE_SKY}
        response = server.create_api_client(accounts[ANA]).post(f"{self.path}characters/", json=character)
        self.azure_path = f"characters/{response.json()['id']}/"

    def get_settings_html(self):
        return self.pages[GWEN].get(f"/{self.path}settings/").text

    def run_action(self, name, **data):
        self.api.post(f"{self.azure_path}actions/{name}/", json=data).raise_for_status()

    def get_channel_texts(self, substring, channel_id=CHANNEL_ID):
        texts = [json.dumps(message) for key, message in self.discord.channel_messages if key == channel_id]
        return [text for text in texts if substring in text]


def add_players(usernames):
    from accounts.models import User
    from campaigns.models import Campaign
    from campaigns.services.members import add_member

    for username in usernames:
        add_member(Campaign.objects.get(), User.objects.get(username=username), "player")


def count_known_webhook_channels():
    from integrations.discord.models import WebhookChannel

    return WebhookChannel.objects.filter(channel_id=CHANNEL_ID).count()


@pytest.fixture(scope="module")
def table(new_shared_server):
    # No test may depend on the machine's speed, so the mock's 3-second deadline is extended.
    with run_mock_discord(response_timeout=60) as discord:
        server = new_shared_server(**discord.variables).start("--workers", "2")
        table = Table(server, discord)
        wait_until(lambda: "connected as Brink" in table.get_settings_html())
        for user_id, page_client in table.pages.items():
            link_account(discord, page_client, user_id)
        discord.send_command(GWEN, "bind").wait_for_message()
        yield table
        server.stop()
        assert discord.identify_count == 1
        assert set(discord.errors) <= {"Missing Permissions"}
        assert "Traceback" not in server.output


def test_hong_example_reaches_limit_1_on_the_dashboard(table):
    discord = table.discord
    compulsion = discord.send_command(ANA, "virtue", virtue="valor", faces="8 7 3 2").wait_for_message()
    assert "Valor compels Azure Sky" in compulsion["embeds"][0]["description"]

    refusal = discord.press_button(BEN, compulsion, "Override").wait_for_message()
    assert (refusal["content"], refusal["flags"]) == ("Azure Sky is not your character.", EPHEMERAL)

    # On an overloaded machine the reply is deferred, and asks for another press.
    modal = wait_until(
        lambda: (
            (response := discord.press_button(ANA, compulsion, "Override").wait_for_response())["type"]
            == mock_gateway.MODAL
            and response["data"]
        )
    )
    result = discord.submit_modal(ANA, modal, "9, 7, 6, 3, 2, 1").wait_for_message()
    assert not result["flags"] & EPHEMERAL
    assert "0 → 1" in json.dumps(result, ensure_ascii=False)
    assert re.search(r"Limit\s+1\b", strip_tags(table.pages[GWEN].get(f"/{table.path}").text))
    assert table.api.get(table.azure_path).json()["sheet"]["temporary_willpower"] == 5


def test_completion_comes_from_the_sheet(table):
    response = table.discord.send_command(ANA, "roll", focused="dice", dice="dex+mel").wait_for_response()
    assert [choice["value"] for choice in response["data"]["choices"]] == ["dex+mel", "dex+melee"]


def test_entry_is_posted_once_in_a_channel_with_a_webhook(table):
    data = {"kind": "discord", "url": f"{table.discord.url}/api/webhooks/7/secret"}
    webhook_id = table.api.post(f"{table.path}webhooks/", json=data).json()["id"]
    wait_until(lambda: table.server.call(count_known_webhook_channels))
    table.discord.send_command(ANA, "roll", dice="5 # from Discord").wait_for_message()
    table.run_action("roll", dice=5, label="from the API")
    wait_until(lambda: table.get_channel_texts("from the API"))
    assert len(table.get_channel_texts("from Discord")) == 1
    table.api.delete(f"{table.path}webhooks/{webhook_id}/")


def test_mentions_reach_the_channel_or_a_direct_message_and_failures_are_reported(table):
    table.pages[ANA].post("/accounts/discord/change/", data={"mentions_enabled": "on"})
    table.run_action("ask-virtue-roll", virtue="valor")
    (text,) = wait_until(lambda: table.get_channel_texts(f"<@{ANA}>"))
    assert json.loads(text)["allowed_mentions"]["users"] == [ANA]
    table.discord.forbidden_channel_ids.add(CHANNEL_ID)
    table.api.post(f"{table.path}actions/ask-circle/", json={"dice": 3}).raise_for_status()
    wait_until(lambda: "Give the bot the View Channel" in table.get_settings_html())
    table.run_action("virtue-roll", virtue="compassion", faces={"virtue": [9, 9, 9]}, audience="private")
    wait_until(lambda: table.get_channel_texts("Compassion compels", channel_id=ANA))
    table.api.post(f"{table.path}actions/end-scene/", json={}).raise_for_status()


@pytest.mark.only_on("sqlite")
def test_slow_commands_are_deferred_and_keep_their_audience(table):
    with closing(sqlite3.connect(table.server.data / "brink.sqlite3", timeout=60)) as database:
        database.execute("BEGIN IMMEDIATE")
        public_roll = table.discord.send_command(ANA, "roll", dice="d20 # slow public")
        private_roll = table.discord.send_command(ANA, "roll", dice="d20 # slow private", audience="private")
        assert public_roll.wait_for_response()["type"] == mock_gateway.DEFERRED_MESSAGE
        assert private_roll.wait_for_response()["type"] == mock_gateway.DEFERRED_MESSAGE
    assert not public_roll.wait_for_message()["flags"] & EPHEMERAL
    assert private_roll.wait_for_message()["flags"] & EPHEMERAL


def test_lost_connection_is_resumed(table):
    table.discord.close_connections(code=4000)
    table.run_action("roll", dice=5)
    wait_until(lambda: table.discord.resume_count)
    assert table.discord.send_command(ANA, "sheet").wait_for_message()["embeds"][0]["author"]["name"] == "Azure Sky"


def test_wrong_token_is_reported_and_play_continues(new_server):
    wrong_token = TOKEN + "wrong"
    with run_mock_discord() as discord:
        server = new_server(**discord.variables | {"BRINK_DISCORD_TOKEN": wrong_token}).start()
        table = Table(server, discord)
        wait_until(lambda: "Discord rejected the bot" in table.get_settings_html())
        table.run_action("roll", dice=5)
        assert discord.errors == ["401: Unauthorized"]
        assert wrong_token not in server.output
