import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("play", "0002_standard_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="idempotencyrecord",
            name="campaign_id",
            field=models.CharField(
                blank=True, default="", help_text="Empty if the result is a campaign.", max_length=12
            ),
        ),
        migrations.AddField(
            model_name="idempotencyrecord",
            name="created_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
    ]
