from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Campaign, generate_id
from characters.models import Character


class Audience(models.TextChoices):
    GAME_MASTER = "game_master"
    CHOSEN = "chosen"
    TABLE = "table"


class AbstractWikiContent(models.Model):
    """The versioned fields of a page."""

    version = models.PositiveIntegerField(default=1)
    updated_at = models.DateTimeField(default=timezone.now)
    updated_by = models.PositiveIntegerField(help_text="A member's number.")
    title = models.CharField(max_length=100)
    directory = models.CharField(max_length=200, blank=True, help_text="Segments separated by slashes.")
    tags = models.JSONField(default=list)
    aliases = models.JSONField(default=list)
    text = models.TextField(blank=True)
    secret_text = models.TextField(blank=True, help_text="The part that only a game master reads.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title


CONTENT_FIELDS = ("title", "directory", "tags", "aliases", "text", "secret_text")


class WikiPage(AbstractWikiContent):
    """The current version of a page. Read it through `journal.wiki.selectors`, which remove `secret_text`."""

    id = models.CharField(primary_key=True, max_length=12, default=generate_id, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="wiki_pages", db_index=False)
    # Not unique: rejecting a title would reveal a page that the writer may not see.
    name = models.CharField(max_length=200, help_text="The normalized title, which links match.")
    created_at = models.DateTimeField(default=timezone.now)
    audience = models.CharField(max_length=11, choices=Audience)
    # Null for a game master's page, so that a demotion or a narrower token hides it from its author.
    owner = models.PositiveIntegerField(null=True, help_text="The number of the player who created it.")
    players_can_edit = models.BooleanField(default=False)
    shared_version = models.PositiveIntegerField(
        default=1, help_text="The version at which it last gained readers or editors. They see no earlier one."
    )
    character = models.ForeignKey(
        Character, models.SET_NULL, null=True, related_name="+", help_text="The character that it is about."
    )

    class Meta:
        indexes = [models.Index(fields=["campaign", "name"], name="wiki_pages_by_name")]

    def get_absolute_url(self) -> str:
        return reverse("wiki-page", args=[self.campaign_id, self.pk])

    @property
    def path(self) -> str:
        return f"{self.directory}/{self.title}" if self.directory else self.title

    @property
    def is_game_master_only(self) -> bool:
        return self.audience == Audience.GAME_MASTER and self.owner is None


class WikiRevision(AbstractWikiContent):
    """One saved version of a page, the current one included."""

    page = models.ForeignKey(WikiPage, models.CASCADE, related_name="revisions", db_index=False)
    is_secret = models.BooleanField(default=False, help_text="It changed only `secret_text`.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["page", "version"], name="one_wiki_revision_per_version")]


class WikiReader(models.Model):
    """A member who may read a page whose audience is `chosen`."""

    page = models.ForeignKey(WikiPage, models.CASCADE, related_name="readers", db_index=False)
    member = models.PositiveIntegerField(help_text="A member's number.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["page", "member"], name="one_wiki_reader_per_member")]

    def __str__(self) -> str:
        return f"Member {self.member}"


class WikiNotice(models.Model):
    """A page that a game master has shown to a member, who has not dismissed it yet."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    member = models.PositiveIntegerField(help_text="A member's number.")
    page = models.ForeignKey(WikiPage, models.CASCADE, related_name="notices")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "member", "page"], name="one_wiki_notice_per_page")]

    def __str__(self) -> str:
        return f"Member {self.member}"


class Alias(models.Model):
    """Another name under which links find a page or a character."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    name = models.CharField(max_length=200, help_text="Normalized.")
    page = models.ForeignKey(WikiPage, models.CASCADE, null=True, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    is_former = models.BooleanField(default=False, help_text="A name before a rename, not one of `WikiPage.aliases`.")
    is_secret = models.BooleanField(default=False, help_text="Only a game master could see the target by this name.")

    class Meta:
        indexes = [models.Index(fields=["campaign", "name"], name="aliases_by_name")]

    def __str__(self) -> str:
        return self.name


class Picture(models.Model):
    """An image that texts embed as `![[name]]`. A member may see it if they may read such a text.

    `name` has a random suffix, so that a member cannot gain access by embedding a guessed name.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures", db_index=False)
    name = models.CharField(max_length=60)
    owner = models.PositiveIntegerField(null=True, help_text="The number of the player who uploaded it.")
    size = models.PositiveIntegerField(help_text="In bytes.")
    digest = models.CharField(max_length=16)
    # Declared last, so that SQLite reads the other columns without reading its overflow pages.
    image = models.BinaryField(help_text="WebP.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="one_picture_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("wiki-picture", args=[self.campaign_id, self.name])

    @property
    def markdown(self) -> str:
        return f"![[{self.name}]]"
