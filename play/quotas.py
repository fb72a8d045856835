"""Limits on what an action may store. They refuse only growth, so data that exceeds one still opens and can shrink."""

from collections.abc import Sequence

from django.conf import settings
from django.core.cache import cache

from campaigns.models import Member
from characters.repository import SheetSizeChange, measure_characters
from core.exceptions import ConflictError, PayloadTooLargeError, RateLimitError

KIB = 1024
MIB = 1024 * KIB

MAX_SHEET_BYTES = 256 * KIB
# Play has headroom above the limit for edits, so that a full sheet can still take a wound.
MAX_PLAYED_SHEET_BYTES = 2 * MAX_SHEET_BYTES
MAX_CAMPAIGN_SHEET_BYTES = 16 * MIB
MAX_PLAYER_SHEET_BYTES = 2 * MIB
MAX_PLAYER_CHARACTERS = 50
MAX_ENTRY_BYTES = MIB
MAX_LOG_BYTES_PER_MINUTE = 10 * MIB


def check_quotas(
    member: Member, sheet_sizes: Sequence[SheetSizeChange], entry_text: str, *, is_edit: bool, is_import: bool
) -> None:
    """Raise if the action just saved exceeds a limit. The caller rolls back."""
    entry_bytes = len(entry_text.encode())
    growth_bytes = sum(size.after - size.before for size in sheet_sizes)
    is_creation = any(size.before == 0 for size in sheet_sizes)
    # A character file can hold a sheet from before these limits, and must still import.
    if not (is_import and member.is_game_master):
        for size in sheet_sizes:
            _check_sheet_size(size, is_edit=is_edit or size.before == 0)
        # An entry repeats what it removes from a sheet.
        check_entry_size(entry_bytes + min(growth_bytes, 0))
    if is_creation or (is_edit and growth_bytes > 0):
        _check_campaign_quota(member)
        if not member.is_game_master:
            _check_player_quota(member, is_creation=is_creation)
    _spend_log_allowance(member, entry_bytes)


def _check_sheet_size(size: SheetSizeChange, *, is_edit: bool) -> None:
    max_bytes = MAX_SHEET_BYTES if is_edit else MAX_PLAYED_SHEET_BYTES
    is_playing_oversized_sheet = not is_edit and size.before > max_bytes
    if size.after > max(max_bytes, size.before) and not is_playing_oversized_sheet:
        raise PayloadTooLargeError(
            f"{size.name}'s sheet would be {_format_size(size.after)}; the maximum is {_format_size(max_bytes)}."
            " Move long text to the character's notes."
        )


def check_entry_size(entry_bytes: int) -> None:
    if entry_bytes > MAX_ENTRY_BYTES:
        raise PayloadTooLargeError(
            f"That would write at least {_format_size(entry_bytes)} to the log; the maximum for one action is"
            f" {_format_size(MAX_ENTRY_BYTES)}. Do it for fewer characters at a time."
        )


def _check_campaign_quota(member: Member) -> None:
    _, total_bytes = measure_characters(member.campaign.characters.all())
    if total_bytes > MAX_CAMPAIGN_SHEET_BYTES:
        raise ConflictError(
            f"This campaign's sheets would total {_format_size(total_bytes)}; the maximum is"
            f" {_format_size(MAX_CAMPAIGN_SHEET_BYTES)}. Shorten the sheets that are no longer played."
        )


def _check_player_quota(player: Member, *, is_creation: bool) -> None:
    character_count, total_bytes = measure_characters(player.campaign.characters.filter(player=player.number))
    remedy = f"The {player.campaign.game.game_master} can take over one that you no longer play."
    if is_creation and character_count > MAX_PLAYER_CHARACTERS:
        raise ConflictError(f"A player can have at most {MAX_PLAYER_CHARACTERS} characters. {remedy}")
    if total_bytes > MAX_PLAYER_SHEET_BYTES:
        raise ConflictError(
            f"Your characters' sheets would total {_format_size(total_bytes)}; the maximum is"
            f" {_format_size(MAX_PLAYER_SHEET_BYTES)}. {remedy}"
        )


def _spend_log_allowance(member: Member, entry_bytes: int) -> None:
    """Count per account and process, in a window that starts with its first entry. The last entry may overdraw."""
    if not settings.BRINK_RATE_LIMIT:
        return
    key = f"log_bytes_{member.user_id}"
    if cache.get(key, 0) >= MAX_LOG_BYTES_PER_MINUTE:
        raise RateLimitError(
            f"An account can write {_format_size(MAX_LOG_BYTES_PER_MINUTE)} to the log a minute. Try again in a minute."
        )
    try:
        cache.incr(key, entry_bytes)
    except ValueError:
        cache.set(key, entry_bytes, timeout=60)


def _format_size(byte_count: int) -> str:
    return f"{byte_count // MIB} MiB" if byte_count % MIB == 0 else f"{-(-byte_count // KIB):,} KiB"
