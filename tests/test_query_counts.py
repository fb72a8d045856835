"""Pins the query counts of common requests. No count may depend on the number of characters or log entries."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.factories import AZURE_SKY
from tests.support.wiki import WikiClient


def count_queries(send_request):
    with CaptureQueriesContext(connection) as captured:
        assert send_request().status_code < 300
    # Exclude savepoints and PostgreSQL's cross-process notification.
    return sum(not ("SAVEPOINT" in query["sql"] or "pg_notify" in query["sql"]) for query in captured)


@pytest.mark.parametrize("npc_count", [1, 50])
def test_query_counts_are_pinned(exalted, npc_count):
    azure = exalted.create_character("Azure Sky", **AZURE_SKY)
    exalted.run_action("create-character", name="Extra", npc=True, copies=npc_count)
    for _ in range(npc_count):
        exalted.run_action("roll", azure, dice=3)
    ana = exalted.ana
    gwen = exalted.gwen
    campaign_url = f"/campaigns/{exalted.id}/"
    roll_url = f"/characters/{azure}/actions/roll/"
    wiki = WikiClient(exalted, gwen)
    page_url = wiki.create_page("Nexus", "[[Azure Sky]] [[Inn 0]]", audience="table")["url"]
    for index in range(npc_count):
        wiki.create_page(f"Inn {index}", "[[Nexus]]", audience="table")
    requests = {
        "roll by page": lambda: ana.client.post(roll_url, {"dice": 5}, headers={"HX-Request": "true"}),
        "roll by API": lambda: ana.api_client.post(f"/api/v1{roll_url}", {"dice": 5}),
        "character page": lambda: ana.client.get(f"/characters/{azure}/"),
        "dashboard": lambda: gwen.client.get(campaign_url),
        "log page": lambda: ana.client.get(f"{campaign_url}log/"),
        "log by API": lambda: ana.api_client.get(f"/api/v1{campaign_url}log/"),
        "wiki page": lambda: ana.client.get(page_url),
        "search": lambda: ana.client.get(f"{campaign_url}search/?q=inn"),
    }
    counts = {}
    for name, send_request in requests.items():
        send_request()
        # Measure just after a write, as in real use, so that per-revision caches are stale.
        exalted.run_action("end-scene")
        counts[name] = count_queries(send_request)

    assert counts == {
        "roll by page": 12,
        "roll by API": 11,
        "character page": 6,
        "dashboard": 5,
        "log page": 7,
        "log by API": 4,
        "wiki page": 8,
        "search": 7,
    }
