from django.apps import AppConfig
from django.db.backends.signals import connection_created

from brink.db.postgresql import configure_session


class BrinkConfig(AppConfig):
    name = "brink"

    def ready(self) -> None:
        connection_created.connect(configure_session)
