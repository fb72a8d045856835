from django.urls import URLPattern, URLResolver, include, path, re_path

from api.exceptions import handle_unknown_path
from api.views import wiki, wiki_files
from api.views.actions import ActionListView, ActionView, QuestionView
from api.views.archives import CampaignExportView, CampaignImportView
from api.views.campaigns import CampaignDetailView, CampaignListView
from api.views.character_files import CharacterExportView, CharacterImportView
from api.views.characters import CharacterDetailView, CharacterListView
from api.views.history import ChartListView, FieldHistoryView, LogExportView
from api.views.invites import InviteAcceptView, InviteDetailView, InviteListView
from api.views.journal import JournalNoteDetailView, JournalNoteListView, StoryListView
from api.views.log import EntryDetailView, EntryListView
from api.views.members import MemberDetailView, MemberListView, MemberReadmitView
from api.views.messages import MessageDetailView, ReadMarkerView
from api.views.notes import NoteDetailView, NoteListView
from api.views.pending_items import PendingItemListView
from api.views.planned_scenes import PlannedSceneDetailView, PlannedSceneListView
from api.views.portraits import PortraitView
from api.views.recaps import SessionRecapView, StarDetailView, StarListView, StoryRecapView
from api.views.schema import OpenAPIDocumentView, SwaggerUIView
from api.views.search import SearchView
from api.views.sessions import SessionDetailView, SessionListView
from api.views.stream import EntryStreamView
from api.views.turns import TurnOrderView
from api.views.verification import ChainCheckView, ChainHeadView, DiceStatisticsView

app_name = "api"

wiki_patterns = [
    path("", wiki.WikiPageListView.as_view(), name="wiki-page-list"),
    # These precede the routes in which they would match as a `page_id`.
    path("complete/", wiki.LinkCompletionView.as_view(), name="link-completion"),
    path("import/", wiki_files.WikiImportView.as_view(), name="wiki-import"),
    path("export/", wiki_files.WikiExportView.as_view(), name="wiki-export"),
    path("pictures/", wiki_files.PictureListView.as_view(), name="picture-list"),
    path("pictures/<str:picture_name>/", wiki_files.PictureDetailView.as_view(), name="picture-detail"),
    path("<slug:page_id>/", wiki.WikiPageDetailView.as_view(), name="wiki-page-detail"),
    path("<slug:page_id>/show/", wiki.WikiPageShowView.as_view(), name="wiki-page-show"),
    path("<slug:page_id>/versions/", wiki.WikiVersionListView.as_view(), name="wiki-version-list"),
    path("<slug:page_id>/versions/<int:version>/", wiki.WikiVersionDetailView.as_view(), name="wiki-version-detail"),
    path("<slug:page_id>/versions/<int:version>/restore/", wiki.WikiVersionRestoreView.as_view(), name="wiki-restore"),
]
campaign_patterns: list[URLPattern | URLResolver] = [
    path("", CampaignDetailView.as_view(), name="campaign-detail"),
    path("export/", CampaignExportView.as_view(), name="campaign-export"),
    path("actions/", ActionListView.as_view(), name="action-list"),
    path("actions/<slug:action>/", ActionView.as_view(), name="campaign-action"),
    path("questions/<slug:question>/", QuestionView.as_view(), name="campaign-question"),
    path("characters/", CharacterListView.as_view(), name="character-list"),
    path("characters/import/", CharacterImportView.as_view(), name="character-import"),
    path("log/", EntryListView.as_view(), name="entry-list"),
    path("log/<int:number>/", EntryDetailView.as_view(), name="entry-detail"),
    path("log/export/", LogExportView.as_view(), name="log-export"),
    path("messages/<int:number>/", MessageDetailView.as_view(), name="message-detail"),
    path("read-marker/", ReadMarkerView.as_view(), name="read-marker"),
    path("stream/", EntryStreamView.as_view(), name="stream"),
    path("charts/", ChartListView.as_view(), name="chart-list"),
    path("fairness/", DiceStatisticsView.as_view(), name="dice-statistics"),
    path("proof/", ChainHeadView.as_view(), name="chain-head"),
    path("proof/check/", ChainCheckView.as_view(), name="chain-check"),
    path("stories/", StoryListView.as_view(), name="story-list"),
    path("stories/<int:number>/recap/", StoryRecapView.as_view(), name="recap"),
    path("sessions/", SessionListView.as_view(), name="session-list"),
    path("sessions/<int:number>/", SessionDetailView.as_view(), name="session-detail"),
    path("sessions/<int:number>/recap/", SessionRecapView.as_view(), name="session-recap"),
    path("stars/", StarListView.as_view(), name="star-list"),
    path("log/<int:number>/star/", StarDetailView.as_view(), name="star-detail"),
    path("planned-scenes/", PlannedSceneListView.as_view(), name="planned-scene-list"),
    path("planned-scenes/<slug:scene_id>/", PlannedSceneDetailView.as_view(), name="planned-scene-detail"),
    path("journal/", JournalNoteListView.as_view(), name="journal-note-list"),
    path("journal/<slug:part>/<int:number>/<slug:kind>/", JournalNoteDetailView.as_view(), name="journal-note-detail"),
    path("wiki/", include(wiki_patterns)),
    path("search/", SearchView.as_view(), name="search"),
    path("turns/", TurnOrderView.as_view(), name="turn-order"),
    path("needs/", PendingItemListView.as_view(), name="pending-item-list"),
    path("members/", MemberListView.as_view(), name="member-list"),
    path("members/<int:number>/", MemberDetailView.as_view(), name="member-detail"),
    path("members/<int:number>/readmit/", MemberReadmitView.as_view(), name="member-readmit"),
    path("invites/", InviteListView.as_view(), name="invite-list"),
    path("invites/<int:invite_id>/", InviteDetailView.as_view(), name="invite-detail"),
]
character_patterns = [
    path("", CharacterDetailView.as_view(), name="character-detail"),
    path("export/", CharacterExportView.as_view(), name="character-export"),
    path("actions/<slug:action>/", ActionView.as_view(), name="character-action"),
    path("questions/<slug:question>/", QuestionView.as_view(), name="character-question"),
    path("notes/", NoteListView.as_view(), name="note-list"),
    path("notes/<slug:kind>/", NoteDetailView.as_view(), name="note-detail"),
    path("backlinks/", wiki.CharacterBacklinkListView.as_view(), name="character-backlink-list"),
    path("portrait/", PortraitView.as_view(), name="portrait"),
    path("why/<path:field>/", FieldHistoryView.as_view(), name="field-history"),
]

urlpatterns = [
    path("characters/<slug:character_id>/", include(character_patterns)),
    path("campaigns/", CampaignListView.as_view(), name="campaign-list"),
    # Must precede the next route, in which "import" would match `campaign_id`.
    path("campaigns/import/", CampaignImportView.as_view(), name="campaign-import"),
    path("campaigns/<slug:campaign_id>/", include(campaign_patterns)),
    path("invites/<slug:code>/accept/", InviteAcceptView.as_view(), name="invite-accept"),
    path("schema/", OpenAPIDocumentView.as_view(), name="schema"),
    path("docs/", SwaggerUIView.as_view(), name="docs"),
    re_path("", handle_unknown_path),
]
