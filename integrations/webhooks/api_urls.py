"""The REST API's webhook routes, relative to `/api/v1/`."""

from django.urls import include, path

from integrations.webhooks.api import (
    DeliveryListView,
    DeliveryResendView,
    WebhookDetailView,
    WebhookListView,
    WebhookTestView,
)

app_name = "webhooks-api"

webhook_patterns = [
    path("", WebhookListView.as_view(), name="webhook-list"),
    path("<slug:webhook_id>/", WebhookDetailView.as_view(), name="webhook-detail"),
    path("<slug:webhook_id>/test/", WebhookTestView.as_view(), name="webhook-test"),
    path("<slug:webhook_id>/deliveries/", DeliveryListView.as_view(), name="delivery-list"),
    path(
        "<slug:webhook_id>/deliveries/<int:delivery_id>/resend/", DeliveryResendView.as_view(), name="delivery-resend"
    ),
]

urlpatterns = [path("campaigns/<slug:campaign_id>/webhooks/", include(webhook_patterns))]
