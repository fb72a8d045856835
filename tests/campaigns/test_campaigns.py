import pytest
from django.test import Client

from campaigns.models import Campaign
from core.exceptions import ConflictError
from tests.support.auth import get_flash_messages
from tests.support.factories import CampaignFixture, UserFixture

RULES_FIELD = "realistic_rules[]"


@pytest.fixture
def gwen(db):
    return UserFixture("gwen", may_create_campaigns=True)


@pytest.fixture
def sanity_game(db):
    return CampaignFixture("rising_legends", realistic_rules=["sanity"])


def post_settings(game, **fields):
    return game.gwen.client.post(f"/campaigns/{game.id}/settings/", {"name": "Renamed", **fields})


def test_new_campaign_starts_at_scene_1_with_only_its_game_options(gwen):
    form_data = {"name": " Shards ", "system": "rising_legends", RULES_FIELD: "sanity", "wounds_hinder_virtues": "true"}
    response = gwen.client.post("/new-campaign/", form_data)
    campaign = Campaign.objects.get()
    assert response.url == f"/campaigns/{campaign.pk}/"
    assert campaign.name == "Shards"
    assert campaign.options.realistic_rules == ["sanity"]
    assert campaign.players_type_dice is False
    home_html = gwen.client.get("/").text
    assert "Story 1 · Scene 1" in home_html
    assert "Soulweaver" in home_html


@pytest.mark.parametrize(
    ("invalid_fields", "expected_error"),
    [
        ({"name": " "}, "t be empty"),
        ({"name": "a\0"}, "not allowed"),
        ({"name": "n" * 101}, "at most 100"),
        ({"system": "chess"}, "exalted or rising_legends"),
        ({RULES_FIELD: "sanity_recovery"}, "needs Sanity"),
        ({"aiming_penalty": "lots"}, "whole number"),
    ],
)
def test_invalid_input_creates_no_campaign_and_preserves_form_data(gwen, invalid_fields, expected_error):
    form_data = {"name": "Shards", "system": "rising_legends"} | invalid_fields
    response = gwen.client.post("/new-campaign/", form_data)
    assert (response.status_code, Campaign.objects.count()) == (400, 0)
    assert expected_error in response.text
    assert f'value="{form_data["name"]}"' in response.text


def test_campaign_count_per_account_is_limited(exalted, monkeypatch):
    monkeypatch.setattr("campaigns.services.campaigns.MAX_CAMPAIGNS", 1)
    assert exalted.gwen.client.post("/new-campaign/", {"name": "More", "system": "exalted"}).status_code == 409


def test_campaign_list_query_count_is_constant(exalted, legends, django_assert_num_queries):
    client = exalted.ana.client
    with django_assert_num_queries(3):
        assert "The Shard Road" in client.get("/").text


def test_unchecked_checkboxes_are_saved_as_false(sanity_game):
    post_settings(sanity_game)
    campaign = sanity_game.campaign
    assert (campaign.name, campaign.players_type_dice, campaign.options.realistic_rules) == ("Renamed", False, [])


@pytest.mark.parametrize("rules", [[], ["sanity", "sanity_recovery"]])
def test_stale_form_cannot_change_locked_options(sanity_game, rules):
    sanity_game.run_action("luck-roll", sanity_game.create_character("Wren"), dice=1)
    assert post_settings(sanity_game, **{RULES_FIELD: rules}).status_code == 409
    assert (sanity_game.campaign.name, sanity_game.campaign.options.realistic_rules) == ("The Long Noon", ["sanity"])


def test_unlocked_options_can_change_after_first_roll(sanity_game):
    sanity_game.run_action("luck-roll", sanity_game.create_character("Wren"), dice=1)
    post_settings(sanity_game, ties="defender", shown_locked="realistic_rules")
    assert (sanity_game.campaign.options.ties, sanity_game.campaign.options.realistic_rules) == ("defender", ["sanity"])


def test_archived_campaign_shows_no_undo_reveal_or_pending_count(exalted):
    exalted.run_action("roll", exalted.create_character("Azure Sky", limit=10), dice=2, audience="private")

    def get_control_presence():
        html = exalted.gwen.client.get(f"/campaigns/{exalted.id}/").text
        return [text in html for text in ("Undo entry", "Reveal entry", 'data-alerts="1"')]

    assert all(get_control_presence())
    exalted.gwen.client.post(f"/campaigns/{exalted.id}/archive/", {"archived": "true"})
    assert not any(get_control_presence())


def test_archived_campaign_rejects_actions_until_reopened(exalted):
    exalted.gwen.client.post(f"/campaigns/{exalted.id}/archive/", {"archived": "true"})
    assert "Archived (1)" in exalted.ana.client.get("/").text
    with pytest.raises(ConflictError, match="archived"):
        exalted.run_action("end-scene")
    exalted.gwen.client.post(f"/campaigns/{exalted.id}/archive/", {"archived": "false"})
    exalted.run_action("end-scene")
    assert exalted.campaign.state.scene == 2


def test_campaign_deletion_requires_matching_name(exalted, azure, legends):
    delete_url = f"/campaigns/{exalted.id}/delete/"
    assert "nothing was deleted" in get_flash_messages(exalted.gwen.client.post(delete_url, {"name": "The Shard Road"}))
    assert Campaign.objects.count() == 2
    exalted.gwen.client.post(delete_url, {"name": "the long noon "})
    assert Campaign.objects.get().pk == legends.id


@pytest.mark.parametrize("page", ["settings", "archive", "delete"])
def test_only_game_master_can_change_campaign(exalted, page):
    form_data = {"name": "The Long Noon", "archived": "true"}
    clients = (exalted.ana.client, exalted.olga.client, Client())
    responses = [client.post(f"/campaigns/{exalted.id}/{page}/", form_data) for client in clients]
    assert [response.status_code for response in responses] == [403, 404, 302]
    assert not exalted.campaign.archived


@pytest.mark.parametrize(
    ("name", "confirmation"),
    [("Ana's War", "ana\u2019s war"), ("Ana\u2019s War", "Ana's War"), ('"Noon" -- Again...', "“Noon” — Again…")],
)
def test_deletion_confirmation_ignores_typographic_punctuation(db, name, confirmation):
    game = CampaignFixture("exalted", name)
    game.gwen.client.post(f"/campaigns/{game.id}/delete/", {"name": confirmation})
    assert not Campaign.objects.exists()
