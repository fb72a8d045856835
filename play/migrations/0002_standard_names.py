from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("play", "0001_initial")]
    operations = [
        migrations.RenameModel("Receipt", "IdempotencyRecord"),
        migrations.RenameModel("HeldDice", "PendingRoll"),
    ]
