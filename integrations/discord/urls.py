from django.urls import path

from integrations.discord import views

urlpatterns = [
    path("accounts/discord/", views.link_detail, name="discord-link"),
    path("accounts/discord/change/", views.link_update, name="change-discord-link"),
    path("accounts/discord/unlink/", views.link_delete, name="unlink-discord"),
    path("campaigns/<slug:campaign_id>/discord/unbind/", views.binding_delete, name="unbind-channel"),
]
