from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from accounts.management.base import AccountCommand
from archives.importer import import_campaign
from campaigns.models import Campaign
from core.exceptions import ApplicationError


class Command(AccountCommand):
    help = "Import an exported campaign of any size, with an account as its game master."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path, metavar="EXPORT_FILE")

    def handle(self, *, name: str, file: Path, **options: Any) -> None:
        user = self.get_active_user(name)
        try:
            with file.open("rb") as archive:
                campaign = Campaign.objects.get(pk=import_campaign(user, archive, limits_size=False))
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except ApplicationError as error:
            raise CommandError(f"{file}: {error.detail}") from None
        self.stdout.write(f"Imported {campaign.name}: {campaign.get_absolute_url()}")
