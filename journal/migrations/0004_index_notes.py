from typing import Any

from django.db import migrations

from journal.index.services import build_document_fields, iter_link_fields
from journal.index.sources import IndexedText


def index_existing_notes(apps: Any, schema_editor: Any) -> None:
    documents = apps.get_model("journal", "SearchDocument").objects
    link_model = apps.get_model("journal", "Link")
    rows_by_kind = {
        "journal": apps.get_model("journal", "JournalNote").objects.values_list("pk", "campaign", "text"),
        "note": apps.get_model("characters", "Note").objects.values_list("pk", "character__campaign", "text"),
    }
    for kind, rows in rows_by_kind.items():
        for primary_key, campaign_id, text in rows.iterator():
            arguments = kind, str(primary_key), IndexedText(campaign_id, text)
            documents.create(**build_document_fields(*arguments))
            link_model.objects.bulk_create(link_model(**fields) for fields in iter_link_fields(*arguments))


class Migration(migrations.Migration):
    dependencies = [("journal", "0003_wiki")]

    operations = [migrations.RunPython(index_existing_notes, migrations.RunPython.noop)]
