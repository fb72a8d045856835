from itertools import batched
from typing import Any

from django.db import migrations

from audit.search_text import mark_word_starts


def update_search_index(apps: Any, schema_editor: Any) -> None:
    search_index = apps.get_model("audit", "SearchIndex")
    table = schema_editor.quote_name(search_index._meta.db_table)
    statement = f"UPDATE {table} SET words = %s, secret_words = %s WHERE campaign_id = %s AND number = %s"
    for campaign_id in apps.get_model("campaigns", "Campaign").objects.values_list("pk", flat=True):
        rows = search_index.objects.filter(campaign=campaign_id)
        for numbers in batched(rows.order_by("number").values_list("number", flat=True), 5_000, strict=False):
            batch = rows.filter(number__range=(numbers[0], numbers[-1])).values_list("number", "words", "secret_words")
            parameters = [
                (mark_word_starts(words), mark_word_starts(secret_words), campaign_id, number)
                for number, words, secret_words in batch
            ]
            with schema_editor.connection.cursor() as cursor:
                cursor.executemany(statement, parameters)


class Migration(migrations.Migration):
    dependencies = [("audit", "0004_private_field_changes")]

    operations = [migrations.RunPython(update_search_index, migrations.RunPython.noop)]
