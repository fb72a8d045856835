"""Backlinks from messages, and access to the pictures that they embed. Search finds a message as a log entry."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from audit.models import Message
from characters.visibility import Viewer
from journal.index.services import replace_link_rows
from journal.index.sources import IndexedText, Reference, TextSource


class MessageSource(TextSource[Message]):
    """A message's record id is its entry's number."""

    kind = "message"
    label = "Messages"
    model = Message
    has_search_documents = False

    def get_text(self, record: Message) -> IndexedText:
        return IndexedText(record.campaign_id, record.text)

    def get_visible_records(self, viewer: Viewer) -> QuerySet[Message]:
        return Message.objects.filter_visible(viewer)

    def get_reference(self, record: Message, viewer: Viewer) -> Reference:
        url = reverse("entry", args=[record.campaign_id, record.number])
        return Reference(self.kind, f"Message #{record.number}", url)

    def load_visible_records(self, viewer: Viewer, record_ids: Collection[str]) -> dict[str, Message]:
        messages = self.get_visible_records(viewer).filter(number__in=[int(record_id) for record_id in record_ids])
        return {str(message.number): message for message in messages}


def index_message_links(campaign_id: str, texts: Mapping[int, str], **_: Any) -> None:
    """`texts` is by entry number."""
    indexed_texts = {str(number): IndexedText(campaign_id, text) for number, text in texts.items()}
    replace_link_rows(campaign_id, MessageSource.kind, indexed_texts)
