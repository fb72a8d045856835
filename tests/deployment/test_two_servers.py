"""Two servers that share nothing but a PostgreSQL database and a secret key."""

from io import BytesIO

import pytest
from PIL import Image

from accounts.throttling import MAX_FAILURES_PER_CLIENT_AND_ACCOUNT
from characters.services.portraits import save_portrait
from core.images import encode_image
from tests.deployment.client import RemoteCampaign, assert_created, log_in
from tests.support.server import wait_until

pytestmark = pytest.mark.only_on("postgresql")


@pytest.fixture(scope="module")
def two_servers(new_shared_server):
    first = new_shared_server(BRINK_SECRET_KEY="shared by both")
    second = new_shared_server(BRINK_SECRET_KEY="shared by both", DATABASE_URL=first.variables["DATABASE_URL"])
    first.launch("--demo")
    second.launch("--demo")
    wait_until(lambda: first.is_healthy() and second.is_healthy())
    return first, second


def test_concurrent_starts_migrate_and_create_the_demo_once(two_servers):
    first, second = two_servers

    campaigns = second.create_api_client(first.get_account("demo-gm")).get("campaigns/").json()["results"]

    assert sorted(campaign["system"] for campaign in campaigns) == ["exalted", "rising_legends"]
    assert "Traceback" not in first.output + second.output


def test_a_roll_on_one_reaches_a_stream_on_the_other(two_servers):
    first, second = two_servers
    campaign = RemoteCampaign(first)
    stream = campaign.open_stream()

    assert assert_created(campaign.with_server(second).roll()) == stream.read_entry()
    campaign.assert_consistent()


def test_session_is_valid_on_both_servers(two_servers):
    first, second = two_servers
    campaign = RemoteCampaign(first)

    page = second.create_client(cookies={"sessionid": campaign.gwen.session}).get(f"/campaigns/{campaign.id}/")

    assert "Azure Sky" in page.text


def test_a_portrait_saved_on_one_is_shown_by_the_other(two_servers):
    first, second = two_servers
    campaign = RemoteCampaign(first)
    picture = BytesIO()
    Image.new("RGB", (40, 30), "gold").save(picture, "PNG")

    first.call(save_portrait, campaign.azure, encode_image(picture.getvalue()))
    response = second.create_client(cookies={"sessionid": campaign.gwen.session}).get(
        f"/characters/{campaign.azure}/portrait/"
    )

    assert Image.open(BytesIO(response.content)).size == (40, 30)


def test_login_throttle_is_shared_by_both_servers(two_servers):
    first, second = two_servers
    for _ in range(MAX_FAILURES_PER_CLIENT_AND_ACCOUNT):
        assert log_in(first.create_client(), "gwen", "a guess").status_code != 429

    assert log_in(second.create_client(), "gwen", "a guess").status_code == 429
