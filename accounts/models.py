import hashlib
import secrets
from datetime import timedelta
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.sessions.base_session import AbstractBaseSession
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

MAX_USERNAME_LENGTH = 60


def hash_secret(secret: str) -> str:
    """Return the SHA-256 hex digest. A fast hash is sufficient for long random secrets."""
    return hashlib.sha256(secret.encode()).hexdigest()


class UserManager(BaseUserManager["User"]):
    def create_user(self, username: str, password: str | None = None, **fields: Any) -> User:
        user = self.model(username=username, **fields)
        user.set_password(password)
        user.save()
        return user

    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(folded_name=User.fold_username(username or ""))


class User(AbstractBaseUser):
    username = models.CharField("name", max_length=MAX_USERNAME_LENGTH, unique=True)
    # Case-folded in Python, because SQLite folds only ASCII letters.
    folded_name = models.TextField(unique=True, editable=False)
    is_active = models.BooleanField(default=True)
    is_first_account = models.BooleanField(default=False, help_text="It decides who else may create campaigns.")
    may_create_campaigns = models.BooleanField(default=False)
    made_by_invite = models.BooleanField(default=False)

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["is_first_account"], condition=models.Q(is_first_account=True), name="one_first_account"
            )
        ]

    def save(self, **kwargs: Any) -> None:
        self.folded_name = self.fold_username(self.username)
        super().save(**kwargs)

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return " ".join(super().normalize_username(username).split())

    @classmethod
    def fold_username(cls, username: str) -> str:
        return cls.normalize_username(username).casefold()


class UserSession(AbstractBaseSession):
    """A browser session. The `user` column lets a password change or deactivation delete all of a user's sessions."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="sessions")


class FailedLoginAttempt(models.Model):
    """A failed password attempt, kept for the duration of the throttling window."""

    source = models.CharField(max_length=64, db_index=True)
    account = models.CharField(max_length=64)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Failed login attempt at {self.at}"


class LinkPurpose(models.TextChoices):
    SET_UP = "set_up"
    RESET = "reset"
    LOG_IN = "log_in"


class OneTimeLink(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=6, choices=LinkPurpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", help_text="None: the operator.")
    destination = models.CharField(max_length=200, default="/")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.get_purpose_display()


class TokenScope(models.TextChoices):
    READ = "read", "Read what a player can"
    PLAY = "play", "Play your characters"
    RUN = "run", "Run the game"


class TokenManager(models.Manager["Token"]):
    def create_token(self, user: User, name: str, **fields: Any) -> tuple[Token, str]:
        """Create a token, and return it with its secret. Only the secret's hash is stored."""
        secret = f"brink_{secrets.token_urlsafe(32)}"
        return self.create(user=user, name=name, digest=hash_secret(secret), **fields), secret

    def filter_usable(self) -> models.QuerySet[Token]:
        return self.filter(user__is_active=True).exclude(expires_at__lte=Now())


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    scope = models.CharField(max_length=4, choices=TokenScope, default=TokenScope.RUN)
    # Not a foreign key: a token for a deleted campaign must stay limited to it.
    campaign_id = models.CharField(max_length=12, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True, blank=True)

    objects = TokenManager()

    def __str__(self) -> str:
        return self.name

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    def record_use(self) -> None:
        """Update `last_used_at`, at most once a minute, so that most read requests cause no write."""
        now = timezone.now()
        if self.last_used_at is None or now - self.last_used_at > timedelta(minutes=1):
            Token.objects.filter(pk=self.pk).update(last_used_at=now)
