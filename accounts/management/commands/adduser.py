import sys
from typing import Any

from django.core.management import CommandError, CommandParser

from accounts.forms import SignupForm
from accounts.management.base import AccountCommand
from accounts.one_time_links import create_reset_link, is_setup_needed
from core.urlutils import build_absolute_url


class Command(AccountCommand):
    help = "Create an account that may create campaigns, and print a one-time link to set its password."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--password-stdin", action="store_true", help="Read the password from standard input.")

    def handle(self, *, name: str, password_stdin: bool, **options: Any) -> None:
        password = sys.stdin.readline().rstrip("\r\n") if password_stdin else ""
        form = SignupForm({"username": name, "password": password})
        form.fields["password"].required = password_stdin
        is_first_account = is_setup_needed()
        user = form.save(may_create_campaigns=True, is_first_account=is_first_account)
        if user is None and is_first_account and not is_setup_needed():
            # A concurrent command created the first account.
            form.full_clean()
            user = form.save(may_create_campaigns=True)
        if user is None:
            raise CommandError(" ".join(f"{field.label}: {error}" for field in form for error in field.errors))
        self.stdout.write(f"Made the account {user}.")
        if not password_stdin:
            self.stdout.write(f"Choose its password at {build_absolute_url(create_reset_link(user))}")
