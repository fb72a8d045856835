import pytest

from tests.support.auth import create_invite_path, post_member_action, sign_up
from tests.support.factories import UserFixture


@pytest.fixture
def first_account(db):
    return UserFixture("root", is_first_account=True)


def deactivate_account(first_account, account):
    first_account.client.post(f"/accounts/everyone/{account.user.pk}/", {"is_active": "false"})


def test_invites_are_revoked_only_if_deactivated_account_is_game_master(exalted, first_account):
    link = create_invite_path(exalted)
    deactivate_account(first_account, exalted.ana)
    assert sign_up(link, "Noor").status_code == 302
    deactivate_account(first_account, exalted.gwen)
    assert sign_up(link, "Ivo").status_code == 404


def test_deactivated_member_is_marked_and_gets_no_reset_link(exalted, first_account):
    sign_up(create_invite_path(exalted), "Noor")
    noor = UserFixture("Noor")
    deactivate_account(first_account, noor)
    html = exalted.gwen.client.get(f"/campaigns/{exalted.id}/members/").text
    assert html.count("Deactivated") == 1
    assert f"/{exalted.get_member(noor).number}/reset/" not in html
    response = post_member_action(exalted, noor, "reset")
    assert (response.status_code, "is deactivated" in response.text) == (403, True)


def test_account_list_warns_about_only_active_game_master(exalted, first_account):
    def has_warning():
        html = first_account.client.get("/accounts/everyone/").text
        assert "The Long Noon" not in html
        return "Deactivate gwen? They are the only game master of 1 campaign," in html

    assert has_warning()
    post_member_action(exalted, exalted.ana, "role", role="game_master")
    assert not has_warning()
    deactivate_account(first_account, exalted.ana)
    assert has_warning()
