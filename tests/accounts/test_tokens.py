from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Token, hash_secret
from tests.support.auth import get_copyable_value

TOKENS_URL = "/accounts/tokens/"
FORM_DATA = {"name": "Dice bot", "scope": "read"}


def test_token_is_shown_once_and_stored_hashed_with_scope_and_expiry(exalted):
    secret = get_copyable_value(exalted.ana.client.post(TOKENS_URL, FORM_DATA | {"campaign": exalted.id, "days": 30}))
    token = Token.objects.get(digest=hash_secret(secret))
    assert (token.user, token.scope, token.campaign_id) == (exalted.ana.user, "read", exalted.id)
    assert timedelta(days=29) < token.expires_at - timezone.now() < timedelta(days=30)
    html = exalted.ana.client.get(TOKENS_URL).text
    assert "Dice bot" in html
    assert secret not in html + str(list(Token.objects.values()))


def test_resubmitted_form_creates_no_duplicate_token(exalted):
    exalted.ana.client.post(TOKENS_URL, FORM_DATA)
    assert "already have a token called" in exalted.ana.client.post(TOKENS_URL, FORM_DATA).text
    assert Token.objects.count() == 1


@pytest.mark.parametrize(
    "invalid_fields", [{"name": ""}, {"name": "a\0"}, {"scope": "all"}, {"days": "-1"}, {"campaign": "x"}]
)
def test_invalid_input_creates_no_token(exalted, invalid_fields):
    assert 'role="alert"' in exalted.ana.client.post(TOKENS_URL, FORM_DATA | invalid_fields).text
    assert not Token.objects.exists()


def test_account_is_limited_to_100_tokens(exalted):
    for number in range(100):
        Token.objects.create_token(exalted.ana.user, str(number))
    assert "at most 100 tokens" in exalted.ana.client.post(TOKENS_URL, FORM_DATA).text


def test_only_owner_can_revoke_token(exalted):
    token, _ = Token.objects.create_token(exalted.ana.user, "bot")
    assert exalted.gwen.client.post(f"{TOKENS_URL}{token.pk}/revoke/").status_code == 404
    exalted.ana.client.post(f"{TOKENS_URL}{token.pk}/revoke/")
    assert not Token.objects.exists()


def test_expired_token_is_unusable_and_labeled_expired(exalted):
    Token.objects.create_token(exalted.ana.user, "bot", expires_at=timezone.now() - timedelta(seconds=1))
    assert not Token.objects.filter_usable().exists()
    assert "Expired" in exalted.ana.client.get(TOKENS_URL).text
