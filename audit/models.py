"""`Entry.body` is the source of truth. Apart from a `Message`'s text, all else here is derived from it."""

from typing import ClassVar, Protocol, Self

from django.db import models
from django.db.models import Q

from campaigns.models import Campaign, Member

# A `character` value: the campaign's state, or no character.
NO_CHARACTER = 0
# A `field` value: the character is involved in the entry.
INVOLVED_FIELD = ""
# `DiceIndex.faces` encodes face N as the code point FACE_CODE_POINT_OFFSET + N.
FACE_CODE_POINT_OFFSET = 32


class LogAccess(Protocol):
    """The attributes of a viewer that decide which entries it may read."""

    @property
    def campaign(self) -> Campaign: ...
    @property
    def member(self) -> Member: ...
    @property
    def owned_character_numbers(self) -> tuple[int, ...] | None: ...


class LogQuerySet[Row: AbstractLogRow](models.QuerySet[Row]):
    def filter_visible(self, viewer: LogAccess, before: int | None = None) -> Self:
        """Filter by audience, up to the campaign head for which `viewer.identities` was loaded."""
        head = viewer.campaign.head
        # Use one upper bound: with two, SQLite may start at the higher and scan every row between them.
        max_number = head if before is None else min(before - 1, head)
        return self.filter_by_audience(viewer).filter(number__lte=max_number)

    def filter_by_audience(self, viewer: LogAccess) -> Self:
        """Keep the rows that `viewer` may see, with no upper bound."""
        campaign_id = viewer.campaign.pk
        owned_numbers = viewer.owned_character_numbers
        rows = self.filter(campaign=campaign_id)
        if owned_numbers is None:
            return rows
        private_numbers = FieldIndex.objects.filter(
            campaign=campaign_id,
            character__in=(NO_CHARACTER, *owned_numbers),
            field__in=(PRIVATE_SUBJECT_TOPIC, make_reader_topic(viewer.member.number)),
        ).values("number")
        revealed_numbers = get_flagged_numbers(campaign_id, EntryFlag.Kind.REVEALED)
        # Being the actor grants no access: a game master's secrets must be hidden after a demotion or from a token
        # with a narrower scope.
        return rows.filter(Q(audience="table") | Q(number__in=private_numbers) | Q(number__in=revealed_numbers))

    def exclude_undone(self, campaign_id: str) -> Self:
        """Exclude the rows of entries that have been undone."""
        return self.exclude(number__in=get_flagged_numbers(campaign_id, EntryFlag.Kind.UNDONE))


class AbstractLogRow(models.Model):
    """An entry or one of its index rows. `audience` determines who may see it."""

    campaign = models.ForeignKey(Campaign, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    number = models.PositiveIntegerField()
    audience = models.CharField(max_length=7)

    objects: ClassVar[LogQuerySet[Self]] = LogQuerySet.as_manager()  # type: ignore[assignment]

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"#{self.number}"


class Entry(AbstractLogRow):
    """A log entry. Database triggers reject updates and deletes."""

    pk = models.CompositePrimaryKey("campaign", "number")
    campaign = models.ForeignKey(Campaign, models.DO_NOTHING, related_name="entries", db_index=False)
    member = models.PositiveIntegerField()
    action = models.CharField(max_length=40)
    story = models.PositiveIntegerField()
    scene = models.PositiveIntegerField()
    hash = models.CharField(max_length=64)
    body = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["campaign", column, "number"], name=f"entries_by_{column}")
            for column in ("member", "action", "story", "scene")
        ]


class FieldIndex(AbstractLogRow):
    """Records that an entry changed `field` of `character`. A `field` that starts with a dot is a topic instead."""

    pk = models.CompositePrimaryKey("campaign", "character", "field", "number")
    character = models.PositiveIntegerField()
    field = models.TextField()
    value = models.IntegerField(null=True, help_text="What a number became, or a roll's merit.")

    class Meta:
        indexes = [
            models.Index(
                fields=["campaign", "character", "field", "number", "audience"],
                condition=Q(audience="private"),
                name="private_field_changes",
            )
        ]


def make_topic_field(name: str) -> str:
    """Return the `FieldIndex.field` for a roll outcome or an event key. No real field path starts with a dot."""
    return f".{name}"


def make_reader_topic(member_number: int) -> str:
    """Return the topic of the private entries that list the member in their `readers`."""
    return make_topic_field(f"reader.{member_number}")


# The character acts, rolls or changes in a private entry. Lets one subquery find all of a player's private entries.
PRIVATE_SUBJECT_TOPIC = make_topic_field("confided")
RECAP_TOPIC = make_topic_field("recapped")
ROLL_TOPIC = make_topic_field("rolled")


class SearchIndex(AbstractLogRow):
    """An entry's normalized search text, without character names, since those can change or be hidden."""

    pk = models.CompositePrimaryKey("campaign", "number")
    words = models.TextField()
    secret_words = models.TextField()


class DiceIndex(AbstractLogRow):
    """The faces that the server rolled in one entry, for one character and one die size."""

    pk = models.CompositePrimaryKey("campaign", "character", "sides", "bystander", "number")
    character = models.PositiveIntegerField()
    sides = models.PositiveIntegerField()
    bystander = models.PositiveIntegerField(help_text="While this character is hidden, so are these dice.")
    faces = models.TextField(help_text="One code point a face, so that the database can join them up for counting.")


class Message(AbstractLogRow):
    """The text of a `say` entry. It is outside the hash chain, so that it can be corrected and erased."""

    pk = models.CompositePrimaryKey("campaign", "number")
    member = models.PositiveIntegerField(help_text="The author's number.")
    text = models.TextField(help_text="Empty once it is erased.")
    version = models.PositiveIntegerField(help_text="Starts at 1, and counts corrections and the erasure.")
    amended_head = models.PositiveIntegerField(null=True, help_text="The log's head at the last of those.")

    class Meta:
        indexes = [
            models.Index(
                fields=["campaign", "amended_head"], condition=Q(amended_head__isnull=False), name="amended_messages"
            )
        ]

    @property
    def is_erased(self) -> bool:
        return not self.text

    @property
    def is_edited(self) -> bool:
        return self.version > 1 and not self.is_erased


class EntryFlag(models.Model):
    """Records that entry `number` was undone or revealed by the later entry `by`."""

    class Kind(models.TextChoices):
        UNDONE = "undone"
        REVEALED = "revealed"

    pk = models.CompositePrimaryKey("campaign", "number", "kind")
    campaign = models.ForeignKey(Campaign, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=8, choices=Kind)
    by = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"#{self.number} {self.kind}"


def get_flagged_numbers(campaign_id: str, kind: EntryFlag.Kind) -> models.QuerySet[EntryFlag, int]:
    """Return a subquery of entry numbers, for `IN`. With `EXISTS`, PostgreSQL may rescan the flags for every row."""
    return EntryFlag.objects.filter(campaign=campaign_id, kind=kind).values_list("number", flat=True)


class PendingDeletion(models.Model):
    """While this row exists, the triggers allow the campaign's entries to be deleted."""

    campaign_id = models.CharField(primary_key=True, max_length=12)

    class Meta:
        db_table = "audit_erasure"  # The triggers refer to the table by name.

    def __str__(self) -> str:
        return self.campaign_id
