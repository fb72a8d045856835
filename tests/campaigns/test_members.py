import pytest
from django.test import Client

from accounts.models import User
from campaigns.services.campaigns import create_campaign
from campaigns.services.members import add_member
from core.exceptions import NotFoundError
from play.services.members import remove_member
from tests.support.auth import (
    NEW_PASSWORD,
    create_invite_path,
    create_reset_path,
    get_copyable_value,
    get_flash_messages,
    get_logged_in_username,
    post_member_action,
    sign_up,
)
from tests.support.factories import UserFixture


def has_campaign_access(game, account):
    return account.client.get(f"/campaigns/{game.id}/members/").status_code == 200


@pytest.fixture
def noor(exalted):
    sign_up(create_invite_path(exalted), "Noor")
    return UserFixture("Noor")


def test_member_list_shows_player_characters_but_not_npcs(exalted, azure):
    exalted.create_character("The Mask", npc=True, hidden=True)
    html = exalted.sam.client.get(f"/campaigns/{exalted.id}/members/").text
    assert "Azure Sky" in html
    assert "The Mask" not in html


def test_game_master_can_transfer_role(exalted):
    assert "ana is now a Storyteller" in get_flash_messages(
        post_member_action(exalted, exalted.ana, "role", role="game_master")
    )
    post_member_action(exalted, exalted.gwen, "role", role="player")
    assert [exalted.get_member(account).role for account in (exalted.ana, exalted.gwen)] == ["game_master", "player"]


def test_last_game_master_cannot_leave_or_be_demoted_or_removed(exalted):
    gwen = exalted.gwen
    response = gwen.client.post(f"/campaigns/{exalted.id}/leave/")
    assert "needs a Storyteller" in get_flash_messages(response)
    post_member_action(exalted, gwen, "role", role="player")
    post_member_action(exalted, gwen, "remove")
    assert (exalted.get_member(gwen).role, exalted.get_member(gwen).removed) == ("game_master", False)


def test_concurrent_mutual_removal_keeps_one_game_master(exalted):
    post_member_action(exalted, exalted.ana, "role", role="game_master")
    gwen = exalted.get_member(exalted.gwen)
    ana = exalted.get_member(exalted.ana)
    remove_member(gwen, ana.number)
    with pytest.raises(NotFoundError):
        remove_member(ana, gwen.number)
    assert has_campaign_access(exalted, exalted.gwen)


@pytest.mark.parametrize("operation", ["role", "remove", "readmit", "reset"])
def test_only_game_master_can_manage_members(exalted, operation):
    actors = exalted.ana, exalted.sam, exalted.olga
    responses = [
        post_member_action(exalted, exalted.ben, operation, actor=actor, role="game_master") for actor in actors
    ]
    assert [response.status_code for response in responses] == [403, 403, 404]


def test_removed_member_has_no_access_until_readmitted(exalted):
    revision = exalted.campaign.revision
    post_member_action(exalted, exalted.ana, "remove")
    assert exalted.campaign.revision > revision
    assert not has_campaign_access(exalted, exalted.ana)
    assert "The Long Noon" not in exalted.ana.client.get("/").text
    post_member_action(exalted, exalted.ana, "readmit")
    assert has_campaign_access(exalted, exalted.ana)


def test_removed_member_needs_invite_created_after_removal(exalted):
    used_link = create_invite_path(exalted)
    older_link = create_invite_path(exalted)
    exalted.olga.client.post(used_link)
    post_member_action(exalted, exalted.olga, "remove")
    assert sign_up(used_link, "olga in a hat").status_code == 404
    assert exalted.olga.client.post(older_link).status_code == 403
    exalted.olga.client.post(create_invite_path(exalted))
    assert has_campaign_access(exalted, exalted.olga)


@pytest.mark.parametrize("operation", ["role", "remove"])
def test_demoting_or_removing_game_master_revokes_open_invites(exalted, operation):
    post_member_action(exalted, exalted.ana, "role", role="game_master")
    link = create_invite_path(exalted, role="game_master")
    post_member_action(exalted, exalted.ana, operation, role="player")
    assert sign_up(link, "ana in a hat").status_code == 404


