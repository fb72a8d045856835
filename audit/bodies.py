"""Reads entry bodies in bounded memory: a query selects only a prefix of each, and a longer one is loaded on demand."""

from django.db.models.functions import Left

from audit.models import Entry

# Few entries are longer, apart from those that create characters.
PREFIX_LENGTH = 16_000
BODY_PREFIX = Left("body", PREFIX_LENGTH)


def load_body(campaign_id: str, number: int, prefix: str) -> str:
    """Return the whole body of entry `number`, given its BODY_PREFIX."""
    if len(prefix) < PREFIX_LENGTH:
        return prefix
    return Entry.objects.values_list("body", flat=True).get(campaign=campaign_id, number=number)
