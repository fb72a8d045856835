import pytest

from accounts.models import Token
from tests.support.auth import get_logged_in_username, log_in
from tests.support.factories import UserFixture


@pytest.fixture
def first_account(db):
    return UserFixture("gwen", is_first_account=True, may_create_campaigns=True)


def update_account(actor, account, **fields):
    return actor.client.post(f"/accounts/everyone/{account.user.pk}/", fields)


def test_first_account_grants_and_revokes_campaign_creation(first_account):
    ana = UserFixture("ana")
    assert "ana" in first_account.client.get("/accounts/everyone/").text
    assert ana.client.get("/new-campaign/").status_code == 403
    update_account(first_account, ana, may_create_campaigns="true")
    assert ana.client.get("/new-campaign/").status_code == 200
    update_account(first_account, ana, may_create_campaigns="false")
    assert ana.client.post("/new-campaign/", {"name": "Mine", "system": "exalted"}).status_code == 403


def test_other_accounts_cannot_manage_accounts(first_account):
    ben = UserFixture("ben", may_create_campaigns=True)
    ana = UserFixture("ana")
    assert ben.client.get("/accounts/everyone/").status_code == 403
    assert update_account(ben, ana, may_create_campaigns="true").status_code == 403


def test_deactivated_account_has_no_access_until_reactivated(first_account):
    ana = UserFixture("ana")
    client = ana.client
    Token.objects.create_token(ana.user, "bot")
    update_account(first_account, ana, is_active="false")
    assert (get_logged_in_username(client), log_in("ana").status_code, Token.objects.filter_usable().count()) == (
        None,
        200,
        0,
    )
    update_account(first_account, ana, is_active="true")
    assert (get_logged_in_username(client), log_in("ana").status_code, Token.objects.filter_usable().count()) == (
        None,
        302,
        1,
    )


def test_first_account_cannot_deactivate_itself(first_account):
    assert update_account(first_account, first_account, is_active="false").status_code == 404
