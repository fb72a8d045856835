"""A consistent view of a campaign at one log entry, unaffected by actions that run while it is read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.db import transaction
from pydantic_core import from_json

from archives.schemas import ArchivedCharacter
from audit.bodies import BODY_PREFIX, load_body
from campaigns.models import Campaign, Member
from characters.models import Character
from core.batching import iter_batches
from core.exceptions import NotFoundError
from play.services.actions import acquire_write_lock
from rules.engine.sheets import IdentityFields

LOG_BATCH_SIZE = 500


@dataclass(frozen=True)
class CampaignSnapshot:
    campaign: Campaign
    members: list[Member]
    characters: list[Character]
    wiki_page_versions: dict[str, int]
    """By page id."""

    @classmethod
    def capture(cls, campaign_id: str) -> CampaignSnapshot:
        """Read the mutable rows under the campaign's lock. Entries up to the head are immutable and need no lock."""
        with acquire_write_lock(), transaction.atomic():
            campaign = Campaign.objects.select_for_update(no_key=True).filter(pk=campaign_id).first()
            if campaign is None:
                raise NotFoundError("There is no such campaign.")
            return cls(
                campaign,
                list(campaign.members.order_by("number")),
                list(campaign.characters.order_by("number")),
                dict(campaign.wiki_pages.values_list("pk", "version")),
            )

    @cached_property
    def character_numbers(self) -> dict[str, int]:
        """By character id."""
        return {character.pk: character.number for character in self.characters}

    def iter_character_records(self) -> Iterator[ArchivedCharacter]:
        for character in self.characters:
            identity = {field: getattr(character, field) for field in IdentityFields.model_fields}
            yield ArchivedCharacter(number=character.number, sheet=from_json(character.stored_sheet), **identity)

    def iter_log_batches(self) -> Iterator[list[str]]:
        """Yield stored payloads in batches. One long query would block SQLite's WAL checkpoints."""
        head = self.campaign.head
        prefixes = self.campaign.entries.order_by("number").values_list("number", BODY_PREFIX)
        for start in range(0, head, LOG_BATCH_SIZE):
            rows = prefixes.filter(number__gt=start, number__lte=min(start + LOG_BATCH_SIZE, head))
            yield from iter_batches((load_body(self.campaign.pk, *row) for row in rows), len)
