from django.apps import AppConfig


class DiscordConfig(AppConfig):
    name = "integrations.discord"

    def ready(self) -> None:
        # These modules import models, which are not loaded when this module is imported.
        from accounts.services import password_was_reset
        from integrations.discord.services import unlink_account

        password_was_reset.connect(unlink_account)
