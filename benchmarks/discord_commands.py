"""Measures a Discord command's round trip, against the mock of Discord on loopback."""

import statistics

from benchmarks.client import compute_p95
from benchmarks.context import BenchmarkContext
from benchmarks.fixtures import BenchmarkCampaign
from benchmarks.report import print_row
from tests.discord.mock_gateway import run_mock_discord
from tests.discord.table import create_page_client, link_account
from tests.support.server import wait_until

USER_ID = "500000000000000001"


def measure_command_round_trip(context: BenchmarkContext, campaign: BenchmarkCampaign) -> None:
    """Restart the server with the bot on, and time `/roll` until its response arrives. The server is left stopped."""
    server = context.server
    original_variables = server.variables
    with run_mock_discord() as discord:
        server.stop()
        server.variables = original_variables | discord.variables
        server.start()
        wait_until(lambda: discord.commands)
        link_account(discord, create_page_client(server, campaign.game_master), USER_ID)
        discord.send_command(USER_ID, "bind", campaign=campaign.id).wait_for_message()
        delays = []
        for _ in range(context.scale.sample_count):
            interaction = discord.send_command(USER_ID, "roll", dice="dex+melee", character=campaign.party[0])
            assert interaction.wait_for_message()["embeds"]
            delays.append((interaction.responded_at - interaction.sent_at) * 1000)
        server.stop()
    server.variables = original_variables
    median_ms = statistics.median(delays)
    result_text = (
        f"median {median_ms:.0f} ms ({median_ms / context.baseline.create_ms:.1f} × create), "
        f"p95 {compute_p95(delays):.0f} ms"
    )
    print_row("A Discord `/roll`, from the Gateway to its reply, on loopback", result_text, "")
