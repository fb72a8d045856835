import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Passage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("part", models.CharField(choices=[("story", "Story"), ("scene", "Scene")], max_length=5)),
                ("number", models.PositiveIntegerField(help_text="Of the story or the scene.")),
                (
                    "kind",
                    models.CharField(
                        choices=[("title", "Title"), ("shared", "Shared"), ("game_master", "Game Master")],
                        max_length=11,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("version", models.PositiveIntegerField(default=0, help_text="Counts its saves.")),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "part", "number", "kind"), name="one_passage_per_place")
                ],
            },
        ),
    ]
