"""Identifies a request's account from its headers alone, before its body is read."""

from io import BytesIO
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.core.handlers.asgi import ASGIRequest
from django.db import Error, close_old_connections
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.sessions import SessionStore
from api.authentication import BearerTokenAuthentication


def find_user_id(scope: dict[str, Any]) -> str | None:
    """Return the id of the user of the bearer token or session. It grants no access: the view authenticates again."""
    request = ASGIRequest(scope, BytesIO())
    close_old_connections()
    try:
        if credentials := BearerTokenAuthentication().authenticate(Request(request)):
            return str(credentials[0].pk)
        user_id: str | None = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME)).get(SESSION_KEY)
    except AuthenticationFailed, Error:
        # The view meets the same failure, and reports it.
        return None
    return user_id
