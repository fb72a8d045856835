import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import User
from campaigns.models import Invite, Member
from tests.support.auth import create_invite_path, get_flash_messages, get_logged_in_username, sign_up
from tests.support.factories import PASSWORD, UserFixture


@pytest.mark.parametrize("role", ["player", "spectator", "game_master"])
def test_signup_through_invite_creates_member_with_invited_role(exalted, role):
    link = create_invite_path(exalted, role=role)
    assert "The Long Noon" in Client().get(link).text
    response = sign_up(link, "Noor")
    assert (response.url, get_logged_in_username(response.client)) == (f"/campaigns/{exalted.id}/", "Noor")
    assert exalted.get_member(UserFixture("Noor")).role == role
    assert response.client.get("/new-campaign/").status_code == 403


def test_invite_admits_multiple_users(exalted):
    link = create_invite_path(exalted)
    assert [sign_up(link, name).status_code for name in ("Noor", "Ivo")] == [302, 302]
    assert "2 joined" in exalted.gwen.client.get(f"/campaigns/{exalted.id}/members/").text


@pytest.mark.parametrize(
    ("name", "expected_error"),
    [("ANA", "already"), ("ａｎａ", "already"), ("an\u200ba", "invisible"), (" ", "required")],
)
def test_signup_rejects_duplicate_or_confusable_username(exalted, name, expected_error):
    assert expected_error in sign_up(create_invite_path(exalted), name).text
    assert User.objects.count() == 5


def test_logged_in_user_joins_on_post_only(exalted):
    link = create_invite_path(exalted)
    assert "Join as olga" in exalted.olga.client.get(link).text
    assert not exalted.olga.user.memberships.exists()
    exalted.olga.client.post(link)
    assert exalted.get_member(exalted.olga).role == "player"


def test_existing_user_logs_in_and_joins_on_invite_page(exalted):
    link = create_invite_path(exalted) + "?returning"
    assert get_logged_in_username(sign_up(link, "olga", "wrong").client) is None
    assert get_logged_in_username(sign_up(link, "olga", PASSWORD).client) == "olga"
    assert exalted.get_member(exalted.olga).role == "player"


def test_game_master_keeps_role_after_accepting_own_invite(exalted):
    exalted.gwen.client.post(create_invite_path(exalted, role="spectator"))
    assert exalted.get_member(exalted.gwen).role == "game_master"


def test_expired_invite_returns_404(exalted):
    link = create_invite_path(exalted)
    Invite.objects.update(expires_at=timezone.now())
    assert sign_up(link, "Noor").status_code == 404


def test_revoked_invite_returns_404(exalted):
    link = create_invite_path(exalted)
    exalted.gwen.client.post(f"/campaigns/{exalted.id}/invites/{Invite.objects.get().pk}/revoke/")
    assert sign_up(link, "Noor").status_code == 404


def test_only_campaign_game_master_can_view_create_or_revoke_invites(exalted, legends):
    link = create_invite_path(exalted, role="game_master")
    invites_url = f"/campaigns/{exalted.id}/invites/"
    invite_url = f"{invites_url}{Invite.objects.get().pk}/"
    for account, expected_status in ((exalted.ana, 403), (exalted.sam, 403), (exalted.olga, 404)):
        responses = (
            account.client.post(invites_url),
            account.client.get(invite_url),
            account.client.post(f"{invite_url}revoke/"),
        )
        assert {response.status_code for response in responses} == {expected_status}
    assert link not in legends.gwen.client.get(invite_url.replace(exalted.id, legends.id), follow=True).text
    assert link not in exalted.ana.client.get(f"/campaigns/{exalted.id}/members/").text


@pytest.mark.parametrize(
    ("invalid_fields", "expected_error"),
    [({"role": "king"}, "Role must be"), ({"days": 91}, "at most 90"), ({"seat": 2}, "already has")],
)
def test_invalid_input_creates_no_invite(exalted, invalid_fields, expected_error):
    assert expected_error in get_flash_messages(
        exalted.gwen.client.post(f"/campaigns/{exalted.id}/invites/", invalid_fields)
    )
    assert not Invite.objects.exists()


@pytest.mark.parametrize("limit", ["campaigns.services.members.MAX_MEMBERS", "play.services.invites.MAX_INVITE_USES"])
def test_rejected_signup_creates_no_account(exalted, monkeypatch, limit):
    monkeypatch.setattr(limit, 0)
    assert sign_up(create_invite_path(exalted), "Noor").status_code == 409
    assert User.objects.count() == 5


def test_open_invite_count_is_limited(exalted, monkeypatch):
    monkeypatch.setattr("campaigns.services.invites.MAX_OPEN_INVITES", 1)
    create_invite_path(exalted)
    assert "at most 1 open" in get_flash_messages(exalted.gwen.client.post(f"/campaigns/{exalted.id}/invites/"))


def test_invite_for_unclaimed_member_transfers_characters_to_one_user(exalted, azure):
    Member.objects.filter(user=exalted.ana.user).update(user=None)
    link = create_invite_path(exalted, seat=2)
    second_link = create_invite_path(exalted, seat=2)
    assert "ana has no account here yet" in exalted.gwen.client.get(f"/campaigns/{exalted.id}/members/").text
    assert "Hand over" in exalted.ben.client.get(link).text
    assert exalted.ben.client.post(link).status_code == 409
    sign_up(link, "Noor")
    assert exalted.get_member(UserFixture("Noor")).number == exalted.get_character(azure).player
    assert (sign_up(link, "Ivo").status_code, sign_up(second_link, "Ivo").status_code) == (404, 404)
