"""The inputs of the planned scenes' services."""

from typing import Annotated

from pydantic import Field

from core.schemas import CharacterId, Name, Schema
from journal.wiki.schemas import PageText, Version
from rules.common.scenes import MAX_CAST_SIZE

MAX_PLANNED_SCENES = 1_000
MAX_LINKED_PAGES = 50

CastIds = Annotated[list[CharacterId], Field(max_length=MAX_CAST_SIZE)]
PageIds = Annotated[list[Name], Field(max_length=MAX_LINKED_PAGES)]


class PlannedSceneCreate(Schema):
    title: Name
    """The table sees it once the scene starts."""
    notes: PageText = ""
    """Markdown with `[[links]]`. Only a game master ever reads it."""
    characters: CastIds = []
    """The cast. Starting the scene shows those who are hidden, and brings back those who are away."""
    pages: PageIds = []
    """The ids of wiki pages to have at hand."""


class PlannedSceneUpdate(Schema):
    """An omitted field is unchanged."""

    version: Version | None = None
    """The `version` that was edited. If someone has saved it since, the answer is 409."""
    title: Name | None = None
    notes: PageText | None = None
    characters: CastIds | None = None
    pages: PageIds | None = None
    position: Annotated[int, Field(ge=1, le=MAX_PLANNED_SCENES)] | None = None
    """Its new index in the list, from 1."""
