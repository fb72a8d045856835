import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Erasure",
            fields=[
                ("campaign_id", models.CharField(max_length=12, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Gist",
            fields=[
                ("number", models.PositiveIntegerField()),
                ("audience", models.CharField(max_length=7)),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "campaign", "number", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("words", models.TextField()),
                ("secret_words", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "campaign", "number", "kind", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("kind", models.CharField(choices=[("undone", "Undone"), ("revealed", "Revealed")], max_length=8)),
                ("by", models.PositiveIntegerField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Throw",
            fields=[
                ("number", models.PositiveIntegerField()),
                ("audience", models.CharField(max_length=7)),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "campaign",
                        "character",
                        "sides",
                        "bystander",
                        "number",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("character", models.PositiveIntegerField()),
                ("sides", models.PositiveIntegerField()),
                (
                    "bystander",
                    models.PositiveIntegerField(help_text="While this character is hidden, so are these dice."),
                ),
                (
                    "faces",
                    models.TextField(
                        help_text="One code point a face, so that the database can join them up for counting."
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Touch",
            fields=[
                ("number", models.PositiveIntegerField()),
                ("audience", models.CharField(max_length=7)),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "campaign",
                        "character",
                        "field",
                        "number",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("character", models.PositiveIntegerField()),
                ("field", models.TextField()),
                ("value", models.IntegerField(help_text="What a number became, or a roll's merit.", null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("number", models.PositiveIntegerField()),
                ("audience", models.CharField(max_length=7)),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "campaign", "number", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("member", models.PositiveIntegerField()),
                ("action", models.CharField(max_length=40)),
                ("story", models.PositiveIntegerField()),
                ("scene", models.PositiveIntegerField()),
                ("hash", models.CharField(max_length=64)),
                ("body", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="entries",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["campaign", "member", "number"], name="entries_by_member"),
                    models.Index(fields=["campaign", "action", "number"], name="entries_by_action"),
                    models.Index(fields=["campaign", "story", "number"], name="entries_by_story"),
                    models.Index(fields=["campaign", "scene", "number"], name="entries_by_scene"),
                ],
            },
        ),
    ]
