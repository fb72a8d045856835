from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("journal", "0001_initial")]
    operations = [
        migrations.RenameModel("Passage", "JournalNote"),
        migrations.AlterField(
            "JournalNote",
            "campaign",
            models.ForeignKey("campaigns.campaign", models.CASCADE, related_name="journal_notes", db_index=False),
        ),
    ]
