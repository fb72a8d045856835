import pytest
from django.core.cache import cache

from play import quotas
from tests.support.character_api import upload_file
from tests.support.large_sheets import build_charms, remove_quotas


def post_character(game, user, name="Heron", **data):
    return user.api_client.post(f"/api/v1/campaigns/{game.id}/characters/", {"name": name, **data})


def patch_sheet(game, character_id, **sheet):
    data = {"version": game.get_character(character_id).version, "sheet": sheet}
    return game.ana.api_client.patch(f"/api/v1/characters/{character_id}/", data)


@pytest.fixture
def oversized(exalted, monkeypatch):
    """The id of a character whose sheet was stored before the limit."""
    with monkeypatch.context() as patch:
        remove_quotas(patch)
        return exalted.create_character("Tome", charms=build_charms(1_000))


def test_sheet_over_the_limit_is_refused_on_creation_and_on_edit(exalted, azure):
    head = exalted.campaign.head

    for response in (
        post_character(exalted, exalted.ana, sheet={"charms": build_charms(300)}),
        patch_sheet(exalted, azure, charms=build_charms(300)),
    ):
        assert response.status_code == 413
        assert "the maximum is 256 KiB" in response.json()["detail"]
    assert (exalted.campaign.head, exalted.get_sheet(azure).charms) == (head, {})
    assert patch_sheet(exalted, azure, charms=build_charms(250)).status_code == 200


def test_sheet_limit_counts_bytes(exalted, azure):
    assert patch_sheet(exalted, azure, charms=build_charms(100, "𝔞")).status_code == 413


def test_oversized_sheet_opens_plays_and_shrinks_but_does_not_grow(exalted, oversized):
    assert exalted.ana.client.get(f"/characters/{oversized}/").status_code == 200
    exalted.run_action("adjust", oversized, field="limit", by=1)
    exalted.run_action("award-experience", points=100)

    assert patch_sheet(exalted, oversized, charms={"new": {"name": "New"}}).status_code == 413
    assert patch_sheet(exalted, oversized, charms={"charm_0": None}).status_code == 200
    assert patch_sheet(exalted, oversized, charms=None).status_code == 200


def test_only_a_game_master_can_import_an_oversized_character_file(exalted, oversized):
    content = exalted.ana.api_client.get(f"/api/v1/characters/{oversized}/export/").content
    path = f"campaigns/{exalted.id}/characters/import/"

    assert [upload_file(user, path, content).status_code for user in (exalted.ben, exalted.gwen)] == [413, 201]


def test_copying_a_large_npc_many_times_is_refused(exalted):
    npc = exalted.create_character("Tome", npc=True, charms=build_charms(250))
    path = f"/api/v1/characters/{npc}/actions/copy-character/"

    response = exalted.gwen.api_client.post(path, {"copies": 17})

    assert (response.status_code, "for one action is 1 MiB" in response.json()["detail"]) == (413, True)
    assert "at least 1," in response.json()["detail"], "It must stop at the first copy over the limit."
    assert exalted.campaign.characters.count() == 1
    assert exalted.gwen.api_client.post(path, {"copies": 3}).status_code == 201


def test_player_has_a_quota_of_characters(exalted, monkeypatch):
    monkeypatch.setattr(quotas, "MAX_PLAYER_CHARACTERS", 2)

    assert [post_character(exalted, exalted.ana).status_code for _ in range(3)] == [201, 201, 409]
    assert [post_character(exalted, exalted.gwen).status_code for _ in range(3)] == [201] * 3
    assert post_character(exalted, exalted.ben).status_code == 201


def test_player_has_a_quota_of_sheet_bytes(exalted):
    responses = [post_character(exalted, exalted.ana, sheet={"charms": build_charms(250)}) for _ in range(9)]

    assert [response.status_code for response in responses] == [201] * 8 + [409]
    assert "the maximum is 2 MiB" in responses[-1].json()["detail"]


def test_campaign_over_its_quota_can_play_and_shrink_but_not_grow(exalted, oversized, azure, monkeypatch):
    monkeypatch.setattr(quotas, "MAX_CAMPAIGN_SHEET_BYTES", 500 * quotas.KIB)

    assert post_character(exalted, exalted.gwen).status_code == 409
    assert patch_sheet(exalted, azure, charms=build_charms(3)).status_code == 409
    exalted.run_action("award-experience", points=100)
    assert patch_sheet(exalted, oversized, charms=None).status_code == 200
    assert post_character(exalted, exalted.gwen).status_code == 201


def test_log_bytes_are_rate_limited_per_account(exalted, azure, settings, monkeypatch, request):
    settings.BRINK_RATE_LIMIT = 1_200
    monkeypatch.setattr(quotas, "MAX_LOG_BYTES_PER_MINUTE", 250 * quotas.KIB)
    cache.clear()
    request.addfinalizer(cache.clear)

    statuses = [patch_sheet(exalted, azure, charms=build_charms(100, letter)).status_code for letter in "abc"]

    assert statuses == [200, 200, 429]
    assert post_character(exalted, exalted.ben).status_code == 201
