import socket

import pytest
from hypothesis import settings

from audit.services import delete_log
from campaigns.models import Campaign
from tests.support.factories import AZURE_SKY, CampaignFixture


@pytest.fixture
def campaign_url(exalted):
    return f"/api/v1/campaigns/{exalted.id}/"


@pytest.fixture
def mock_network(db, monkeypatch):
    """Mock DNS and socket connections, and return the list of addresses passed to `connect`."""
    attempted_addresses = []

    def connect(self, address):
        attempted_addresses.append(address)
        raise ConnectionRefusedError

    def getaddrinfo(host, *args, **kwargs):
        pytest.fail(f"Unexpected DNS lookup of {host}.")

    monkeypatch.setattr(socket.socket, "connect", connect)
    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return attempted_addresses


settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def exalted(db):
    return CampaignFixture("exalted")


@pytest.fixture
def azure(exalted):
    """The id of Ana's character, Azure Sky."""
    return exalted.create_character("Azure Sky", **AZURE_SKY)


@pytest.fixture
def legends(db):
    return CampaignFixture("rising_legends", "The Shard Road")


@pytest.fixture(autouse=True)
def log_cleanup(request):
    """Delete the logs after a transactional test: the append-only triggers would reject Django's flush."""
    marker = request.node.get_closest_marker("django_db")
    transactional_fixtures = {"transactional_db", "live_server"} & {*request.fixturenames}
    if not transactional_fixtures and not (marker and marker.kwargs.get("transaction")):
        yield
        return
    request.getfixturevalue("transactional_db")
    yield
    for campaign_id in Campaign.objects.values_list("pk", flat=True):
        delete_log(campaign_id)
