import pytest
from django.core.cache import cache
from django.test import Client

from api.throttling import AccountThrottle


def parse_error(response):
    error = response.json()
    assert error.keys() == {"code", "detail", "fields"}
    assert error["detail"].endswith(".")
    return response.status_code, error["code"]


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b"null", b'{"days": NaN}', b'{"note": "\\ud800"}', b'{"note": "\xe9"}', b'{"a":' * 5_000],
    ids=["truncated", "list", "null", "NaN", "lone surrogate", "not UTF-8", "deeply nested"],
)
def test_body_that_is_not_json_object_returns_400(exalted, campaign_url, body):
    assert parse_error(exalted.gwen.api_client.post(campaign_url + "actions/advance-time/", body)) == (400, "bad_json")
    assert exalted.campaign.head == 0


@pytest.mark.parametrize(
    ("action", "body", "expected_detail"),
    [
        ("roll", {"dice": -3}, "Dice must be at least"),
        ("roll", {"dice": 10_000}, "at most"),
        ("roll", {"dice": "many"}, "whole number"),
        ("roll", {"dice": 1, "faces": {"roll": [0]}}, "no face 0"),
        ("roll", {"dice": 3, "faces": {"roll": [5]}}, "needs 3 faces"),
        ("roll", {"dice": 1, "note": "a\0b"}, "not allowed"),
        ("edit-character", {"version": 1, "sheet": {"virtues": {"valor": 11}}}, "Valor must be at most"),
    ],
)
def test_invalid_input_returns_reason_and_changes_nothing(exalted, azure, action, body, expected_detail):
    response = exalted.ana.api_client.post(f"/api/v1/characters/{azure}/actions/{action}/", body)
    assert parse_error(response)[0] == 400
    assert expected_detail in response.json()["detail"]
    assert exalted.campaign.head == 1


@pytest.mark.parametrize(
    ("body", "content_type"),
    [(b"", ""), (b"", "application/x-www-form-urlencoded"), (b"\xef\xbb\xbf{}\r\n", "application/json; charset=utf-8")],
)
def test_action_without_input_accepts_any_empty_body(exalted, campaign_url, body, content_type):
    assert (
        exalted.gwen.api_client.generic("POST", campaign_url + "actions/end-scene/", body, content_type).status_code
        == 201
    )


def test_framework_errors_use_standard_error_body(exalted, campaign_url):
    api_client = exalted.gwen.api_client
    end_scene_url = campaign_url + "actions/end-scene/"
    assert parse_error(Client().get(campaign_url)) == (401, "not_authenticated")
    assert parse_error(exalted.ana.api_client.post(end_scene_url)) == (403, "forbidden")
    for missing_url in (
        "/api/",
        "/api/v1/nothing/",
        campaign_url[:-1],
        campaign_url + "actions/fly/",
        "/api/v1/campaigns/a%00b/",
    ):
        assert parse_error(api_client.post(missing_url)) == (404, "not_found")
    assert parse_error(api_client.get(end_scene_url)) == (405, "method_not_allowed")
    assert parse_error(api_client.post(end_scene_url, {"note": "x" * 3_000_000})) == (413, "too_large")
    assert parse_error(api_client.post(end_scene_url, "a=b", "application/x-www-form-urlencoded")) == (
        415,
        "unsupported_media_type",
    )
    assert parse_error(api_client.get(campaign_url + "stream/?after=x", headers={"Accept": "text/event-stream"})) == (
        400,
        "bad_input",
    )


def test_rate_limit_throttles_one_account_for_one_minute(exalted, campaign_url, settings, monkeypatch):
    settings.BRINK_RATE_LIMIT = 2
    cache.clear()
    monkeypatch.setattr(AccountThrottle, "timer", lambda self: now)
    now = 100
    assert [client.get(campaign_url).status_code for client in (exalted.ana.api_client, exalted.ana.client)] == [
        200,
        200,
    ]
    now = 145
    response = exalted.ana.api_client.get(campaign_url)
    assert (*parse_error(response), response["Retry-After"]) == (429, "too_many", "15")
    assert exalted.ben.api_client.get(campaign_url).status_code == 200
    now = 160
    assert exalted.ana.api_client.get(campaign_url).status_code == 200


@pytest.mark.parametrize("path", ["log/", "log/export/", "characters/", "members/"])
def test_unknown_query_parameter_is_named_in_error(exalted, campaign_url, path):
    response = exalted.gwen.api_client.get(f"{campaign_url}{path}?charcter=x")
    assert (response.status_code, list(response.json()["fields"])) == (400, ["charcter"])
