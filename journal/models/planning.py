from django.db import models
from django.urls import reverse

from campaigns.models import Campaign, generate_id
from journal.models.wiki import WikiPage


class PlannedScene(models.Model):
    """A scene that a game master has prepared. Whether it has been played is derived from the log."""

    id = models.CharField(primary_key=True, max_length=12, default=generate_id, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="planned_scenes", db_index=False)
    number = models.PositiveIntegerField(help_text="Identifies it in the log. It is preserved by export and import.")
    position = models.PositiveIntegerField(help_text="Its index in the campaign's list, from 1.")
    version = models.PositiveIntegerField(default=1)
    title = models.CharField(max_length=100)
    cast = models.JSONField(default=list, help_text="Character numbers.")
    notes = models.TextField(blank=True)
    pages = models.ManyToManyField(WikiPage, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_planned_scene_per_number")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("planned-scene", args=[self.campaign_id, self.pk])
