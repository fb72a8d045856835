"""`last_seen_entry`: reject an action that would change a field that has changed since the caller last looked."""

from audit.selectors import find_overlapping_changes
from campaigns.models import Member
from characters.visibility import Viewer
from core.exceptions import ConflictError
from core.json_paths import get_field_label
from rules.engine.records import Change
from rules.engine.sheets import CampaignState

# The entry that passes the turn always tells the table so, even if it can't say to whom.
_OBSERVABLE_STATE_FIELDS = CampaignState.public_fields | {"turn"}


def check_not_stale(member: Member, changes: list[Change], last_seen_entry: int) -> None:
    """Raise `ConflictError` if an entry after `last_seen_entry` changed a field in `changes`.

    Only entries and fields that `member` may read count. Otherwise the response would disclose the hidden ones.
    """
    viewer = Viewer(member)
    readable_changes = [change for change in changes if _can_observe(viewer, change)]
    index_rows = find_overlapping_changes(member.campaign_id, readable_changes, after=last_seen_entry)
    latest = index_rows.filter_visible(viewer).order_by("-number", "field").values_list("number", "field").first()
    if latest:
        number, field = latest
        # The rest of the path can hold a generated key, which means nothing to the reader.
        label = get_field_label(field.partition(".")[0])
        raise ConflictError(
            f"Entry {number} changed {label} first, so nothing was done. Check it, and try again if you still mean to.",
            code="stale",
        )


def _can_observe(viewer: Viewer, change: Change) -> bool:
    if change.character:
        return viewer.can_read_sheet(change.character)
    return viewer.is_game_master or change.field in _OBSERVABLE_STATE_FIELDS
