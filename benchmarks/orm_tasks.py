"""Benchmark tasks that use the ORM. They run in a process that has Django set up on the server's database."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, replace
from itertools import batched
from typing import Any

from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from audit.index import build_rows
from audit.payload import EntryPayload, HashedEntry, hash_entry
from audit.services import insert_rows
from benchmarks.client import Request
from benchmarks.wiki_workload import generate_pages
from benchmarks.workloads import WORKLOADS
from campaigns.models import Campaign, Role
from campaigns.services.campaigns import create_campaign
from campaigns.services.members import add_member
from characters.models import Character
from core.exceptions import ApplicationError
from journal.models import WikiPage
from journal.wiki.revisions import insert_pages
from rules.engine.executor import ActionResult
from rules.engine.sheets import IdentityFields
from rules.registry import GAMES
from tests.rules.in_memory import PLAYER, InMemoryCampaign


def seed_campaign(
    system: str, usernames: list[str], party_size: int, npc_count: int, entry_count: int
) -> tuple[str, list[str], list[str]]:
    """Simulate a campaign in memory with the real rules and store it. Return its id, party ids and NPC ids."""
    workload = WORKLOADS[system]
    game_master, *players = (User.objects.get(username=name) for name in usernames)
    campaign = create_campaign(game_master, "Benchmark", system, options=workload.options).campaign
    for user in players:
        add_member(campaign, user, Role.PLAYER)

    simulation = InMemoryCampaign(GAMES[system], seed=entry_count, **workload.options)
    party_ids = [
        simulation.create_character(
            f"Hero {number}", by=replace(PLAYER, member=2 + number % len(players)), **workload.sheet
        )
        for number in range(party_size)
    ]
    npc_ids = [simulation.create_character(f"Foe {number}", npc=True, **workload.sheet) for number in range(npc_count)]
    chain = _generate_entries(
        campaign, simulation, workload.generate_actions(party_ids, npc_ids, random.Random(entry_count)), entry_count
    )
    for batch in batched(chain, 500, strict=False):
        with transaction.atomic():
            insert_rows(build_rows(campaign.pk, batch))
    campaign.save_and_notify(
        head=len(simulation.log), head_hash=campaign.head_hash, stored_state=simulation.fields[None], has_rolled=True
    )

    versions = {change.character: result.number for result in simulation.log for change in result.changes}
    rows = []
    for record in simulation.get_all():
        stored_fields = {"system": system, "stored_sheet": record.stored_sheet, "version": versions[record.number]}
        identity = {field: getattr(record, field) for field in IdentityFields.model_fields}
        rows.append(Character(campaign=campaign, number=record.number, **stored_fields, **identity))
    ids = [row.pk for row in Character.objects.bulk_create(rows)]
    return campaign.pk, ids[:party_size], ids[party_size:]


def _generate_entries(
    campaign: Campaign, simulation: InMemoryCampaign, action_calls: Iterator[Any], entry_count: int
) -> Iterator[HashedEntry]:
    action_names = ["create-character"] * len(simulation.log)
    for number in range(1, max(entry_count, len(simulation.log)) + 1):
        state = simulation.state
        while len(simulation.log) < number:
            action, character, data = next(action_calls)
            with suppress(ApplicationError):
                simulation.run_action(action, character, **data)
                action_names.append(action)
        result_fields = {field.name: getattr(simulation.log[number - 1], field.name) for field in fields(ActionResult)}
        state_fields = {"story": state.story, "scene": state.scene, "day": state.day}
        actor_fields = {
            "member": 1 + number % 2,
            "actor": ("gwen", "ana")[number % 2],
            "action": action_names[number - 1],
        }
        hashed_entry = hash_entry(
            EntryPayload(
                number=number,
                previous=campaign.head_hash,
                at=timezone.now(),
                **actor_fields,
                **state_fields,
                **result_fields,
            )
        )
        campaign.head_hash = hashed_entry.hash
        yield hashed_entry


def seed_wiki(campaign_id: str, page_count: int) -> None:
    pages = [WikiPage(campaign_id=campaign_id, updated_by=1, **fields) for fields in generate_pages(page_count)]
    with transaction.atomic():
        insert_pages(pages)


def analyze_database() -> None:
    """Update PostgreSQL's planner statistics, as autovacuum would while a log of this size accumulates."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


def count_queries(request: Request) -> int:
    """Return the number of SQL statements that `request` runs, excluding BEGIN and COMMIT."""
    client = Client(enforce_csrf_checks=True, SERVER_NAME="127.0.0.1")
    headers = dict(request.headers)
    client.cookies.load(headers.pop("Cookie", ""))
    content_type = headers.pop("Content-Type", "")
    with CaptureQueriesContext(connection) as captured:
        response = client.generic(request.method, request.path, request.body or "", content_type, headers=headers)
    assert response.status_code < 300, response
    return sum(query["sql"].split()[0] not in {"BEGIN", "COMMIT"} for query in captured)
