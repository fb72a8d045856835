"""Optimistic concurrency for edits: reject one whose fields have changed since the `version` that it was based on."""

from typing import cast

from audit.selectors import find_overlapping_changes
from campaigns.models import Campaign
from core.exceptions import ConflictError
from core.json_paths import get_field_label, paths_overlap
from rules.common.characters import EditCharacterInput
from rules.engine.actions import ActionInput
from rules.engine.executor import ActionResult


def check_edit_conflicts(campaign: Campaign, params: ActionInput, result: ActionResult) -> None:
    if not isinstance(params, EditCharacterInput):
        return
    # An edit changes an action-only field only by deriving it from its current value, which loses nobody's change.
    changes = [change for change in result.changes if not campaign.game.sheet.is_action_only(change.field)]
    index_rows = find_overlapping_changes(campaign.pk, changes, after=params.version)
    changed_fields = set(index_rows.values_list("field", flat=True).distinct())
    if conflicts := [
        change.field for change in changes if any(paths_overlap(change.field, field) for field in changed_fields)
    ]:
        sheet = campaign.characters.get(number=cast(int, result.character)).sheet.as_json()
        fields = {
            field: [f"{get_field_label(field, sheet)} was changed while you were editing."] for field in conflicts
        }
        detail = f"{fields[conflicts[0]][0]} Look at it as it is now, then edit it again."
        raise ConflictError(detail, code="edit_conflict", fields=fields)
