from copy import copy
from typing import Self

from django.db import models
from django.urls import reverse
from pydantic_core import from_json, to_json

from campaigns.models import Campaign, generate_id
from core.json_paths import set_path
from rules.engine.sheets import Sheet
from rules.registry import GAMES


class Character(models.Model):
    """A character's current state: the result of all changes in the log. Written only by actions and imports."""

    id = models.CharField(primary_key=True, max_length=12, default=generate_id, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters", db_index=False)
    number = models.PositiveIntegerField()
    system = models.CharField(max_length=40)
    name = models.CharField(max_length=100)
    npc = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)
    status = models.CharField(max_length=7, default="active")
    player = models.PositiveIntegerField(null=True, help_text="The number of the member who plays it.")
    # TextField, because PostgreSQL's jsonb does not preserve the key order of the sheet's collections.
    stored_sheet = models.TextField()
    version = models.PositiveIntegerField(help_text="The number of the last entry that changed it.")

    hidden_paths: tuple[str, ...] = ()
    """The fields that `copy_without_fields` removed from this instance's sheet."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_character_per_number")]
        indexes = [models.Index(fields=["campaign", "version"], name="characters_by_version")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("character", args=[self.pk])

    @property
    def active(self) -> bool:
        return self.status == "active"

    @property
    def sheet(self) -> Sheet:
        """The parsed sheet. It is cached and shared between requests, so do not mutate it."""
        sheet: Sheet = GAMES[self.system].sheet.parse_cached(self.stored_sheet)
        return sheet

    @property
    def cache_key(self) -> tuple[str, ...]:
        """Identifies the character in a fragment's key, so that a redacted copy never shares the original's HTML."""
        return (self.pk, *self.hidden_paths)

    def copy_without_fields(self, paths: tuple[str, ...]) -> Self:
        """Return a copy for display whose sheet lacks `paths`. It must not be saved."""
        fields = from_json(self.stored_sheet)
        for path in paths:
            fields = set_path(fields, path, None)
        redacted = copy(self)
        redacted.stored_sheet = to_json(fields).decode()
        redacted.hidden_paths = paths
        return redacted


class Note(models.Model):
    """Free text about a character. Stored outside the append-only log, so that it can be erased."""

    class Kind(models.TextChoices):
        SHARED = "shared"
        PRIVATE = "private"
        GAME_MASTER = "game_master"

    character = models.ForeignKey(Character, models.CASCADE, related_name="notes", db_index=False)
    kind = models.CharField(max_length=11, choices=Kind)
    text = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=0, help_text="Incremented on each save.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "kind"], name="one_note_per_kind")]

    def __str__(self) -> str:
        return self.kind


class Portrait(models.Model):
    """A character's image. Stored in the database, so that backups include it and multiple servers share it."""

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="portrait")
    # Declared before `image`, so that SQLite can read it without reading the image's overflow pages.
    digest = models.CharField(max_length=16, help_text="Hash of the image, used to version its URL.")
    image = models.BinaryField(help_text="WebP.")

    def __str__(self) -> str:
        return self.digest
