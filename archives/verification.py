"""Verifies a campaign: its hash chain is valid, and replaying its log produces its sheets."""

from itertools import chain
from typing import IO

from archives.reader import ArchiveReader
from archives.replay import LogReplayer
from archives.schemas import Manifest
from archives.sections import SECTIONS
from archives.snapshot import CampaignSnapshot
from audit.verification import HEAD_NOT_FOUND_MESSAGE, iter_verified_entries, parse_head_hash, verify_campaign
from campaigns.models import Campaign
from core.exceptions import InvalidInputError


def verify_stored_campaign(campaign_id: str) -> Campaign:
    """Raise the first error found, or return the campaign as of the verified snapshot."""
    snapshot = CampaignSnapshot.capture(campaign_id)
    campaign = snapshot.campaign
    verify_campaign(campaign)
    replay = LogReplayer(
        campaign.game, snapshot.iter_character_records(), {member.number for member in snapshot.members}
    )
    entries = iter_verified_entries(
        chain.from_iterable(snapshot.iter_log_batches()), head=campaign.head, head_hash=campaign.head_hash
    )
    for _ in replay.replay_entries(entries, campaign.state):
        pass
    return campaign


def verify_archive(file: IO[bytes], expected_head: str = "") -> Manifest:
    """Run the checks of an import, and require `expected_head`, if given, to be in the chain."""
    expected_hash = parse_head_hash(expected_head)
    archive = ArchiveReader(file, limits_size=False)
    matches = [entry for entry in archive.iter_entries() if entry.hash == expected_hash]
    section_records = (section.read_records(archive) for section in SECTIONS)
    for _ in chain(archive.iter_notes(), archive.iter_journal_notes(), archive.iter_portraits(), *section_records):
        pass
    if expected_hash and not matches:
        raise InvalidInputError(f"{HEAD_NOT_FOUND_MESSAGE} The file ends at entry {archive.manifest.head}.")
    return archive.manifest
