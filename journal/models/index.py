"""Indexes that are derived from the records of each `TextSource`. They hold no permissions."""

from django.db import models

from campaigns.models import Campaign


class AbstractIndexRow(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=30, help_text="The `kind` of the record's `TextSource`.")
    record_id = models.CharField(max_length=20)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.kind} {self.record_id}"


class SearchDocument(AbstractIndexRow):
    """A record's distinct normalized words. Each has a leading space, so that a substring match finds a prefix."""

    title_words = models.TextField()
    words = models.TextField()
    secret_words = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "kind", "record_id"], name="one_search_document_per_record")
        ]


class Link(AbstractIndexRow):
    """A `[[link]]` in a record, with one row for each name that it could refer to."""

    name = models.CharField(max_length=200)
    target = models.TextField(help_text="The link's target as typed.")
    is_secret = models.BooleanField(help_text="The link is in the part that only a game master reads.")

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "name"], name="links_by_name"),
            models.Index(fields=["campaign", "kind", "record_id"], name="links_by_record"),
        ]
