from django.apps import AppConfig


class ExaltedConfig(AppConfig):
    name = "games.exalted"

    def ready(self) -> None:
        # These modules import models, which are not loaded when this module is imported.
        from characters.importers.registry import register_importer
        from games.exalted.api_examples import register_examples
        from games.exalted.chat import ExaltedChatAdapter
        from games.exalted.demo import DEMO
        from games.exalted.importers.anathema import ANATHEMA_IMPORTER
        from games.exalted.importers.sheet_generator import SHEET_GENERATOR_IMPORTER
        from journal.search.results import register_sheet_collections
        from play.chat_commands import register_chat_adapter
        from play.demo import register_demo

        register_importer(ANATHEMA_IMPORTER)
        register_importer(SHEET_GENERATOR_IMPORTER)
        register_demo(DEMO)
        register_chat_adapter("exalted", ExaltedChatAdapter())
        register_examples()
        register_sheet_collections(
            "exalted",
            {"charms": "Charm", "weapons": "Weapon", "armor": "Armor", "gear": "Gear", "backgrounds": "Background"},
        )
