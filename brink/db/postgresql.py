"""Session settings for PostgreSQL, and a check that a connection pooler preserves sessions."""

from contextlib import closing

from django.core.management import CommandError
from django.db import connection as default_connection
from django.db.backends.base.base import BaseDatabaseWrapper

from brink.environment import LOCK_TIMEOUT_SECONDS

SESSION_SETTINGS = {
    "lock_timeout": f"{LOCK_TIMEOUT_SECONDS}s",
    # JIT compilation of a query over a long log takes three times as long as executing it.
    "jit": "off",
}


def configure_session(connection: BaseDatabaseWrapper, **kwargs: object) -> None:
    """Apply the SESSION_SETTINGS that `?options=` in DATABASE_URL does not set.

    They are not sent as the `options` start-up parameter, which PgBouncer rejects.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT set_config(name, value, false) FROM unnest(%s::text[], %s::text[]) AS defaults (name, value) "
                "JOIN pg_settings USING (name) WHERE source <> 'client'",
                [list(SESSION_SETTINGS), list(SESSION_SETTINGS.values())],
            )


def check_dedicated_session() -> None:
    """Reject a transaction pooler, which gives an idle connection's server process to the next client."""
    with closing(default_connection.copy()) as second_connection:
        if _get_backend_pid(default_connection) == _get_backend_pid(second_connection):
            raise CommandError(
                "DATABASE_URL names a transaction pooler, which breaks LISTEN, locks and prepared statements: "
                "set pool_mode = session in PgBouncer, or connect to PostgreSQL directly."
            )


def _get_backend_pid(connection: BaseDatabaseWrapper) -> int:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        return int(cursor.fetchone()[0])
