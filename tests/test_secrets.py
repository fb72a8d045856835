"""No route returns data that the viewer may not read.

The routes come from the URLconf, so a new one is tested automatically, or fails here until its parameters are given
values. A marker string detects leaked text. A leaked number, count or order is detected as a difference between the
responses of two campaigns that differ only in their secrets.
"""

import re
from contextlib import contextmanager
from itertools import product
from os.path import commonprefix
from urllib.parse import urlencode

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver

from accounts.models import Token, TokenScope
from characters.visibility import get_public_viewer
from integrations.webhooks.backends import discord, signed
from integrations.webhooks.queue import enqueue_next_batch
from integrations.webhooks.schemas import generate_secret
from play.actions import get_actions
from rules.registry import GAMES
from tests.support.factories import JSONClient
from tests.support.secret_markers import SecretMarkerCampaign
from tests.support.wiki import read_zip

PARAMETER_PATTERN = re.compile(r"<(?:\w+:)?(\w+)>")
# Routes that return no campaign data, and are slow or need a one-time link.
EXCLUDED_ROUTES = {
    "^api/",
    "api/v1/",
    "api/v1/schema/",
    "api/v1/docs/",
    "accounts/link/<slug:secret>/",
    "accounts/everyone/",
}
# Values that differ between any two campaigns: hashes, CSRF tokens, timestamps, cache keys and account ids.
VOLATILE_PATTERN = re.compile(
    r"[0-9a-zA-Z]{64}|\d{4}-\d\d-\d\d[ T]\d\d:\d\d[\d:.]*|data-cache-key=\"[^\"]*|data-draft-key=\"\d+|<!--\[\w+"
)


def iter_routes(patterns=None, prefix=""):
    for pattern in patterns or get_resolver().url_patterns:
        if isinstance(pattern, URLResolver):
            yield from iter_routes(pattern.url_patterns, prefix + str(pattern.pattern))
        elif (route := prefix + str(pattern.pattern)) not in EXCLUDED_ROUTES:
            yield route


def get_parameter_values(game, route, parameter):
    rules = game.campaign.game
    scope = "character" if "<slug:character_id>" in route else "campaign"
    if parameter in {"name", "action", "question"}:
        definitions = rules.questions if "/questions/" in route else get_actions(rules)
        return [name for name in definitions if definitions[name].scope == scope]
    if parameter == "number" and "/messages/" in route:
        return game.message_numbers
    values_by_parameter = {
        "campaign_id": [game.id],
        "character_id": [game.azure, game.jade, game.thug, game.spy],
        "number": range(1, game.campaign.head + 1) if "/log/" in route else [1, 2],
        "field": [*rules.chart_fields, "concept", "items"],
        "part": ["story", "scene"],
        "kind": ["title", "shared", "private", "game_master"],
        "scene_id": game.scene_ids,
        "subject": ["story", "session"],
        "page_id": game.page_ids,
        "version": [1, 2, 3],
        "picture_name": game.picture_names,
        "invite_id": [game.invite.pk],
        "webhook_id": [game.webhook.pk],
        "delivery_id": [game.delivery.pk],
        "user_id": [game.gwen.user.pk],
        "token_id": [0],
        "code": ["guessed"],
    }
    assert parameter in values_by_parameter, (
        f"Add values for <{parameter}> to get_parameter_values, so that {route} is tested."
    )
    return values_by_parameter[parameter]


def get_query_params(game, route):
    characters = [{"character": object_id} for object_id in (game.azure, game.thug, game.spy)]
    if route.endswith(("/log/", "/log/news/", "/log/export/")):
        search_terms = [
            "xqa",
            "xqb",
            "thug",
            "someone",
            "botch",
            "fail",
            "limit",
            "wits",
            "modifier",
            "goes",
            "7",
            "turn",
        ]
        outcomes = [{"outcome": outcome} for outcome in ("success", "failure", "botch")]
        return [
            {},
            {"after": 0},
            {"player": 1},
            {"story": 1},
            {"kind": "talk"},
            {"kind": "rolls"},
            *characters,
            *outcomes,
            *({"q": term} for term in search_terms),
        ]
    if route.endswith(("/search/", "/wiki/complete/")):
        return [
            {"q": term} for term in ("", "xq", "inn", "lair", "cellar", "jade", "thug", "someone", "botch", "limit")
        ]
    if route.endswith("/characters/"):
        return [{}, {"q": "xq"}, {"page": 2}]
    if route.endswith("/charts/"):
        return [
            character_filter | {"field": field}
            for character_filter in [{}, *characters]
            for field in game.campaign.game.chart_fields
        ]
    if "/questions/" in route:
        return (
            [{"dice": 3, "virtue": "valor", "skill": "poise", "remove": 1, "concealment": 1}]
            if "api/" not in route
            else [{}, {"dice": 3}, {"virtue": "valor"}, {"skill": "poise"}]
        )
    return {"live/": [{"campaign": game.id}], "api/v1/campaigns/<slug:campaign_id>/stream/": [{"after": 0}]}.get(
        route, [{}]
    )


@contextmanager
def rollback_transaction():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def read_body(response):
    content = response.getvalue()
    if response.get("Content-Type") == "application/zip":
        content = b" ".join(name.encode() + file for name, file in read_zip(content).items())
    return content.decode(errors="replace")


