from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("audit", "0002_append_only")]
    operations = [
        migrations.RenameModel("Touch", "FieldIndex"),
        migrations.RenameModel("Gist", "SearchIndex"),
        migrations.RenameModel("Throw", "DiceIndex"),
        migrations.RenameModel("Mark", "EntryFlag"),
        # The append-only triggers refer to this table by name.
        migrations.AlterModelTable("Erasure", "audit_erasure"),
        migrations.RenameModel("Erasure", "PendingDeletion"),
    ]
