"""`last_seen_entry`: a request is rejected if a later entry changed a field that it would change."""

from contextlib import nullcontext
from itertools import cycle

import pytest

from core.exceptions import ConflictError
from play.staleness import check_not_stale
from tests.support.factories import CampaignFixture

COMPELLING_ROLL = {"virtue": "valor", "faces": {"virtue": [8, 8, 8, 8]}}


def post_action(game, user, action, character_id=None, /, **data):
    subject = f"characters/{character_id}" if character_id else f"campaigns/{game.id}"
    return user.api_client.post(f"/api/v1/{subject}/actions/{action}/", data)


def assert_stale(response):
    assert (response.status_code, response.json()["code"]) == (409, "stale")


@pytest.fixture(params=["exalted", "rising_legends"])
def any_game(db, request):
    return CampaignFixture(request.param)


@pytest.mark.parametrize("action", ["end-scene", "end-story", "advance-time"])
def test_second_request_with_same_last_seen_entry_is_stale(any_game, action):
    assert post_action(any_game, any_game.gwen, action, last_seen_entry=0).status_code == 201
    assert_stale(post_action(any_game, any_game.gwen, action, last_seen_entry=0))
    assert any_game.campaign.head == 1
    assert post_action(any_game, any_game.gwen, action, last_seen_entry=1).status_code == 201
    assert post_action(any_game, any_game.gwen, action).status_code == 201


@pytest.mark.parametrize("user_names", [("ana", "gwen"), ("gwen", "ana")])
def test_simultaneous_next_turn_requests_pass_one_turn(any_game, user_names):
    fighters = [any_game.create_character(name) for name in ("First", "Second", "Third")]
    head = any_game.run_action("set-turn-order", characters=fighters).number
    first, second = (
        post_action(any_game, getattr(any_game, name), "next-turn", last_seen_entry=head) for name in user_names
    )
    assert first.status_code == 201
    assert_stale(second)
    assert any_game.campaign.state.turn == 2


def test_override_does_not_apply_to_newer_compulsion(exalted, azure):
    head = exalted.run_action("virtue-roll", azure, **COMPELLING_ROLL).number
    exalted.run_action("give-in", azure)
    exalted.run_action("virtue-roll", azure, **COMPELLING_ROLL)
    assert_stale(post_action(exalted, exalted.ana, "override-virtue", azure, last_seen_entry=head))
    assert exalted.get_sheet(azure).compulsion


def test_later_change_to_other_field_is_not_stale(exalted, azure):
    head = exalted.run_action("virtue-roll", azure, **COMPELLING_ROLL).number
    exalted.run_action("take-damage", azure, kind="bashing", levels=1)
    assert post_action(exalted, exalted.ana, "override-virtue", azure, last_seen_entry=head).status_code == 201


@pytest.mark.parametrize(
    ("npc", "audience", "is_readable"), [(False, "table", True), (False, "private", False), (True, "table", False)]
)
def test_only_changes_that_player_can_read_make_request_stale(exalted, npc, audience, is_readable):
    target = exalted.create_character("Target", npc=npc, actor=None if npc else exalted.ben)
    changes = exalted.run_action("take-damage", target, kind="bashing", levels=1, audience=audience).body.changes
    with pytest.raises(ConflictError, match="Entry 2 changed Health"):
        check_not_stale(exalted.get_member(exalted.gwen), changes, last_seen_entry=1)
    with pytest.raises(ConflictError) if is_readable else nullcontext():
        check_not_stale(exalted.get_member(exalted.ana), changes, last_seen_entry=1)


def test_staleness_cannot_be_used_to_discard_unfavorable_rolls(exalted, azure, monkeypatch):
    exalted.run_action("virtue-roll", azure, **COMPELLING_ROLL)
    exalted.run_action("give-in", azure)
    # The first four dice fail, which changes no field. The next four compel.
    zero_based_faces = cycle([1] * 4 + [7] * 4)
    monkeypatch.setattr("rules.engine.dice.secrets.randbelow", lambda sides: next(zero_based_faces))
    response = post_action(exalted, exalted.ana, "virtue-roll", azure, virtue="valor", last_seen_entry=0)
    assert response.status_code == 201
    assert exalted.get_sheet(azure).compulsion