def request_all_routes(game, page_client, api_client, *, include_writes=True, **extra_query):
    """Yield (route, request description, status code, Location header and body) for each request."""
    for route in iter_routes():
        client = api_client if route.startswith("api/") else page_client
        if client is None:
            continue
        names = PARAMETER_PATTERN.findall(route)
        for path_args, query in product(
            product(*(get_parameter_values(game, route, name) for name in names)), get_query_params(game, route)
        ):
            path = "/" + PARAMETER_PATTERN.sub("{}", route).format(*path_args) + "?" + urlencode(query | extra_query)
            requests = [("GET", {})]
            if client is page_client and re.search("/log/$|/why/", route):
                requests.append(("GET", {"HX-Request": "true"}))
            if include_writes and "<" in route and not query:
                requests += [
                    (method, {})
                    for method in (
                        ["POST", "PATCH", "PUT", "DELETE"]
                        if client is api_client and "/actions/" not in route
                        else ["POST"]
                    )
                ]
            for method, headers in requests:
                with rollback_transaction():
                    response = client.generic(method, path, headers=headers)
                    body = read_body(response)
                assert response.status_code < 500
                yield (
                    route,
                    f"{method} {path} {headers}",
                    response.status_code,
                    f"{response.get('Location')} {VOLATILE_PATTERN.sub('', body)}",
                )


def find_markers(game, text):
    return {marker for marker in game.markers if marker in text.lower()}


@pytest.fixture(params=GAMES)
def campaign_factory(request, db, monkeypatch):
    @contextmanager
    def create_campaign(variant=0):
        with rollback_transaction():
            yield SecretMarkerCampaign(request.param, variant, monkeypatch)

    return create_campaign


def test_game_master_can_read_every_route_and_every_marker_that_was_not_erased(campaign_factory):
    with campaign_factory() as game:
        responses = list(request_all_routes(game, game.gwen.client, game.gwen.api_client, include_writes=False))
        readable = {route for route, _, status, _ in responses if status != 405 and "<slug:code>" not in route}
        assert readable - {route for route, _, status, _ in responses if status < 400} == set()
        all_text = " ".join(text for *_, text in responses)
        assert find_markers(game, all_text) == game.markers
        assert [marker for marker in game.removed_markers if marker in all_text] == []


def request_as_player(game):
    return request_all_routes(game, game.ben.client, game.ben.api_client)


def request_as_spectator(game):
    return request_all_routes(game, game.sam.client, game.sam.api_client)


def request_with_read_token(game):
    _, secret = Token.objects.create_token(game.gwen.user, "overlay", scope=TokenScope.READ)
    return request_all_routes(game, None, JSONClient(headers={"Authorization": f"Bearer {secret}"}))


def request_with_view_as(game):
    return request_all_routes(
        game, game.gwen.client, None, include_writes=False, **{"as": game.get_member(game.ben).number}
    )


@pytest.mark.parametrize(
    "send_requests", [request_as_player, request_as_spectator, request_with_read_token, request_with_view_as]
)
def test_responses_to_other_viewers_contain_no_secrets(campaign_factory, send_requests):
    responses_by_variant = []
    for variant in (0, 1):
        with campaign_factory(variant) as game:
            ids = [game.id, *game.campaign.characters.order_by("number").values_list("pk", flat=True)]
            ids += [*game.page_ids, *game.scene_ids, *game.picture_names]
            responses = []
            for route, request, status, text in send_requests(game):
                assert find_markers(game, text) == set(), request
                for secret_id in game.secret_ids:
                    assert secret_id not in text or secret_id in request, request
                    assert status in {403, 404, 405} or secret_id not in request.partition("?")[0], request
                for index, object_id in enumerate(ids):
                    text = text.replace(object_id, f"id{index}")
                if "accounts/" not in route:
                    responses.append((request, f"{status} {text}"))
            responses_by_variant.append(responses)
    for (request, first), (_, second) in zip(*responses_by_variant, strict=True):
        prefix_length = len(commonprefix([first, second]))
        assert first[prefix_length:][:200] == second[prefix_length:][:200], (
            f"{request}, after {first[:prefix_length][-200:]}"
        )


def test_webhook_payloads_contain_no_secrets(campaign_factory):
    with campaign_factory() as game:
        game.campaign.webhooks.update(secret=generate_secret())
        game.markers |= game.removed_markers
        while game.webhook.cursor < game.campaign.head:
            enqueue_next_batch(game.webhook)
            game.webhook = game.campaign.webhooks.get()
        spectator = get_public_viewer(game.campaign)
        payloads = [
            build_message(delivery, spectator.get_entry_or_404(delivery.entry)).body.decode()
            for delivery in game.webhook.deliveries.all()
            for build_message in (discord.build_message, signed.build_message)
        ]
        assert "Someone: A voice in the dark." in " ".join(payloads)
        assert find_markers(game, " ".join(payloads)) == set()


@pytest.mark.parametrize("username", ["rita", "olga"], ids=["removed", "outsider"])
def test_campaign_routes_return_404_to_non_members(campaign_factory, username):
    with campaign_factory() as game:
        person = getattr(game, username)
        game.markers |= {"the long noon", "azure", "thug"}
        for route, request, status, text in request_all_routes(game, person.client, person.api_client):
            assert find_markers(game, text) <= find_markers(game, request), request
            if "campaign_id" in route or "character_id" in route or route == "live/":
                assert status in {404, 405}, request
