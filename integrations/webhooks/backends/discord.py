"""Formats a log entry as a Discord embed."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from pydantic_core import to_json
from rest_framework.utils.urls import replace_query_param

from audit.visibility import VisibleEntry
from core.schemas import Json
from integrations.webhooks.backends.base import ReceiverError, WebhookMessage, get_notice_text
from integrations.webhooks.models import Delivery
from rules.common.scenes import STORY_ENDED
from rules.engine import sheets
from rules.engine.records import Change, Roll

API_VERSION = 10

ERRORS = {
    10003: ReceiverError("Discord has no such channel or thread. Check thread_id in the URL.", disables_webhook=True),
    10015: ReceiverError("It was deleted in Discord. Create another, and add its URL.", disables_webhook=True),
    50027: ReceiverError("Discord rejected the URL's token. Copy the whole URL again.", disables_webhook=True),
    50035: ReceiverError("Discord rejected the message's format."),
    50083: ReceiverError("The Discord thread is archived. Reopen it.", disables_webhook=True),
    160005: ReceiverError("The Discord thread is locked. Unlock it.", disables_webhook=True),
    200000: ReceiverError("The Discord server's AutoMod blocked the message."),
    220001: ReceiverError(
        "The channel is a forum. Create a post in it, and add the URL again with ?thread_id= and the post's ID.",
        disables_webhook=True,
    ),
    240000: ReceiverError("Discord's filter for harmful links blocked the message."),
}
DISABLING_STATUSES = {401, 403, 404, 410}
NON_RETRYABLE_STATUSES = {400, 413}

# Half of Discord's limit for an embed, so that it fits even if each emoji counts as two characters.
MAX_EMBED_LENGTH = 3_000
MAX_FIELDS = 12
MAX_DOTS = 10
COLOURS = {"success": 0x3BA55D, "failure": 0x99AAB5, "botch": 0xED4245, None: 0xD4A017}

_MARKUP_PATTERN = re.compile(r"[\\*_~|`<\[\]@]|:(?=//)|^[#>+-]|(?<=\d)\.(?= )")
_BIDI_CONTROL_PATTERN = re.compile("[\u202a-\u202e\u2066-\u2069]")


def build_message(delivery: Delivery, entry: VisibleEntry | None) -> WebhookMessage:
    webhook = delivery.webhook
    payload: Json = {"allowed_mentions": {"parse": []}}
    site_url = iri_to_uri(settings.BRINK_URL or webhook.site.rstrip("/"))
    if entry:
        payload["embeds"] = [build_embed(entry, site_url)]
    elif delivery.type == Delivery.Type.TEST:
        payload["embeds"] = [_build_test_embed(delivery, site_url)]
    elif webhook.mention:
        payload["content"] = f"<@{webhook.mention}> {escape_text(get_notice_text(delivery), 500)}"
        payload["allowed_mentions"]["users"] = [webhook.mention]
    else:
        payload["content"] = escape_text(get_notice_text(delivery), 500)
    # Discord requires this format, and may block other user agents.
    headers = {"User-Agent": f"DiscordBot ({site_url}, 1) Brink"}
    return WebhookMessage(_build_request_url(webhook.url), to_json(payload), headers)


def _build_request_url(webhook_url: str) -> str:
    # A URL copied from Discord has no version, which selects the deprecated version 6.
    url = re.sub(r"/api(/v\d+)?/webhooks/", f"/api/v{API_VERSION}/webhooks/", webhook_url, count=1)
    # Without `wait`, Discord reports success even for a message that it then drops.
    return replace_query_param(url, "wait", "true")


def escape_text(text: str, max_length: int) -> str:
    """Escape Discord's markup in `text`, join its lines, and truncate it to `max_length` characters."""
    escaped = _MARKUP_PATTERN.sub(r"\\\g<0>", " ".join(_BIDI_CONTROL_PATTERN.sub("", text).split()))
    return escaped if len(escaped) <= max_length else escaped[: max_length - 1].rstrip("\\") + "…"


def build_author(name: str, url: str) -> Json:
    """Omit `url` if its host has no dot, as in http://nas:8000, because Discord would reject the whole message."""
    return {"name": name, "url": url} if "." in (urlsplit(url).hostname or "").strip(".") else {"name": name}


