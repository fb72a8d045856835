from typing import Any

from accounts.management.base import AccountCommand
from accounts.models import Token


class Command(AccountCommand):
    help = "Print a new API token with all of an account's permissions."

    def handle(self, *, name: str, **options: Any) -> None:
        _, secret = Token.objects.create_token(self.get_active_user(name), "Command line")
        self.stdout.write(secret)
