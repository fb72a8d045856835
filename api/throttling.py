from django.conf import settings
from rest_framework.throttling import UserRateThrottle


class AccountThrottle(UserRateThrottle):
    """Allows each account BRINK_RATE_LIMIT requests in any minute, or any number if the setting is 0.

    The default cache is in local memory, so each process counts separately: a shared counter would add a database
    write to every read.
    """

    def get_rate(self) -> str | None:
        return f"{settings.BRINK_RATE_LIMIT}/minute" if settings.BRINK_RATE_LIMIT else None
