from django.db import models
from django.urls import reverse

from campaigns.models import Campaign


class GameSession(models.Model):
    """The editable details of one game night. The row is kept, and ignored, if `first_entry` is undone."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="game_sessions", db_index=False)
    first_entry = models.PositiveIntegerField(help_text="The number of its `start-session` entry.")
    number = models.PositiveIntegerField()
    version = models.PositiveIntegerField(default=1)
    title = models.CharField(max_length=200, blank=True)
    date = models.DateField()
    attendees = models.JSONField(null=True, help_text="Member numbers. Null means those who acted in public.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "first_entry"], name="one_game_session_per_entry")]

    def __str__(self) -> str:
        return f"Session {self.number}: {self.title}" if self.title else f"Session {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("game-session", args=[self.campaign_id, self.number])


class EditedRecap(models.Model):
    """A game master's text that replaces the generated recap of a story or a game session."""

    class Subject(models.TextChoices):
        STORY = "story"
        SESSION = "session"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="edited_recaps", db_index=False)
    subject = models.CharField(max_length=7, choices=Subject)
    number = models.PositiveIntegerField(help_text="Of the story or the session.")
    text = models.TextField(blank=True, help_text="Empty if the generated recap is in use.")
    version = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "subject", "number"], name="one_recap_per_subject")]

    def __str__(self) -> str:
        return f"Recap of {self.subject} {self.number}"

    def get_absolute_url(self) -> str:
        name = "journal" if self.subject == self.Subject.STORY else "game-session"
        return reverse(name, args=[self.campaign_id, self.number], fragment="recap")


class Star(models.Model):
    """Marks a log entry for the recap. Whoever may see the entry sees its star."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="stars", db_index=False)
    entry = models.PositiveIntegerField(help_text="The entry's number.")
    member = models.PositiveIntegerField(help_text="The number of the member who starred it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "entry"], name="one_star_per_entry")]

    def __str__(self) -> str:
        return f"#{self.entry}"
