"""Logging in, and changing or resetting passwords."""

from typing import cast

from django.contrib import auth
from django.db import transaction
from django.dispatch import Signal
from django.http import HttpRequest, HttpResponseRedirect

from accounts.models import User
from accounts.throttling import set_device_cookie

# Sent with `user` inside the transaction, so that integrations can revoke their own access to the account.
password_was_reset = Signal()


def get_request_user(request: HttpRequest) -> User:
    """Return `request.user` typed as `User`. Only for views that require a login."""
    return cast(User, request.user)


def log_in(request: HttpRequest, user: User, destination: str) -> HttpResponseRedirect:
    request.session.clear_expired()
    # Always start a new session key, to prevent session fixation.
    request.session.flush()
    auth.login(request, user)
    response = HttpResponseRedirect(destination)
    set_device_cookie(response, user)
    return response


@transaction.atomic
def change_password(user: User, password: str) -> None:
    """Set the password, and delete the user's sessions and one-time links."""
    user.set_password(password)
    user.save(update_fields=["password"])
    user.sessions.all().delete()
    user.links.all().delete()


@transaction.atomic
def reset_password(user: User, password: str) -> None:
    """As `change_password`, and also delete the user's API tokens, since the account may have been compromised."""
    change_password(user, password)
    user.tokens.all().delete()
    password_was_reset.send(User, user=user)
