from django.apps import AppConfig


class JournalConfig(AppConfig):
    name = "journal"

    def ready(self) -> None:
        from journal import text_sources
        from journal.index.services import register_source
        from journal.messages import MessageSource, index_message_links
        from journal.planning import actions as scene_actions
        from journal.sessions import actions as session_actions
        from journal.wiki.renames import record_character_rename
        from play.actions import register_action_modules
        from play.services.actions import character_renamed, messages_saved

        register_action_modules(scene_actions, session_actions)
        character_renamed.connect(record_character_rename)
        messages_saved.connect(index_message_links)
        # Search results are grouped in this order.
        register_source(text_sources.WikiPageSource())
        register_source(text_sources.CharacterNoteSource())
        register_source(text_sources.JournalNoteSource())
        register_source(MessageSource())
        register_source(text_sources.PlannedSceneSource())
        register_source(text_sources.GameSessionSource())
        register_source(text_sources.EditedRecapSource())
