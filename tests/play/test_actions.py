from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from core.exceptions import ConflictError, ForbiddenError, InvalidInputError, NotFoundError
from play.idempotency import IdempotencyKey
from play.services.actions import run_action
from rules.engine.dice import FacesRequiredError
from tests.support.factories import CampaignFixture

SUCCESSFUL_VIRTUE_ROLL = {"virtue": "valor", "faces": {"virtue": [8, 7, 4, 2]}}


def test_action_saves_sheet_and_appends_one_entry(exalted, azure):
    exalted.run_action("virtue-roll", azure, actor=exalted.ana, **SUCCESSFUL_VIRTUE_ROLL)
    entry = exalted.run_action("override-virtue", azure, actor=exalted.ana, faces={"limit": [9, 7, 6, 3, 2, 1]})

    assert (entry.number, entry.body.actor) == (3, "ana")
    assert ("limit", 0, 1) in [(change.field, change.before, change.after) for change in entry.body.changes]
    assert (exalted.get_sheet(azure).limit, exalted.get_character(azure).version) == (1, 3)
    assert exalted.campaign.head_hash == entry.hash


@pytest.mark.parametrize(
    ("user_name", "action", "data", "expected_error"),
    [
        ("ana", "limit-break", {}, ForbiddenError),
        ("ben", "virtue-roll", {"virtue": "valor"}, ForbiddenError),
        ("sam", "virtue-roll", {"virtue": "valor"}, ForbiddenError),
        ("ana", "override-virtue", {}, ConflictError),
        ("ana", "virtue-roll", {"virtue": "valor", "faces": {"virtue": [8, 7, 4, 0]}}, InvalidInputError),
        ("ana", "virtue-roll", {"virtue": "valor", "faces": {"virtue": [8, 7, 4, 2, 1]}}, InvalidInputError),
        ("ana", "virtue-roll", {"virtue": "valor", "audience": "blind"}, InvalidInputError),
        ("ana", "adjust", {"field": "limit", "by": True}, InvalidInputError),
        ("ana", "virtue-roll", {"virtue": "valor", "note": "a\x00b"}, InvalidInputError),
        ("ana", "virtue-roll", {"virtue": "valor", "note": "\ud800"}, InvalidInputError),
        ("gwen", "end-scene", {}, NotFoundError),
    ],
)
def test_rejected_action_changes_neither_sheet_nor_log(exalted, azure, user_name, action, data, expected_error):
    before = exalted.get_sheet(azure)
    with pytest.raises(expected_error):
        exalted.run_action(action, azure, actor=getattr(exalted, user_name), **data)
    assert (exalted.get_sheet(azure), exalted.campaign.head) == (before, 1)


def test_players_cannot_type_faces_when_campaign_disallows_it(db):
    game = CampaignFixture("exalted", players_type_dice=False)
    solar = game.create_character("Solar")
    with pytest.raises(ForbiddenError, match="can't type dice"):
        game.run_action("virtue-roll", solar, actor=game.ana, virtue="valor", faces={"virtue": [8]})
    assert game.run_action("virtue-roll", solar, virtue="valor", faces={"virtue": [8]}).body.rolls[0].typed


@pytest.mark.parametrize("faces", [[8, 7, 4, 2], [2, 2, 2, 2]], ids=["repeat raises error", "repeat is valid"])
def test_repeated_idempotency_key_returns_first_entry(exalted, azure, faces):
    idempotency_key = IdempotencyKey(exalted.ana.user.pk, "key", "same")
    data = {"virtue": "valor", "faces": {"virtue": faces}}
    member = exalted.get_member(exalted.ana)
    assert [
        run_action(member, "virtue-roll", data, character_id=azure, idempotency_key=idempotency_key) for _ in range(2)
    ] == [2, 2]
    assert member.campaign.head == exalted.campaign.head == 2


def test_idempotency_key_reused_for_different_request_is_rejected(exalted):
    member = exalted.get_member(exalted.gwen)
    run_action(member, "end-scene", {}, idempotency_key=IdempotencyKey(member.user_id, "key", "one"))
    with pytest.raises(ConflictError, match="another request"):
        run_action(member, "end-story", {}, idempotency_key=IdempotencyKey(member.user_id, "key", "two"))
    assert exalted.campaign.state.story == 1


def test_real_dice_without_faces_raises_error_with_roll_name_and_count(exalted, azure):
    with pytest.raises(FacesRequiredError) as exc_info:
        run_action(
            exalted.get_member(exalted.ana), "virtue-roll", {"virtue": "valor"}, character_id=azure, real_dice=True
        )
    assert (exc_info.value.name, exc_info.value.count, exc_info.value.sides) == ("virtue", 4, 10)


@pytest.mark.django_db(transaction=True)
def test_concurrent_actions_apply_once_per_idempotency_key(exalted, azure):
    def raise_limit(key):
        try:
            idempotency_key = IdempotencyKey(exalted.ana.user.pk, f"key {key}", "same")
            data = {"field": "limit", "by": 1, "note": "a Charm"}
            return run_action(
                exalted.get_member(exalted.ana), "adjust", data, character_id=azure, idempotency_key=idempotency_key
            )
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        numbers = list(pool.map(raise_limit, [key // 2 for key in range(16)]))

    assert sorted(numbers) == sorted([*range(2, 10)] * 2)
    assert exalted.get_sheet(azure).limit == 8


def test_edits_of_different_fields_from_same_version_both_apply(exalted, azure):
    exalted.run_action("edit-character", azure, version=1, sheet={"essence": 3})
    exalted.run_action("edit-character", azure, actor=exalted.ana, version=1, sheet={"virtues": {"valor": 5}})
    assert (exalted.get_sheet(azure).essence, exalted.get_sheet(azure).virtues["valor"]) == (3, 5)


def test_edit_is_rejected_if_field_changed_since_version(exalted, azure):
    exalted.run_action("edit-character", azure, version=1, sheet={"essence": 3})
    with pytest.raises(ConflictError, match="Essence was changed while you were editing"):
        exalted.run_action("edit-character", azure, actor=exalted.ana, version=1, sheet={"essence": 4})


def test_edit_of_action_only_field_is_rejected(exalted, azure):
    with pytest.raises(InvalidInputError, match="Play tracks Limit"):
        exalted.run_action("edit-character", azure, version=1, sheet={"limit": 3})


def test_hand_over_transfers_control_to_new_player(exalted, azure):
    exalted.run_action("hand-over", azure, player=exalted.get_member(exalted.ben).number)
    assert exalted.run_action("virtue-roll", azure, actor=exalted.ben, virtue="valor").body.actor == "ben"
    with pytest.raises(ForbiddenError, match="not your character"):
        exalted.run_action("give-in", azure, actor=exalted.ana)
