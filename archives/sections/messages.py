"""The texts of messages in an archive. An erased message has its log entry and no record."""

from collections.abc import Iterator, Sequence

from archives.reader import ArchiveReader
from archives.schemas import Number
from archives.sections.base import ImportContext, Section, build_record
from archives.snapshot import CampaignSnapshot
from audit.models import Message
from audit.services import replace_message_texts
from core.exceptions import InvalidInputError
from core.schemas import Schema
from journal.messages import index_message_links
from play.actions.say import MessageText


class ArchivedMessage(Schema):
    number: Number
    """The number of its log entry."""
    text: MessageText
    version: Number


class MessageSection(Section[ArchivedMessage]):
    file_name = "messages.jsonl"
    schema = ArchivedMessage
    batch_size = 200

    def export_records(self, snapshot: CampaignSnapshot) -> Iterator[ArchivedMessage]:
        campaign = snapshot.campaign
        messages = Message.objects.filter(campaign=campaign.pk).exclude(text="").order_by("number")
        for start in range(1, campaign.last_message_entry + 1, self.batch_size):
            batch = messages.filter(number__range=(start, min(start + self.batch_size - 1, campaign.head)))
            yield from (build_record(ArchivedMessage, message) for message in batch)

    def read_records(self, reader: ArchiveReader) -> Iterator[ArchivedMessage]:
        previous_number = 0
        for record in super().read_records(reader):
            if record.number <= previous_number or record.number not in reader.message_numbers:
                raise InvalidInputError(
                    f"In {self.file_name}, entry {record.number} is repeated, out of order or not a message."
                )
            previous_number = record.number
            yield record

    def store_records(self, context: ImportContext, records: Sequence[ArchivedMessage]) -> None:
        campaign_id = context.campaign.pk
        replace_message_texts(campaign_id, {record.number: (record.text, record.version) for record in records})
        index_message_links(campaign_id, {record.number: record.text for record in records})
