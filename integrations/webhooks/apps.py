from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "integrations.webhooks"

    def ready(self) -> None:
        # These modules import models, which are not loaded when this module is imported.
        from integrations.webhooks.selectors import get_pending_items
        from integrations.webhooks.services import delete_campaign_webhooks
        from play.selectors.campaign_items import register_item_provider
        from play.services.campaigns import campaign_deleting

        campaign_deleting.connect(delete_campaign_webhooks)
        register_item_provider(get_pending_items)
