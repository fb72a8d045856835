from typing import Any

from accounts.management.base import AccountCommand
from accounts.one_time_links import create_reset_link
from core.urlutils import build_absolute_url


class Command(AccountCommand):
    help = "Print a one-time link to set a new password. Using it revokes the account's sessions and API tokens."

    def handle(self, *, name: str, **options: Any) -> None:
        self.stdout.write(build_absolute_url(create_reset_link(self.get_active_user(name))))
