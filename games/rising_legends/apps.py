from django.apps import AppConfig


class RisingLegendsConfig(AppConfig):
    name = "games.rising_legends"

    def ready(self) -> None:
        # These modules import models, which are not loaded when this module is imported.
        from games.rising_legends.api_examples import register_examples
        from games.rising_legends.chat import LegendsChatAdapter
        from games.rising_legends.demo import DEMO
        from journal.search.results import register_sheet_collections
        from play.chat_commands import register_chat_adapter
        from play.demo import register_demo

        register_demo(DEMO)
        register_chat_adapter("rising_legends", LegendsChatAdapter())
        register_examples()
        register_sheet_collections("rising_legends", {"abilities": "Ability", "items": "Item"})
