"""The kinds of record that an archive has besides its members, characters, notes and log.

To add one, write a `Section` and list it here, after the sections that its records refer to.
"""

from typing import Any

from archives.sections import journal, messages, wiki
from archives.sections.base import Section

SECTIONS: list[Section[Any]] = [
    wiki.PictureSection(),
    wiki.PageSection(),
    wiki.RevisionSection(),
    wiki.FormerNameSection(),
    journal.PlannedSceneSection(),
    journal.SessionSection(),
    journal.RecapSection(),
    journal.StarSection(),
    messages.MessageSection(),
]
