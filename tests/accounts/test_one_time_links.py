import io
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from accounts.models import OneTimeLink, Token, User, hash_secret
from accounts.one_time_links import create_login_link, create_reset_link, create_setup_link
from tests.support.auth import NEW_PASSWORD, get_logged_in_username, log_in, sign_up
from tests.support.factories import PASSWORD, UserFixture

pytestmark = pytest.mark.django_db


def run_command(*arguments):
    stdout = io.StringIO()
    call_command(*arguments, stdout=stdout)
    return stdout.getvalue()


def test_setup_link_creates_only_the_first_account():
    link = create_setup_link()
    second_link = create_setup_link()
    assert get_logged_in_username(sign_up(link, "gwen").client) == "gwen"
    assert (sign_up(link, "olga").status_code, sign_up(second_link, "olga").status_code) == (404, 404)
    assert list(User.objects.values_list("is_first_account", "may_create_campaigns")) == [(True, True)]
    assert create_setup_link() is None


def test_link_is_not_consumed_by_get_or_invalid_password():
    link = create_setup_link()
    assert Client().get(link).status_code == 200
    assert "too short" in sign_up(link, "gwen", "x7q").text
    assert sign_up(link, "gwen").status_code == 302


def test_login_link_is_single_use():
    link = create_login_link(UserFixture("ana").user, "/accounts/tokens/")
    assert get_logged_in_username(Client().get(link).client) is None
    response = Client().post(link)
    assert (response.url, get_logged_in_username(response.client)) == ("/accounts/tokens/", "ana")
    assert Client().post(link).status_code == 404


def test_expired_link_returns_404():
    link = create_login_link(UserFixture("ana").user)
    OneTimeLink.objects.update(expires_at=timezone.now())
    assert Client().post(link).status_code == 404


def test_link_secret_is_not_stored_or_sent_in_referer():
    link = create_setup_link()
    assert link.split("/")[-2] not in str(list(OneTimeLink.objects.values()))
    assert Client().get(link)["Referrer-Policy"] == "strict-origin"


def test_password_reset_revokes_old_password_sessions_tokens_and_links():
    ana = UserFixture("ana")
    old_client = ana.client
    other_link = create_login_link(ana.user)
    Token.objects.create_token(ana.user, "bot")
    link = urlsplit(run_command("resetlink", "ANA").strip()).path
    assert get_logged_in_username(Client().post(link, {"password": NEW_PASSWORD}).client) == "ana"
    assert get_logged_in_username(old_client) is None
    assert not Token.objects.exists()
    assert (log_in("ana").status_code, log_in("ana", NEW_PASSWORD).status_code) == (200, 302)
    assert (Client().get(link).status_code, Client().get(other_link).status_code) == (404, 404)


def test_new_reset_link_invalidates_previous_link():
    user = UserFixture("ana").user
    first = create_reset_link(user)
    second = create_reset_link(user)
    assert (Client().get(first).status_code, Client().get(second).status_code) == (404, 200)


def test_printed_link_uses_brink_url(settings):
    settings.BRINK_URL = "https://brink.example"
    assert run_command("resetlink", UserFixture("ana").name).startswith("https://brink.example/accounts/link/")


@pytest.mark.parametrize("line_ending", ["", "\n", "\r\n"])
def test_adduser_reads_password_from_stdin(monkeypatch, line_ending):
    monkeypatch.setattr("sys.stdin", io.StringIO(PASSWORD + line_ending))
    run_command("adduser", "gwen", "--password-stdin")
    assert log_in("gwen").client.get("/new-campaign/").status_code == 200


@pytest.mark.parametrize(("password", "expected_error"), [("x7q", "too short"), ("password1", "too common")])
def test_adduser_rejects_weak_password(monkeypatch, password, expected_error):
    monkeypatch.setattr("sys.stdin", io.StringIO(password))
    with pytest.raises(CommandError, match=expected_error):
        run_command("adduser", "gwen", "--password-stdin")
    assert not User.objects.exists()


def test_adduser_without_password_prints_reset_link():
    link = urlsplit(run_command("adduser", "gwen").split()[-1]).path
    assert not User.objects.get().has_usable_password()
    assert get_logged_in_username(Client().post(link, {"password": PASSWORD}).client) == "gwen"


def test_adduser_sets_is_first_account_only_once():
    run_command("adduser", "gwen")
    run_command("adduser", "ben")
    assert User.objects.get(is_first_account=True).username == "gwen"


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        (["adduser", "ANA"], "already called"),
        (["adduser", "a" * 61], "at most 60"),
        (["token", "nobody"], "No account is named 'nobody'"),
        (["resetlink", "nobody"], "No account is named 'nobody'"),
    ],
)
def test_command_error_describes_invalid_name(arguments, expected_error):
    UserFixture("ana")
    with pytest.raises(CommandError, match=expected_error):
        run_command(*arguments)


def test_token_command_prints_only_an_unrestricted_token():
    (secret,) = run_command("token", UserFixture("ana").name).splitlines()
    token = Token.objects.filter_usable().get(digest=hash_secret(secret))
    assert (token.user.username, token.scope, token.campaign_id) == ("ana", "run", "")
