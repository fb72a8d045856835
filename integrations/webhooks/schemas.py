"""Input schemas for webhooks. No validation message contains the URL or the secret."""

import re
import secrets
from base64 import b64decode, b64encode
from contextlib import suppress
from ipaddress import ip_address
from typing import Annotated, Self
from urllib.parse import urlsplit

from django.conf import settings
from pydantic import AfterValidator, Field, HttpUrl, StringConstraints, ValidationError, model_validator

from core.schemas import Label, Schema, Text
from integrations.webhooks.models import Kind, Topic

PRIVATE_ADDRESS_MESSAGE = (
    "That address is on a private network. Whoever runs this server can allow it in BRINK_WEBHOOK_HOSTS."
)
SECRET_PREFIX = "whsec_"


def generate_secret() -> str:
    return SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()


def get_hostname(url: str) -> str:
    return urlsplit(url).hostname or ""


def is_allowed_by_operator(url: str) -> bool:
    return get_hostname(url) in settings.BRINK_WEBHOOK_HOSTS


def _validate_url(value: str) -> str:
    # Normalize the URL, so that every later parser extracts the same host.
    try:
        url = str(HttpUrl(value))
        host = get_hostname(url)
    except ValidationError, ValueError:
        raise ValueError("The URL must be a whole web address, starting with https:// or http://.") from None
    # An early error for literal addresses only. The authoritative check is made when connecting.
    is_private = host == "localhost"
    with suppress(ValueError):
        is_private = not ip_address(host).is_global
    if is_private and not is_allowed_by_operator(url):
        raise ValueError(PRIVATE_ADDRESS_MESSAGE)
    return url


def _validate_secret(secret: str) -> str:
    with suppress(ValueError):
        if not secret or 24 <= len(b64decode(secret.removeprefix(SECRET_PREFIX), validate=True)) <= 64:
            return secret
    raise ValueError(f"The secret must be {SECRET_PREFIX} followed by 24 to 64 random bytes in base64.")


def _validate_discord_user_id(value: str) -> str:
    if not re.fullmatch("[0-9]{15,20}|", value):
        raise ValueError("A Discord user ID is a number of 15 to 20 digits, and not the user's name.")
    return value


Events = Annotated[list[Topic], Field(min_length=1, max_length=len(Topic))]
Mention = Annotated[Label, AfterValidator(_validate_discord_user_id)]


class WebhookCreate(Schema):
    kind: Kind
    url: Annotated[Text, StringConstraints(min_length=1), AfterValidator(_validate_url)]
    """Write-only."""
    secret: Annotated[Label, AfterValidator(_validate_secret)] = ""
    """For `signed`: `whsec_` and 24 to 64 random bytes in base64. The client generates it. Write-only."""
    name: Label = ""
    events: Events = [Topic.ROLLS, Topic.MOMENTS, Topic.CHANGES]
    mention: Mention = ""
    """For `discord`: the ID of the user whom a ping mentions."""

    @model_validator(mode="after")
    def _validate_fields_for_kind(self) -> Self:
        if self.kind == Kind.SIGNED and not self.secret:
            raise ValueError("A signed webhook needs a secret.")
        if self.kind == Kind.DISCORD and not re.fullmatch(
            r"/api(/v\d+)?/webhooks/\d+/[\w-]+/?", urlsplit(self.url).path
        ):
            raise ValueError("That is not a Discord webhook's URL. Copy it from Edit Channel, Integrations, Webhooks.")
        return self


class WebhookUpdate(Schema):
    """Omitted fields are unchanged."""

    name: Label | None = None
    events: Events | None = None
    mention: Mention | None = None
    enabled: bool | None = None
    """When it is enabled again, delivery resumes at the first unsent message."""
