"""Validates the OpenAPI document. Schemathesis calls every operation in-process, so no webhook is delivered."""

import os

import jsonschema_rs
import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from api.openapi.examples import EXAMPLES as REGISTERED_EXAMPLES
from api.serializers.base import ResponseSchema
from api.serializers.components import COMPONENT_NAMES
from api.views.schema import get_openapi_document
from integrations.webhooks.services import create_webhook
from rules.registry import GAMES
from rules.rising_legends.options import REALISTIC_RULES
from tests.support.factories import AZURE_SKY, CampaignFixture

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
MAX_EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "4"))
"""The number of examples per operation. Increase it for a longer fuzzing run."""
INVALID_VALUES = [-1, 10**30, 0.5, True, None, "", "a\0b", "x" * 60_000, [[]], {"a.b": {"": None}}]
GAME_OPTIONS = {"exalted": {}, "rising_legends": {"realistic_rules": list(REALISTIC_RULES)}}


def test_openapi_document_is_valid_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")


def test_shared_action_has_separate_input_schema_per_game():
    schemas = get_openapi_document()["components"]["schemas"]
    inputs = [schemas[option["$ref"].rpartition("/")[2]] for option in schemas["EndStoryRequest"]["anyOf"]]
    assert ["decisions" in schema["properties"] for schema in inputs] == [True, False]


def test_every_registered_name_is_a_component():
    components = {name.removesuffix("Request") for name in get_openapi_document()["components"]["schemas"]}
    assert {*COMPONENT_NAMES.values(), *REGISTERED_EXAMPLES} <= components


def test_every_response_schema_has_a_component_name():
    get_openapi_document()
    assert [schema.__name__ for schema in ResponseSchema.__subclasses__() if schema not in COMPONENT_NAMES] == ["Page"]


def test_every_example_matches_its_schema():
    components = get_openapi_document()["components"]
    for name, schema in components["schemas"].items():
        for example in schema.get("examples", ()):
            assert jsonschema_rs.is_valid(schema | {"components": components}, example), name


@pytest.fixture
def persistent_connection():
    """Keep the connection open between requests, as Django's test client does, to preserve the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.parametrize("system", GAMES)
def test_fuzzed_requests_return_no_500_and_match_schema(mock_network, persistent_connection, system):
    game = CampaignFixture(system, **GAME_OPTIONS[system])
    character = game.create_character("Azure Sky", **AZURE_SKY if system == "exalted" else {})
    webhook_data = {"kind": "discord", "url": "https://discord.invalid/api/webhooks/1/x"}
    webhook = create_webhook(game.get_member(game.gwen), webhook_data, "http://testserver/").pk
    existing_ids = {"campaign_id": game.id, "character_id": character, "webhook_id": webhook}
    schema = schemathesis.openapi.from_dict(get_openapi_document())
    schema.app = get_wsgi_application()
    other_games = tuple(other.title for other in GAMES.values() if other.key != system)
    operations = [result.ok() for result in schema.get_all_operations()]
    headers = {"Authorization": f"Bearer {game.gwen.token}", "Accept-Encoding": "identity"}
    successful_tags = set()

    def fuzz_operation(operation):
        @settings(max_examples=MAX_EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(), st.data())
        def call_operation(case, data):
            case.path_parameters |= {
                name: existing_ids[name] for name in existing_ids.keys() & case.path_parameters.keys()
            }
            if case.call_and_validate(headers=headers, checks=CHECKS).status_code < 300:
                successful_tags.add(operation.tags[0])
            # Repeat with one invalid field. Schemathesis's own negative mode takes over a second for each operation.
            fields = case.body if case.media_type == "application/json" else case.query
            if isinstance(fields, dict) and fields:
                fields[data.draw(st.sampled_from(sorted(fields)))] = data.draw(st.sampled_from(INVALID_VALUES))
                case.call_and_validate(headers=headers, checks=CHECKS)

        call_operation()

    for operation in operations:
        if not operation.tags[0].startswith(other_games):
            # Roll back, or a call that archives the campaign would make all later calls fail.
            with transaction.atomic():
                fuzz_operation(operation)
                transaction.set_rollback(True)
    assert mock_network == []
    assert successful_tags >= {"Campaigns", "Characters", "Log", "Shared actions", f"{GAMES[system].title} actions"}
