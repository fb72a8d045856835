"""The inputs of the wiki's services."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from audit.search import QuerySchema
from core.schemas import CharacterId, Label, LongText, Name, Schema
from journal.index.text import normalize_name
from journal.models import Audience

MAX_TAGS = 50
MAX_ALIASES = 50


def _normalize_line_breaks(text: object) -> object:
    """Runs before the length check, because a browser counts a line break as one character and submits two."""
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip() if isinstance(text, str) else text


def _normalize_directory(directory: str) -> str:
    return "/".join(filter(None, (segment.strip() for segment in directory.split("/"))))


def _remove_duplicates(names: list[str]) -> list[str]:
    names_by_key: dict[str, str] = {}
    for name in names:
        names_by_key.setdefault(normalize_name(name), name)
    return [name for key, name in names_by_key.items() if key]


def _normalize_tags(tags: list[str]) -> list[str]:
    return _remove_duplicates([tag.lstrip("# ") for tag in tags])


PageText = Annotated[LongText, BeforeValidator(_normalize_line_breaks)]
Directory = Annotated[Label, AfterValidator(_normalize_directory)]
Tags = Annotated[list[Name], Field(max_length=MAX_TAGS), AfterValidator(_normalize_tags)]
Aliases = Annotated[list[Name], Field(max_length=MAX_ALIASES), AfterValidator(_remove_duplicates)]
Version = Annotated[int, Field(ge=1, lt=2**31 - 1)]
MemberNumbers = Annotated[list[Annotated[int, Field(ge=1, lt=2**31 - 1)]], Field(max_length=500)]
PICTURE_NAME_PATTERN = r"[a-z0-9-]{1,55}\.webp"
PictureName = Annotated[str, StringConstraints(pattern=f"^{PICTURE_NAME_PATTERN}$")]


class PageContent(Schema):
    title: Name
    text: PageText = ""
    """Markdown. `[[Name]]` links to a page or a character, and `![[name]]` embeds a picture."""
    secret_text: PageText = ""
    """The part that only a game master reads and writes."""
    directory: Directory = ""
    """Its folder, such as `Places/Nexus`."""
    tags: Tags = []
    aliases: Aliases = []
    """Other names that link to it."""


class PageCreate(PageContent):
    audience: Audience | None = None
    """By default `game_master` for a game master and `table` for a player. A player always reads their own pages."""
    readers: MemberNumbers = []
    """The numbers of the members who may read it, if `audience` is `chosen`."""
    players_can_edit: bool | None = None
    """Whether every player who reads it may edit it. By default, true only for a player's page."""
    character: CharacterId | None = None
    """The character that it is about. It is then shown on that character's page."""


class PageUpdate(Schema):
    """An omitted field is unchanged."""

    version: Version | None = None
    """The `version` that was edited. Later edits are merged, or the answer is 409. Without it, they are replaced."""
    title: Name | None = None
    text: PageText | None = None
    secret_text: PageText | None = None
    directory: Directory | None = None
    tags: Tags | None = None
    aliases: Aliases | None = None
    audience: Audience | None = None
    readers: MemberNumbers | None = None
    players_can_edit: bool | None = None


class TaskUpdate(Schema):
    version: Version
    line: Annotated[int, Field(ge=0)]
    """The index of the task's line in that version."""
    is_secret: bool = False
    """The task is in `secret_text`."""
    checked: bool = False


class PageFilters(QuerySchema):
    tag: Label = ""
    directory: Directory = ""
    """Only pages in this folder or below it."""
