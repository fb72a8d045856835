"""On SQLite, an action on large sheets is computed without the write lock that all campaigns share."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from core.exceptions import ConflictError
from play.services import actions
from tests.support.factories import CampaignFixture
from tests.support.large_sheets import build_charms

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.django_db(transaction=True)]


@pytest.fixture
def party(exalted):
    return [exalted.create_character(name, charms=build_charms(200)) for name in ("Tome", "Codex")]


def run_during_award(monkeypatch, operation, times=1):
    """Run `operation` on another thread just after the award's rule has executed, the first `times` times."""
    execute_action = actions.execute_action
    remaining = iter(range(times))

    def run_and_close_connection():
        operation()
        connection.close()

    def execute_and_interleave(context, action, *arguments):
        result = execute_action(context, action, *arguments)
        if action.name == "award-experience" and next(remaining, None) is not None:
            pool = ThreadPoolExecutor(1)
            pool.submit(run_and_close_connection).result(timeout=30)
            pool.shutdown()
        return result

    monkeypatch.setattr(actions, "execute_action", execute_and_interleave)


def test_other_campaign_can_write_while_a_large_action_is_computed(exalted, party, monkeypatch):
    other = CampaignFixture("exalted", "Another table")
    run_during_award(monkeypatch, lambda: other.run_action("end-scene"))

    exalted.run_action("award-experience", points=3)

    assert other.campaign.state.scene == 2
    assert [exalted.get_sheet(character).experience.awarded for character in party] == [3, 3]


def test_concurrent_change_to_the_same_sheet_is_not_lost(exalted, party, monkeypatch):
    run_during_award(monkeypatch, lambda: exalted.run_action("adjust", party[0], field="limit", by=1), times=2)

    exalted.run_action("award-experience", points=3)

    sheet = exalted.get_sheet(party[0])
    assert (sheet.limit, sheet.experience.awarded) == (2, 3)
    assert [entry.action for entry in exalted.get_log_payloads()[-3:]] == ["adjust", "adjust", "award-experience"]


def test_large_action_is_refused_if_every_attempt_conflicts(exalted, party, monkeypatch):
    run_during_award(
        monkeypatch, lambda: exalted.run_action("roll", party[0], dice=1), times=actions.MAX_OPTIMISTIC_ATTEMPTS
    )

    with pytest.raises(ConflictError, match="kept changing"):
        exalted.run_action("award-experience", points=3)
    assert exalted.get_sheet(party[0]).experience.awarded == 0


def test_repeated_large_action_is_applied_once(exalted, party):
    url = f"/api/v1/campaigns/{exalted.id}/actions/award-experience/"

    first, second = (exalted.gwen.api_client.post(url, {"points": 3}, headers={"Idempotency-Key": "a"}) for _ in "12")

    assert first.json() == second.json()
    assert exalted.get_sheet(party[0]).experience.awarded == 3
