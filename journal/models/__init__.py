from journal.models.index import Link, SearchDocument
from journal.models.notes import JournalNote, Kind, Part
from journal.models.planning import PlannedScene
from journal.models.sessions import EditedRecap, GameSession, Star
from journal.models.wiki import Alias, Audience, Picture, WikiNotice, WikiPage, WikiReader, WikiRevision

__all__ = [
    "Alias",
    "Audience",
    "EditedRecap",
    "GameSession",
    "JournalNote",
    "Kind",
    "Link",
    "Part",
    "Picture",
    "PlannedScene",
    "SearchDocument",
    "Star",
    "WikiNotice",
    "WikiPage",
    "WikiReader",
    "WikiRevision",
]
