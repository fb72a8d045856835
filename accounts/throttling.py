"""Throttling of failed password attempts.

Failures are counted per client and per account. A client is an IP address, or a device cookie if the browser has logged
in to that account before. Such a device is exempt from the account's limit, so that an attacker cannot lock it out.
"""

import ipaddress
import secrets
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.models import FailedLoginAttempt, User, hash_secret

THROTTLE_WINDOW = timedelta(minutes=15)
MAX_FAILURES_PER_CLIENT_AND_ACCOUNT = 10
MAX_FAILURES_PER_ACCOUNT = 50
MAX_FAILURES_PER_CLIENT = 100
DEVICE_COOKIE = "brink_device"


class LoginThrottle:
    def __init__(self, request: HttpRequest, username: str) -> None:
        # Hashed, because users sometimes type their password into the username field.
        self.account = hash_secret(User.fold_username(username))
        device = request.get_signed_cookie(DEVICE_COOKIE, default=None, salt=self.account)
        self.is_known_device = device is not None
        self.source = hash_secret(device or _get_network(request.META.get("REMOTE_ADDR", "")))

    def get_retry_after(self) -> timedelta | None:
        """Return the time until this client may try again, or None if it is not throttled."""
        window_start = timezone.now() - THROTTLE_WINDOW
        failures = FailedLoginAttempt.objects.filter(at__gt=window_start).order_by("-at").values_list("at", flat=True)
        limits = [
            (failures.filter(source=self.source, account=self.account), MAX_FAILURES_PER_CLIENT_AND_ACCOUNT),
            (failures.filter(source=self.source), MAX_FAILURES_PER_CLIENT),
        ]
        if not self.is_known_device:
            limits.append((failures.filter(account=self.account), MAX_FAILURES_PER_ACCOUNT))
        # A limit applies until the failure that reached it leaves the window.
        blocking_times = [time for times, limit in limits for time in times[limit - 1 : limit]]
        return max(blocking_times) - window_start if blocking_times else None

    def record_failure(self) -> None:
        FailedLoginAttempt.objects.filter(at__lte=timezone.now() - THROTTLE_WINDOW).delete()
        FailedLoginAttempt.objects.create(source=self.source, account=self.account)


def set_device_cookie(response: HttpResponse, user: User) -> None:
    response.set_signed_cookie(
        DEVICE_COOKIE,
        secrets.token_urlsafe(16),
        salt=hash_secret(user.folded_name),
        max_age=timedelta(days=400),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _get_network(ip_address: str) -> str:
    """Return an IPv4 address unchanged, and the /64 of an IPv6 address, since one subscriber has all of it."""
    try:
        parsed = ipaddress.IPv6Address(ip_address)
    except ValueError:
        return ip_address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
