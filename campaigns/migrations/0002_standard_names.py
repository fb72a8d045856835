from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0001_initial")]
    operations = [
        migrations.RenameField("Campaign", "stored_stage", "stored_state"),
    ]
