from django.db import models

from campaigns.models import Campaign


class JournalNote(models.Model):
    """A title or a note for a story or a scene."""

    class Part(models.TextChoices):
        STORY = "story"
        SCENE = "scene"

    class Kind(models.TextChoices):
        TITLE = "title"
        SHARED = "shared"
        GAME_MASTER = "game_master"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="journal_notes", db_index=False)
    part = models.CharField(max_length=5, choices=Part)
    number = models.PositiveIntegerField(help_text="Of the story or the scene.")
    kind = models.CharField(max_length=11, choices=Kind)
    text = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=0, help_text="Counts its saves.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "part", "number", "kind"], name="one_passage_per_place")
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def key(self) -> str:
        return f"{self.part}-{self.number}-{self.kind}"


Part = JournalNote.Part
Kind = JournalNote.Kind
