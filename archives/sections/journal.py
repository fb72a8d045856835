"""Planned scenes, game sessions, edited recaps and stars in an archive."""

import datetime
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from archives.schemas import Number
from archives.sections.base import ImportContext, Section, build_record, iter_in_batches
from archives.sections.wiki import PageId
from archives.snapshot import CampaignSnapshot
from core.exceptions import InvalidInputError
from core.schemas import Label, LongText, Name, Schema
from journal.models import EditedRecap, GameSession, PlannedScene, Star
from journal.planning.schemas import MAX_LINKED_PAGES
from journal.planning.services import allocate_position
from journal.wiki.schemas import MemberNumbers
from rules.common.scenes import MAX_CAST_SIZE


class ArchivedPlannedScene(Schema):
    number: Annotated[int, Field(ge=1, le=1_000_000_000)]
    title: Name
    notes: LongText
    cast: Annotated[list[Number], Field(max_length=MAX_CAST_SIZE)]
    pages: Annotated[list[PageId], Field(max_length=MAX_LINKED_PAGES)]


class PlannedSceneSection(Section[ArchivedPlannedScene]):
    """In list order."""

    file_name = "planned-scenes.jsonl"
    schema = ArchivedPlannedScene

    def export_records(self, snapshot: CampaignSnapshot) -> Iterator[ArchivedPlannedScene]:
        for scene in iter_in_batches(snapshot.campaign.planned_scenes.order_by("position")):
            # Omit the characters and pages that were created after the snapshot.
            cast = [number for number in scene.cast if number <= len(snapshot.characters)]
            pages = sorted(snapshot.wiki_page_versions.keys() & scene.pages.values_list("pk", flat=True))
            yield build_record(ArchivedPlannedScene, scene, cast=cast, pages=pages)

    def store_records(self, context: ImportContext, records: Sequence[ArchivedPlannedScene]) -> None:
        for record in records:
            for number in record.cast:
                context.get_character_id(number)
            scene = PlannedScene.objects.create(
                campaign=context.campaign,
                position=allocate_position(context.campaign),
                **record.model_dump(exclude={"pages"}),
            )
            page_ids = list(map(context.get_page_id, record.pages))
            scene.pages.set(context.campaign.wiki_pages.filter(pk__in=page_ids).only("campaign"))


class ArchivedSession(Schema):
    first_entry: Number
    number: Number
    title: Label
    date: datetime.date
    attendees: MemberNumbers | None


class SessionSection(Section[ArchivedSession]):
    file_name = "sessions.jsonl"
    schema = ArchivedSession

    def export_records(self, snapshot: CampaignSnapshot) -> Iterator[ArchivedSession]:
        sessions = snapshot.campaign.game_sessions.filter(first_entry__lte=snapshot.campaign.head)
        return (build_record(ArchivedSession, session) for session in sessions.order_by("first_entry"))

    def store_records(self, context: ImportContext, records: Sequence[ArchivedSession]) -> None:
        for record in records:
            if not context.campaign.entries.filter(number=record.first_entry, action="start-session").exists():
                raise InvalidInputError(f"In {self.file_name}, entry {record.first_entry} does not start a session.")
            attendees = record.attendees and sorted(context.member_numbers.intersection(record.attendees))
            GameSession.objects.create(campaign=context.campaign, **record.model_dump() | {"attendees": attendees})


class ArchivedRecap(Schema):
    subject: EditedRecap.Subject
    number: Number
    text: LongText


class RecapSection(Section[ArchivedRecap]):
    file_name = "recaps.jsonl"
    schema = ArchivedRecap

    def export_records(self, snapshot: CampaignSnapshot) -> Iterator[ArchivedRecap]:
        recaps = snapshot.campaign.edited_recaps.exclude(text="").order_by("subject", "number")
        return (build_record(ArchivedRecap, recap) for recap in iter_in_batches(recaps))

    def store_records(self, context: ImportContext, records: Sequence[ArchivedRecap]) -> None:
        for record in records:
            EditedRecap.objects.create(campaign=context.campaign, version=1, **record.as_json())


class ArchivedStar(Schema):
    entry: Number
    member: Number


class StarSection(Section[ArchivedStar]):
    file_name = "stars.jsonl"
    schema = ArchivedStar
    batch_size = 500

    def export_records(self, snapshot: CampaignSnapshot) -> Iterator[ArchivedStar]:
        stars = snapshot.campaign.stars.filter(
            entry__lte=snapshot.campaign.head, member__in=[member.number for member in snapshot.members]
        )
        return (build_record(ArchivedStar, star) for star in stars.order_by("entry"))

    def store_records(self, context: ImportContext, records: Sequence[ArchivedStar]) -> None:
        entry_count = context.campaign.entries.filter(number__in=[record.entry for record in records]).count()
        if entry_count < len(records) or not context.member_numbers >= {record.member for record in records}:
            raise InvalidInputError(f"{self.file_name} has a duplicate star, or one with an unknown entry or member.")
        Star.objects.bulk_create(Star(campaign=context.campaign, **record.as_json()) for record in records)
