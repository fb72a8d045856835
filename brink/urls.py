from django.urls import include, path, re_path

from api.exceptions import handle_unknown_path
from brink import views

urlpatterns = [
    path("healthz", views.healthz),
    # Must precede the next route, which ends with a catch-all.
    path("api/v1/", include("integrations.webhooks.api_urls")),
    path("api/v1/", include("api.urls")),
    re_path(r"^api/", handle_unknown_path),
    path("", include("integrations.webhooks.urls")),
    path("", include("integrations.discord.urls")),
    path("", include("pages.urls")),
]

handler400 = views.bad_request
handler500 = views.server_error