def _build_test_embed(delivery: Delivery, site_url: str) -> Json:
    """Include a link as an entry's embed does, so that the test fails whenever entries would."""
    campaign = delivery.webhook.campaign
    return {
        "author": build_author(campaign.name, site_url + campaign.get_absolute_url()),
        "description": escape_text(get_notice_text(delivery), 500),
        "color": COLOURS[None],
        "timestamp": delivery.queued_at,
    }


def build_embed(entry: VisibleEntry, site_url: str) -> Json:
    payload = entry.body
    campaign = entry.viewer.campaign
    description = escape_text(entry.text or "Something happens out of sight.", 1_200)
    if payload.note:
        description += f"\n> {escape_text(payload.note, 500)}"
    # Discord does not parse markup in the author or the footer.
    author = f"{campaign} · #{entry.number}"
    footer = payload.actor

    fields = list(_iter_embed_fields(entry))
    included_fields = []
    remaining_length = MAX_EMBED_LENGTH - len(description + author + footer) - 30
    for name, value, inline in fields[:MAX_FIELDS]:
        if (remaining_length := remaining_length - len(name + value)) >= 0:
            included_fields.append({"name": name, "value": value, "inline": inline})
    if omitted_count := len(fields) - len(included_fields):
        footer += f" · {omitted_count} more in Brink"
    return {
        "author": build_author(author, site_url + reverse("entry", args=[campaign.pk, entry.number])),
        "description": description,
        "color": COLOURS[payload.rolls[0].outcome if payload.rolls else None],
        "fields": included_fields,
        "footer": {"text": footer},
        "timestamp": payload.at,
    }


def _iter_embed_fields(entry: VisibleEntry) -> Iterator[tuple[str, str, bool]]:
    """Yield the name, value and `inline` flag of each embed field."""
    payload = entry.body
    viewer = entry.viewer
    if any(event.key == STORY_ENDED.key for event in payload.events):
        yield "The log's head", f"`{entry.number}:{entry.hash}`", False
    for roll in payload.rolls:
        label = (roll.label or roll.name) + (" (real dice)" if roll.typed else "")
        if roll.character and roll.character != payload.character:
            label = f"{viewer.get_character_name(roll.character)}: {label}"
        yield escape_text(label, 120), _format_dice(roll) + _format_outcome(roll), False
    for change in payload.changes:
        field_label = viewer.campaign.game.chart_fields.get(change.field)
        if field_label and change.character and None not in (change.before, change.after):
            name = escape_text(f"{viewer.get_character_name(change.character)}: {field_label}", 120)
            yield (
                name,
                f"{_format_dots(entry, change, viewer.identities[change.character])}{change.before} → {change.after}",
                True,
            )


def _format_dice(roll: Roll, max_dice: int = 60) -> str:
    """Format up to `max_dice` faces: bold if the die counted, struck out if a rule removed it."""
    worth = dict(enumerate(roll.worth))
    faces = [
        f"~~{face}~~" if index in roll.removed else f"**{face}**" if worth.get(index) else str(face)
        for index, face in enumerate(roll.faces[:max_dice])
    ]
    return (" ".join(faces) or "No dice") + (f" and {len(roll.faces) - max_dice} more" if roll.faces[max_dice:] else "")


def _format_outcome(roll: Roll) -> str:
    parts = [
        "" if roll.result is None else f"→ **{roll.result}**",
        "" if roll.difficulty is None else f"vs {roll.difficulty}",
        f"· **{roll.outcome.title()}**" if roll.outcome else "",
    ]
    return "".join(f" {part}" for part in parts if part)


def _format_dots(entry: VisibleEntry, change: Change, character: Any) -> str:
    campaign = entry.viewer.campaign
    adjustable_field = campaign.game.get_adjustable_field(
        sheets.Character(character.id, character.number, character.sheet, character.name),
        change.field,
        campaign.options,
    )
    if adjustable_field and 0 <= change.after <= adjustable_field.max_value <= MAX_DOTS:
        return f"{'●' * change.after}{'○' * (adjustable_field.max_value - change.after)} "
    return ""
