import pytest

from tests.discord.client import DiscordClient


@pytest.fixture
def discord(exalted, azure):
    return DiscordClient(exalted)