def test_member_who_left_can_rejoin_by_invite_but_not_be_readmitted(exalted):
    link = create_invite_path(exalted)
    exalted.ana.client.post(f"/campaigns/{exalted.id}/leave/")
    assert "left by choice" in get_flash_messages(post_member_action(exalted, exalted.ana, "readmit"))
    assert not has_campaign_access(exalted, exalted.ana)
    exalted.ana.client.post(link)
    assert (has_campaign_access(exalted, exalted.ana), exalted.get_member(exalted.ana).number) == (True, 2)


def test_game_master_can_reset_player_password(exalted, noor):
    old_client = noor.client
    link = create_reset_path(exalted, noor)
    assert get_logged_in_username(Client().post(link, {"password": NEW_PASSWORD}).client) == "Noor"
    assert get_logged_in_username(old_client) is None


def join_other_campaign(game, account):
    add_member(create_campaign(game.olga.user, "Elsewhere", "exalted").campaign, account.user, "player")


def allow_campaign_creation(game, account):
    User.objects.filter(pk=account.user.pk).update(may_create_campaigns=True)


def clear_made_by_invite(game, account):
    User.objects.filter(pk=account.user.pk).update(made_by_invite=False)


def post_leave(game, account):
    account.client.post(f"/campaigns/{game.id}/leave/")


@pytest.mark.parametrize(
    "change_account", [join_other_campaign, allow_campaign_creation, clear_made_by_invite, post_leave]
)
def test_game_master_cannot_reset_account_with_other_access(exalted, noor, change_account):
    earlier_link = create_reset_path(exalted, noor)
    change_account(exalted, noor)
    assert post_member_action(exalted, noor, "reset").status_code == 403
    assert Client().post(earlier_link, {"password": NEW_PASSWORD}).status_code == 404


def test_reset_is_allowed_if_game_master_runs_all_campaigns_of_account(exalted, legends, noor):
    noor.client.post(create_invite_path(legends))
    assert post_member_action(exalted, noor, "reset").status_code == 302


def test_reloading_reset_page_shows_same_link_until_it_is_used(exalted, noor):
    client = exalted.gwen.client
    page_url = post_member_action(exalted, noor, "reset").url
    link = get_copyable_value(client.get(page_url))
    assert get_copyable_value(client.get(page_url)) == link
    assert link not in client.get(f"/campaigns/{exalted.id}/members/2/reset/").text
    assert Client().post(link, {"password": NEW_PASSWORD}).status_code == 302
    assert "has been used" in client.get(page_url).text


@pytest.mark.parametrize(
    ("seat_role", "invite_role", "expected_role"),
    [("spectator", "player", "spectator"), ("player", "spectator", "player"), ("game_master", "player", "player")],
)
def test_returning_member_keeps_role_unless_game_master(exalted, seat_role, invite_role, expected_role):
    post_member_action(exalted, exalted.ana, "role", role=seat_role)
    post_leave(exalted, exalted.ana)
    link = create_invite_path(exalted, role=invite_role)
    assert f"as a {expected_role.title()}" in exalted.ana.client.get(link).text
    exalted.ana.client.post(link)
    assert exalted.get_member(exalted.ana).role == expected_role


def test_revocation_of_invites_is_announced_before_and_after(exalted, noor):
    def get_member_list():
        return exalted.gwen.client.get(f"/campaigns/{exalted.id}/members/").text

    assert get_member_list().count("This revokes their invite") == 1
    assert "1 open invite was revoked" in get_flash_messages(post_member_action(exalted, noor, "remove"))
    post_member_action(exalted, exalted.ana, "role", role="game_master")
    create_invite_path(exalted)
    create_invite_path(exalted)
    assert "Change the role of ana? This revokes 2 open invites." in get_member_list()
    response = post_member_action(exalted, exalted.ana, "role", role="player")
    assert "2 open invites were revoked" in get_flash_messages(response)
