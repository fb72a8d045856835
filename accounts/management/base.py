"""The base class of management commands that take an account name."""

from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.models import User


class AccountCommand(BaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")

    def get_active_user(self, name: str) -> User:
        try:
            user = User.objects.get_by_natural_key(name)
        except User.DoesNotExist:
            raise CommandError(f"No account is named {name!r}. Create it with the adduser command.") from None
        if not user.is_active:
            raise CommandError(f"{user} is deactivated. The first account can reactivate it.")
        return user
