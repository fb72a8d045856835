from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from archives.schemas import Manifest
from archives.verification import verify_archive, verify_stored_campaign
from campaigns.models import Campaign
from core.exceptions import ApplicationError


class Command(BaseCommand):
    help = "Verify the log and sheets of every campaign in the database, or of an exported file."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", nargs="?", type=Path, metavar="EXPORT_FILE", help="Verify this file; needs no database."
        )
        parser.add_argument(
            "--kept", default="", metavar="HEAD", help="A previously recorded head that the file's chain must contain."
        )

    def handle(self, *, file: Path | None, kept: str, **options: Any) -> None:
        if file:
            return self._check_file(file, kept)
        if kept:
            raise CommandError("--kept requires EXPORT_FILE. For a campaign in the database, use its Proof page.")
        try:
            return self._check_database()
        except DatabaseError as error:
            hint = "Check BRINK_DATA_DIR or DATABASE_URL, and run `brink serve` once after an upgrade."
            raise CommandError(f"Cannot read the database ({str(error).splitlines()[0]}). {hint}") from None

    def _check_file(self, path: Path, expected_head: str) -> None:
        try:
            with path.open("rb") as file:
                self._report_success(verify_archive(file, expected_head))
        except OSError as error:
            raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
        except ApplicationError as error:
            raise CommandError(f"{path}: {error.detail}") from None
        if expected_head:
            self.stdout.write("The chain contains the --kept head, so no entry up to it has changed.")

    def _check_database(self) -> None:
        # A campaign without members is being imported or deleted.
        campaigns = Campaign.objects.filter(members__removed=False).distinct().order_by("created_at")
        errors = []
        for campaign in campaigns:
            try:
                self._report_success(verify_stored_campaign(campaign.pk))
            except ApplicationError as error:
                errors.append(f"{campaign.name} ({campaign.pk}): {error.detail}")
        if errors:
            raise CommandError("\n".join(errors))
        if not campaigns:
            self.stdout.write("There are no campaigns to check.")

    def _report_success(self, campaign: Campaign | Manifest) -> None:
        head = f" Head: {campaign.head}:{campaign.head_hash}" if campaign.head else ""
        self.stdout.write(f"{campaign.name}: the hash chain is valid and the sheets match the log.{head}")
