"""Helpers for logging in, signing up, and using invites and one-time links."""

import re
from urllib.parse import urlsplit

from django.contrib.messages import get_messages
from django.test import Client

from tests.support.factories import PASSWORD

NEW_PASSWORD = "quite another phrase"


def log_in(name, password=PASSWORD, *, client=None, ip_address="192.0.2.1", **fields):
    data = {"username": name, "password": password, **fields}
    return (client or Client()).post("/accounts/login/", data, REMOTE_ADDR=ip_address)


def get_logged_in_username(client):
    response = client.get("/accounts/")
    return response.context["user"].username if response.status_code == 200 else None


def get_copyable_value(response):
    return re.search(r'id="copyable" value="([^"]+)"', response.text)[1]


def create_invite_path(game, actor=None, **fields):
    """Create an invite and return its path."""
    response = (actor or game.gwen).client.post(f"/campaigns/{game.id}/invites/", fields, follow=True)
    return urlsplit(get_copyable_value(response)).path


def sign_up(path, name, password=PASSWORD):
    return Client().post(path, {"username": name, "password": password})


def post_member_action(game, account, operation, actor=None, **fields):
    number = game.get_member(account).number
    return (actor or game.gwen).client.post(f"/campaigns/{game.id}/members/{number}/{operation}/", fields)


def create_reset_path(game, account):
    """Create a password reset link for `account` as the game master, and return its path."""
    page_url = post_member_action(game, account, "reset").url
    return urlsplit(get_copyable_value(game.gwen.client.get(page_url))).path


def get_flash_messages(response):
    return " ".join(map(str, get_messages(response.wsgi_request)))
