from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import Token
from api.views.schema import get_openapi_document
from tests.support.factories import JSONClient


def create_token_client(user_fixture, **restrictions):
    return JSONClient(
        headers={
            "Authorization": f"Bearer {Token.objects.create_token(user_fixture.user, 'limited', **restrictions)[1]}"
        }
    )


def iter_operations(game, character):
    """Yield the method and path of every documented operation, so that new endpoints are tested automatically."""
    existing_ids = {"campaign_id": game.id, "character_id": character}
    for path, operations in get_openapi_document()["paths"].items():
        for method, operation in operations.items():
            values = {
                parameter["name"]: parameter["schema"].get("enum", [1])[0]
                for parameter in operation.get("parameters", ())
            }
            yield method, path.format_map(values | existing_ids)


def test_every_endpoint_returns_401_without_token(exalted, azure):
    statuses = {
        (method, path): getattr(JSONClient(), method)(path).status_code
        for method, path in iter_operations(exalted, azure)
    }
    assert {operation: status for operation, status in statuses.items() if status != 401} == {}


def test_campaign_token_gets_404_for_other_campaigns(exalted, azure, legends):
    api_client = create_token_client(exalted.gwen, campaign_id=legends.id)
    for method, path in iter_operations(exalted, azure):
        if exalted.id in path or azure in path:
            assert getattr(api_client, method)(path).status_code == 404, (method, path)
    assert [campaign["id"] for campaign in api_client.get("/api/v1/campaigns/").json()["results"]] == [legends.id]


def test_read_token_cannot_write_even_for_game_master(exalted):
    own_character = exalted.create_character("Own", actor=exalted.gwen)
    api_client = create_token_client(exalted.gwen, scope="read")
    revision = exalted.campaign.revision
    for method, path in iter_operations(exalted, own_character):
        if method != "get":
            assert 400 <= getattr(api_client, method)(path).status_code < 500, (method, path)
    assert exalted.campaign.revision == revision
    assert (
        api_client.post(f"/api/v1/characters/{own_character}/actions/roll/", {"dice": 1}).json()["detail"]
        == "This token only reads."
    )


def test_play_token_limits_game_master_to_player_permissions(exalted, azure, campaign_url):
    own_character = exalted.create_character("Own", actor=exalted.gwen)
    spy = exalted.create_character("Spy", npc=True, hidden=True)
    api_client = create_token_client(exalted.gwen, scope="play")
    statuses = [
        api_client.post(f"/api/v1/characters/{character}/actions/roll/", {"dice": 1}).status_code
        for character in (own_character, azure, spy)
    ]
    assert statuses == [201, 403, 404]
    assert api_client.post(campaign_url + "actions/end-scene/").status_code == 403
    assert [api_client.get(campaign_url + path).status_code for path in ("invites/", "webhooks/")] == [403, 403]


@pytest.mark.parametrize("limit", ["scope", "campaign_id"])
def test_restricted_token_cannot_create_join_or_leave_campaign(exalted, campaign_url, limit):
    restrictions = {limit: "play" if limit == "scope" else exalted.id}
    code = exalted.gwen.api_client.post(campaign_url + "invites/").json()["code"]
    assert (
        create_token_client(exalted.gwen, **restrictions)
        .post("/api/v1/campaigns/", {"name": "X", "system": "exalted"})
        .status_code
        == 403
    )
    assert create_token_client(exalted.olga, **restrictions).post(f"/api/v1/invites/{code}/accept/").status_code == 403
    assert create_token_client(exalted.ana, **restrictions).delete(campaign_url + "members/2/").status_code == 403


def test_expired_token_is_rejected_despite_valid_session(exalted, campaign_url):
    api_client = create_token_client(exalted.ana, expires_at=timezone.now() - timedelta(seconds=1))
    api_client.force_login(exalted.ana.user)
    response = api_client.get(campaign_url)
    assert (response.status_code, response.json()["code"], response["WWW-Authenticate"]) == (401, "bad_token", "Bearer")


def test_session_write_requires_csrf_token(exalted, campaign_url):
    client = JSONClient(enforce_csrf_checks=True)
    client.force_login(exalted.gwen.user)
    assert client.post(campaign_url + "actions/end-scene/").json()["code"] == "csrf"
    client.get("/api/v1/docs/")
    headers = {"X-CSRFToken": client.cookies["csrftoken"].value}
    assert client.post(campaign_url + "actions/end-scene/", headers=headers).json()["token"] is None


def test_cors_allows_tokens_but_not_cookies(exalted, campaign_url):
    origin = {"Origin": "https://overlay.example"}
    preflight = Client().options(campaign_url, headers=origin | {"Access-Control-Request-Method": "POST"})
    assert {"authorization", "idempotency-key", "last-event-id"} <= {
        *preflight["Access-Control-Allow-Headers"].split(", ")
    }
    for response in (
        preflight,
        exalted.ana.api_client.get(campaign_url, headers=origin),
        exalted.ana.client.get(campaign_url, headers=origin),
    ):
        assert response["Access-Control-Allow-Origin"] == "*"
        assert "Access-Control-Allow-Credentials" not in response
    assert "Access-Control-Allow-Origin" not in exalted.ana.client.get("/", headers=origin)
