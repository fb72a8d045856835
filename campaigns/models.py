import secrets
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.dispatch import Signal
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string

from accounts.models import Token, TokenScope
from core.exceptions import ConflictError, ForbiddenError
from core.schemas import Json
from rules.engine.game import Game
from rules.engine.sheets import CampaignState, Options
from rules.registry import GAMES

# Sent with `campaign_id` and `revision` inside the transaction, to notify pages, streams and webhooks.
campaign_changed = Signal()


def generate_id() -> str:
    """Return a random id, so that URLs cannot be enumerated."""
    return get_random_string(12, "abcdefghijkmnpqrstuvwxyz23456789")


def get_initial_state() -> Json:
    return CampaignState().as_json()


class Campaign(models.Model):
    id = models.CharField(primary_key=True, max_length=12, default=generate_id, editable=False)
    name = models.CharField(max_length=100)
    system = models.CharField(max_length=40)
    players_type_dice = models.BooleanField(default=False)
    stored_options = models.JSONField(default=dict)
    archived = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    # Only `run_action` writes these five fields, so other code must save with `update_fields`.
    stored_state = models.JSONField(default=get_initial_state)
    has_rolled = models.BooleanField(default=False)
    head = models.PositiveIntegerField(default=0, help_text="The number of the last log entry.")
    head_hash = models.CharField(max_length=64, blank=True)
    last_message_entry = models.PositiveIntegerField(default=0, help_text="Saves a query when nothing is unread.")

    revision = models.PositiveIntegerField(default=0, help_text="Counts every change that a page could show.")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.pk])

    @property
    def game(self) -> Game[Any, Any]:
        return GAMES[self.system]

    @cached_property
    def options(self) -> Options:
        options: Options = self.game.options.model_validate(self.stored_options)
        return options

    @cached_property
    def state(self) -> CampaignState:
        return CampaignState.model_validate(self.stored_state)

    @property
    def locked_options(self) -> tuple[str, ...]:
        return self.options.locked_by_first_roll if self.has_rolled else ()

    @property
    def role_titles(self) -> dict[str, str]:
        """The display name of each role in this campaign's game."""
        return {Role.PLAYER: "Player", Role.SPECTATOR: "Spectator", Role.GAME_MASTER: self.game.game_master}

    @property
    def unlogged_revision_count(self) -> int:
        """Increases when a portrait, note or member changes, but not with a log entry. Used in their cache keys."""
        return self.revision - self.head

    def save_and_notify(self, **fields: Any) -> None:
        """Save `fields`, increment `revision` and send `campaign_changed`, so that open pages and streams refresh."""
        fields["revision"] = models.F("revision") + 1
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=fields)
        campaign_changed.send(Campaign, campaign_id=self.pk, revision=self.revision)


class Role(models.TextChoices):
    GAME_MASTER = "game_master"
    PLAYER = "player"
    SPECTATOR = "spectator"


class Member(models.Model):
    """A membership of a campaign. It is never deleted with its account, since the log refers to it by `number`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    number = models.PositiveIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="memberships")
    name = models.CharField(max_length=60)
    role = models.CharField(max_length=11, choices=Role)
    removed = models.BooleanField(default=False)
    barred_at = models.DateTimeField(null=True, help_text="When a game master removed them: older invites won't do.")
    caught_up_at = models.DateTimeField(null=True, help_text="Their last visit with no Previously card due.")
    recapped_session = models.PositiveIntegerField(default=0, help_text="The last session whose card they dismissed.")
    last_read_entry = models.PositiveIntegerField(default=0, help_text="Messages after this entry are unread.")

    # The API token of the current request. Its scope can only restrict the role's permissions.
    token: Token | None = None
    # The game master who is viewing as this member with `?as=`.
    viewed_by: Member | None = None

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="one_member_per_number"),
            models.UniqueConstraint(fields=["user", "campaign"], name="one_seat_per_account"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def role_title(self) -> str:
        return self.campaign.role_titles[self.role]

    @property
    def is_game_master(self) -> bool:
        return self.role == Role.GAME_MASTER and (self.token is None or self.token.scope == TokenScope.RUN)

    @property
    def is_deactivated(self) -> bool:
        """Whether the member's account is deactivated. False for a member with no account."""
        return self.user is not None and not self.user.is_active

    @property
    def can_play(self) -> bool:
        return self.role != Role.SPECTATOR and (self.token is None or self.token.scope != TokenScope.READ)

    @property
    def can_play_now(self) -> bool:
        """Whether `check_can_play` would pass. Pages use it to decide which controls to show."""
        return self.can_play and not self.campaign.archived

    def check_game_master(self) -> None:
        if not self.is_game_master:
            is_limited_by_token = self.role == Role.GAME_MASTER
            required = (
                "a token that may run the game" if is_limited_by_token else f"the {self.campaign.game.game_master}"
            )
            raise ForbiddenError(f"Only {required} can do that.")

    def check_can_play(self) -> None:
        if not self.can_play:
            raise ForbiddenError(
                "A spectator can only watch." if self.role == Role.SPECTATOR else "This token only reads."
            )
        if self.campaign.archived:
            raise ConflictError("This campaign is archived. Reopen it in its settings to play.", code="archived")


def generate_invite_code() -> str:
    return secrets.token_urlsafe(18)


class InviteManager(models.Manager["Invite"]):
    def filter_open(self) -> models.QuerySet[Invite]:
        return self.filter(expires_at__gt=timezone.now())


class Invite(models.Model):
    """An invitation link to a campaign. Revoking an invite deletes it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    # Not hashed, so that a game master can display the same link again later.
    code = models.CharField(max_length=24, unique=True, default=generate_invite_code)
    role = models.CharField(max_length=11, choices=Role)
    seat = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+", help_text="One with no account.")
    admitted = models.ManyToManyField(Member, related_name="admitted_by")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    objects = InviteManager()

    def __str__(self) -> str:
        return f"Invite {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.code])

    @property
    def role_title(self) -> str:
        return self.campaign.role_titles[self.role]
