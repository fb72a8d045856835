import pytest

from core.batching import MAX_BATCH_BYTES
from tests.support.large_sheets import build_charms

CHARACTER_COUNT = 12


@pytest.fixture
def game(exalted):
    for index in range(CHARACTER_COUNT):
        exalted.create_character(f"Tome {index}", npc=True, charms=build_charms(250))
    return exalted


@pytest.mark.parametrize(
    ("path", "key"),
    [("log/?", "number"), ("log/?after=0&", "number"), ("log/?q=tome&", "number"), ("characters/?", "id")],
)
def test_pages_of_large_items_are_bounded_in_bytes_and_skip_nothing(game, path, key):
    url = f"/api/v1/campaigns/{game.id}/{path}limit=500"
    keys = []
    while url:
        response = game.gwen.api_client.get(url)
        assert len(response.content) < 1.5 * MAX_BATCH_BYTES
        keys += [item[key] for item in response.json()["results"]]
        url = response.json()["next"]

    assert len(keys) == len(set(keys)) == CHARACTER_COUNT


def test_chain_check_and_csv_read_large_entries_whole(game):
    client = game.gwen.api_client

    assert client.get(f"/api/v1/campaigns/{game.id}/proof/check/").json()["holds"]
    csv_text = b"".join(client.get(f"/api/v1/campaigns/{game.id}/log/export/").streaming_content)
    assert csv_text.count(b"joins the story") == CHARACTER_COUNT
