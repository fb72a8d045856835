from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client
from django.utils import timezone

from accounts.models import FailedLoginAttempt, UserSession
from tests.support.auth import NEW_PASSWORD, get_logged_in_username, log_in
from tests.support.factories import PASSWORD, UserFixture


@pytest.fixture
def ana(db):
    return UserFixture("Ána Straße")


def fail_logins(name, count, **kwargs):
    for _ in range(count):
        assert "don&#x27;t match" in log_in(name, "a wrong guess", **kwargs).text


@pytest.mark.parametrize("username", ["Ána Straße", "ÁNA STRASSE", " ána  straße ", "A\u0301na Straße"])
def test_login_ignores_case_whitespace_and_unicode_form_of_username(ana, username):
    assert get_logged_in_username(log_in(username).client) == "Ána Straße"


@pytest.mark.parametrize(("name", "password"), [("Ána Straße", "wrong"), ("nobody", PASSWORD), ("a\0", "\0"), ("", "")])
def test_login_fails_with_invalid_credentials(ana, name, password):
    response = log_in(name, password)
    assert 'role="alert"' in response.text
    assert get_logged_in_username(response.client) is None


@pytest.mark.parametrize(
    ("next_url", "expected_url"),
    [("/accounts/tokens/", "/accounts/tokens/"), ("//elsewhere.example/", "/"), ("javascript:x", "/"), ("/a\nb", "/")],
)
def test_login_redirects_only_to_same_site_urls(ana, next_url, expected_url):
    assert log_in(ana.name, next=next_url).url == expected_url


def test_logout_invalidates_copied_session_cookie(ana):
    second_client = Client()
    second_client.cookies["sessionid"] = ana.client.cookies["sessionid"].value
    assert get_logged_in_username(second_client) == ana.name
    ana.client.post("/accounts/logout/")
    assert get_logged_in_username(second_client) is None


def test_expired_session_is_anonymous(ana):
    assert get_logged_in_username(ana.client) == ana.name
    UserSession.objects.update(expire_date=timezone.now())
    assert get_logged_in_username(ana.client) is None


def test_authentication_takes_two_queries(ana, django_assert_num_queries):
    client = ana.client
    with django_assert_num_queries(2):
        assert get_logged_in_username(client) == ana.name


def test_password_change_logs_out_other_sessions(ana):
    other_client = log_in(ana.name).client
    ana.client.post("/accounts/", {"old_password": PASSWORD, "password": NEW_PASSWORD})
    assert (get_logged_in_username(ana.client), get_logged_in_username(other_client)) == (ana.name, None)
    assert (log_in(ana.name).status_code, log_in(ana.name, NEW_PASSWORD).status_code) == (200, 302)


@pytest.mark.parametrize(
    ("old_password", "new_password", "expected_error"),
    [
        ("wrong", NEW_PASSWORD, "not your"),
        (PASSWORD, "x7q", "too short"),
        (PASSWORD, "password1", "too common"),
    ],
)
def test_invalid_password_change_keeps_old_password(ana, old_password, new_password, expected_error):
    assert (
        expected_error in ana.client.post("/accounts/", {"old_password": old_password, "password": new_password}).text
    )
    assert log_in(ana.name).status_code == 302


def test_login_is_throttled_for_15_minutes_after_10_failures(ana):
    fail_logins(ana.name.upper(), 10)
    response = log_in(ana.name)
    assert (response.status_code, get_logged_in_username(response.client)) == (429, None)
    assert 0 < int(response["Retry-After"]) <= 900
    FailedLoginAttempt.objects.update(at=F("at") - timedelta(minutes=15))
    assert log_in(ana.name).status_code == 302


def test_throttle_does_not_affect_other_ip_addresses(ana):
    fail_logins(ana.name, 10, ip_address="198.51.100.7")
    assert log_in(ana.name).status_code == 302


def test_throttle_does_not_affect_known_device_at_same_ip_address(ana):
    known_client = log_in(ana.name).client
    known_client.post("/accounts/logout/")
    fail_logins(ana.name, 10)
    assert log_in(ana.name, client=known_client).status_code == 302


def test_device_cookie_does_not_bypass_throttle_for_another_account(ana):
    olga_client = log_in(UserFixture("olga").name).client
    fail_logins(ana.name, 10)
    assert log_in(ana.name, client=olga_client).status_code == 429


def test_throttle_groups_ipv6_addresses_by_64_bit_prefix(ana):
    fail_logins(ana.name, 10, ip_address="2001:db8::1")
    assert log_in(ana.name, ip_address="2001:db8::2").status_code == 429
    assert log_in(ana.name, ip_address="2001:db8:0:1::1").status_code == 302


def test_login_is_throttled_after_100_failures_across_usernames(ana):
    for number in range(100):
        fail_logins(f"name {number}", 1)
    assert log_in(ana.name).status_code == 429


def test_password_change_is_throttled_after_10_failures(ana):
    responses = [ana.client.post("/accounts/", {"old_password": "no", "password": NEW_PASSWORD}) for _ in range(11)]
    assert [response.status_code for response in responses] == [200] * 10 + [429]


def test_account_is_throttled_after_50_failures_except_on_known_device(ana):
    known_client = log_in(ana.name).client
    known_client.post("/accounts/logout/")
    for index in range(49):
        fail_logins(ana.name, 1, ip_address=f"198.51.100.{index}")
    assert log_in(ana.name).status_code == 302
    fail_logins(ana.name, 1, ip_address="198.51.100.49")
    assert log_in(ana.name).status_code == 429
    assert log_in(ana.name, client=known_client).status_code == 302
    assert log_in(UserFixture("olga").name).status_code == 302
    FailedLoginAttempt.objects.update(at=F("at") - timedelta(minutes=15))
    assert log_in(ana.name).status_code == 302


@pytest.mark.parametrize(
    ("referrer", "expected_url"),
    [
        ("http://testserver/accounts/tokens/?page=2", "/accounts/tokens/?page=2"),
        ("", "/"),
        ("http://[", "/"),
        ("http://testserver//elsewhere.example/", "/"),
    ],
)
def test_login_after_form_submission_returns_to_page_of_form(ana, referrer, expected_url):
    client = Client()
    login_url = client.post("/accounts/tokens/1/revoke/", headers={"Referer": referrer}).url
    assert "nothing was changed" in client.get(login_url).text
    assert client.post(login_url, {"username": ana.name, "password": PASSWORD}).url == expected_url
