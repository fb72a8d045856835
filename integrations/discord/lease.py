"""The lease that lets only one server process connect to the Gateway."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from integrations.discord.models import BotState

LEASE_DURATION = timedelta(seconds=30)
RENEWAL_INTERVAL = timedelta(seconds=10)


def acquire_lease(owner: str) -> bool:
    """Take or renew the lease, and return whether `owner` holds it. Most calls only read."""
    state, _ = BotState.objects.get_or_create(pk=1)
    now = timezone.now()
    is_owner = state.lease_owner == owner
    if state.leased_until > (now + LEASE_DURATION - RENEWAL_INTERVAL if is_owner else now):
        return is_owner
    status = {} if is_owner else {"is_connected": False, "error": ""}
    available = BotState.objects.filter(Q(lease_owner=owner) | Q(leased_until__lte=now))
    return bool(available.update(lease_owner=owner, leased_until=now + LEASE_DURATION, **status))


def release_lease(owner: str) -> None:
    BotState.objects.filter(lease_owner=owner).update(lease_owner="", leased_until=timezone.now())


def save_status(owner: str, **fields: object) -> None:
    BotState.objects.filter(lease_owner=owner).update(**fields)
