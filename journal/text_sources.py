"""The `TextSource` of each kind of record in this app, and of character notes."""

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.formats import date_format

from characters.models import Note
from characters.selectors import get_visible_notes
from characters.visibility import Viewer
from journal.index.sources import IndexedText, Reference, TextRewriter, TextSource
from journal.models import EditedRecap, GameSession, JournalNote, Kind, Part, PlannedScene, WikiPage
from journal.selectors import get_nonempty_notes
from journal.sessions.selectors import get_session_rows
from journal.wiki.revisions import save_content
from journal.wiki.selectors import get_visible_pages


class WikiPageSource(TextSource[WikiPage]):
    kind = "wiki"
    label = "Wiki"
    model = WikiPage

    def get_text(self, record: WikiPage) -> IndexedText:
        title = " ".join([record.title, *record.aliases, *record.tags])
        return IndexedText(record.campaign_id, record.text, record.secret_text, title)

    def get_visible_records(self, viewer: Viewer) -> QuerySet[WikiPage]:
        return get_visible_pages(viewer.member)

    def get_reference(self, record: WikiPage, viewer: Viewer) -> Reference:
        return Reference(self.kind, record.title, record.get_absolute_url())

    def rewrite_text(self, record: WikiPage, rewrite: TextRewriter, member_number: int) -> None:
        content = {
            "text": rewrite(record.text, record.is_game_master_only),
            "secret_text": rewrite(record.secret_text, True),
        }
        save_content(record, content, member_number)


class JournalNoteSource(TextSource[JournalNote]):
    kind = "journal"
    label = "Journal"
    model = JournalNote

    def get_text(self, record: JournalNote) -> IndexedText:
        return IndexedText(record.campaign_id, record.text)

    def get_visible_records(self, viewer: Viewer) -> QuerySet[JournalNote]:
        return get_nonempty_notes(viewer.member)

    def get_reference(self, record: JournalNote, viewer: Viewer) -> Reference:
        title = f"{Part(record.part).label} {record.number}"
        if record.kind == Kind.GAME_MASTER:
            title += f": {viewer.campaign.game.game_master}'s notes"
        return Reference(
            self.kind, title, reverse("journal-part", args=[record.campaign_id, record.part, record.number])
        )

    def rewrite_text(self, record: JournalNote, rewrite: TextRewriter, member_number: int) -> None:
        if record.kind != Kind.TITLE:
            _save_note_text(record, rewrite(record.text, record.kind == Kind.GAME_MASTER))


class CharacterNoteSource(TextSource[Note]):
    kind = "note"
    label = "Character notes"
    model = Note

    def get_text(self, record: Note) -> IndexedText:
        return IndexedText(record.character.campaign_id, record.text)

    def get_visible_records(self, viewer: Viewer) -> QuerySet[Note]:
        return get_visible_notes(viewer).select_related("character").defer("character__stored_sheet")

    def get_reference(self, record: Note, viewer: Viewer) -> Reference:
        labels = {
            Note.Kind.SHARED: "notes",
            Note.Kind.PRIVATE: "private notes",
            Note.Kind.GAME_MASTER: f"{viewer.campaign.game.game_master}'s notes",
        }
        title = f"{record.character.name}: {labels[Note.Kind(record.kind)]}"
        return Reference(self.kind, title, f"{record.character.get_absolute_url()}#notes")

    def rewrite_text(self, record: Note, rewrite: TextRewriter, member_number: int) -> None:
        _save_note_text(record, rewrite(record.text, record.kind == Note.Kind.GAME_MASTER))


class PlannedSceneSource(TextSource[PlannedScene]):
    kind = "planned_scene"
    label = "Planned scenes"
    model = PlannedScene

    def get_text(self, record: PlannedScene) -> IndexedText:
        return IndexedText(record.campaign_id, record.notes, title=record.title)

    def get_visible_records(self, viewer: Viewer) -> QuerySet[PlannedScene]:
        return viewer.campaign.planned_scenes.all() if viewer.is_game_master else PlannedScene.objects.none()

    def get_reference(self, record: PlannedScene, viewer: Viewer) -> Reference:
        return Reference(self.kind, record.title, record.get_absolute_url())

    def rewrite_text(self, record: PlannedScene, rewrite: TextRewriter, member_number: int) -> None:
        if (notes := rewrite(record.notes, True)) != record.notes:
            record.notes = notes
            record.version += 1
            record.save()


class GameSessionSource(TextSource[GameSession]):
    kind = "session"
    label = "Sessions"
    model = GameSession

    def get_text(self, record: GameSession) -> IndexedText:
        return IndexedText(record.campaign_id, date_format(record.date, "j F Y"), title=str(record))

    def get_visible_records(self, viewer: Viewer) -> QuerySet[GameSession]:
        return get_session_rows(viewer.campaign)

    def get_reference(self, record: GameSession, viewer: Viewer) -> Reference:
        return Reference(self.kind, str(record), record.get_absolute_url())


class EditedRecapSource(TextSource[EditedRecap]):
    kind = "recap"
    label = "Recaps"
    model = EditedRecap

    def get_text(self, record: EditedRecap) -> IndexedText:
        return IndexedText(record.campaign_id, record.text)

    def get_visible_records(self, viewer: Viewer) -> QuerySet[EditedRecap]:
        # An undo can go back to before the story or session.
        state = viewer.campaign.state
        return viewer.campaign.edited_recaps.filter(
            Q(subject=EditedRecap.Subject.STORY, number__lte=state.story)
            | Q(subject=EditedRecap.Subject.SESSION, number__lte=state.session or 0)
        )

    def get_reference(self, record: EditedRecap, viewer: Viewer) -> Reference:
        return Reference(self.kind, str(record), record.get_absolute_url())

    def rewrite_text(self, record: EditedRecap, rewrite: TextRewriter, member_number: int) -> None:
        _save_note_text(record, rewrite(record.text, False))


def _save_note_text(note: JournalNote | Note | EditedRecap, text: str) -> None:
    if text != note.text:
        note.text = text
        note.version += 1
        note.save()
