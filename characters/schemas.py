from typing import Annotated

from pydantic import Field

from audit.search import QuerySchema
from core.schemas import Label, LongText, Schema


class NoteEdit(Schema):
    text: LongText
    """Markdown. Empty text erases the note."""
    version: Annotated[int, Field(ge=0)]
    """The note's `version` when it was read. The edit is refused if someone has saved it since."""


class CharacterSearchQuery(QuerySchema):
    q: Label = ""
    """Words that must all be in the name."""
