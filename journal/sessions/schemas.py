"""The inputs that set a game session's details."""

import datetime

from core.schemas import Label, Schema
from journal.wiki.schemas import MemberNumbers, Version


class SessionDetails(Schema):
    title: Label | None = None
    """The whole table sees it."""
    date: datetime.date | None = None
    """The day of the game night. By default, the server's date when the session starts."""
    attendees: MemberNumbers | None = None
    """The numbers of the members who came. By default, those who acted in view of the table."""


class SessionUpdate(SessionDetails):
    """An omitted field is unchanged."""

    version: Version | None = None
    """The `version` that was edited. If someone has saved it since, the answer is 409."""
