"""One-time links: to create the first account, to reset a password, or to log in to the demo."""

import secrets
from datetime import timedelta
from typing import Any

from django.urls import reverse
from django.utils import timezone

from accounts.models import LinkPurpose, OneTimeLink, User, hash_secret

LINK_LIFETIME = timedelta(hours=24)


def is_setup_needed() -> bool:
    return not User.objects.filter(is_first_account=True).exists()


def create_setup_link() -> str | None:
    """Return a path that creates the first account, or None if it exists. Each server process creates its own."""
    return _create_link(LinkPurpose.SET_UP) if is_setup_needed() else None


def create_reset_link(user: User, issued_by: User | None = None) -> str:
    """Return the path of a new reset link for `user`, and invalidate any earlier one."""
    user.links.filter(purpose=LinkPurpose.RESET).delete()
    return _create_link(LinkPurpose.RESET, user=user, issued_by=issued_by)


def create_login_link(user: User, destination: str = "/") -> str:
    return _create_link(LinkPurpose.LOG_IN, user=user, destination=destination)


def find_link(secret: str) -> OneTimeLink | None:
    unexpired_links = OneTimeLink.objects.filter(digest=hash_secret(secret), expires_at__gt=timezone.now())
    link = unexpired_links.select_related("user", "issued_by").first()
    is_usable = link and (link.user.is_active if link.user else is_setup_needed())
    return link if is_usable else None


def consume_link(link: OneTimeLink) -> bool:
    """Delete `link`. Return False if a concurrent request has already consumed it."""
    deleted_count, _ = OneTimeLink.objects.filter(pk=link.pk).delete()
    return deleted_count > 0


def _create_link(purpose: LinkPurpose, **fields: Any) -> str:
    now = timezone.now()
    secret = secrets.token_urlsafe(24)
    OneTimeLink.objects.filter(expires_at__lte=now).delete()
    OneTimeLink.objects.create(digest=hash_secret(secret), purpose=purpose, expires_at=now + LINK_LIFETIME, **fields)
    return reverse("one-time-link", args=[secret])
