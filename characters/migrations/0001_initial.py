import django.db.models.deletion
from django.db import migrations, models

import campaigns.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Character",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.models.generate_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("system", models.CharField(max_length=40)),
                ("name", models.CharField(max_length=100)),
                ("npc", models.BooleanField(default=False)),
                ("hidden", models.BooleanField(default=False)),
                ("status", models.CharField(default="active", max_length=7)),
                ("player", models.PositiveIntegerField(help_text="The number of the member who plays it.", null=True)),
                ("stored_sheet", models.TextField()),
                ("version", models.PositiveIntegerField(help_text="The number of the last entry that changed it.")),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="characters",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Portrait",
            fields=[
                (
                    "character",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="portrait",
                        serialize=False,
                        to="characters.character",
                    ),
                ),
                (
                    "digest",
                    models.CharField(help_text="Hash of the image, used to version its URL.", max_length=16),
                ),
                ("image", models.BinaryField(help_text="WebP.")),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("shared", "Shared"), ("private", "Private"), ("game_master", "Game Master")],
                        max_length=11,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("version", models.PositiveIntegerField(default=0, help_text="Incremented on each save.")),
                (
                    "character",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="characters.character",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="character",
            index=models.Index(fields=["campaign", "version"], name="characters_by_version"),
        ),
        migrations.AddConstraint(
            model_name="character",
            constraint=models.UniqueConstraint(fields=("campaign", "number"), name="one_character_per_number"),
        ),
        migrations.AddConstraint(
            model_name="note",
            constraint=models.UniqueConstraint(fields=("character", "kind"), name="one_note_per_kind"),
        ),
    ]
