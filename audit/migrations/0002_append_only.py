"""Have the database itself refuse to change the log.

SQLite drops a table's triggers when a migration rebuilds it. A test checks that they outlast every migration.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

TRIGGERS = {
    "sqlite": [
        """
        CREATE TRIGGER audit_entry_never_updated BEFORE UPDATE ON audit_entry
        BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END
        """,
        """
        CREATE TRIGGER audit_entry_never_deleted BEFORE DELETE ON audit_entry
        WHEN NOT EXISTS (SELECT 1 FROM audit_erasure WHERE campaign_id = OLD.campaign_id)
        BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END
        """,
    ],
    "postgresql": [
        """
        CREATE FUNCTION audit_entry_append_only() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF TG_OP = 'DELETE' AND EXISTS (SELECT 1 FROM audit_erasure WHERE campaign_id = OLD.campaign_id) THEN
                RETURN OLD;
            ELSIF TG_OP = 'TRUNCATE' AND NOT EXISTS (SELECT 1 FROM audit_entry) THEN
                RETURN NULL;
            END IF;
            RAISE integrity_constraint_violation USING MESSAGE = 'The log is append-only.';
        END $$
        """,
        """
        CREATE TRIGGER audit_entry_never_changed BEFORE UPDATE OR DELETE ON audit_entry
        FOR EACH ROW EXECUTE FUNCTION audit_entry_append_only()
        """,
        """
        CREATE TRIGGER audit_entry_never_truncated BEFORE TRUNCATE ON audit_entry
        FOR EACH STATEMENT EXECUTE FUNCTION audit_entry_append_only()
        """,
    ],
}


def create_triggers(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in TRIGGERS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]
    operations = [migrations.RunPython(create_triggers)]
