from django.urls import include, path

from integrations.webhooks import views

webhook_patterns = [
    path("", views.webhook_list, name="webhooks"),
    path("<slug:webhook_id>/change/", views.webhook_update, name="change-webhook"),
    path("<slug:webhook_id>/delete/", views.webhook_delete, name="delete-webhook"),
    path("<slug:webhook_id>/test/", views.webhook_test, name="test-webhook"),
    path("<slug:webhook_id>/deliveries/", views.delivery_list, name="deliveries"),
    path("<slug:webhook_id>/deliveries/<int:delivery_id>/resend/", views.delivery_resend, name="resend"),
]

urlpatterns = [path("campaigns/<slug:campaign_id>/webhooks/", include(webhook_patterns))]
