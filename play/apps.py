from django.apps import AppConfig


class PlayConfig(AppConfig):
    name = "play"

    def ready(self) -> None:
        from campaigns.models import campaign_changed
        from play.realtime.notifications import notify_change
        from play.selectors.campaign_items import register_item_provider
        from play.selectors.reminders import get_reminder_items

        campaign_changed.connect(notify_change)
        register_item_provider(get_reminder_items)
