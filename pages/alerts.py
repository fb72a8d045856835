"""The alert count in a browser tab's title: the pending items and turn that wait on the viewer."""

from characters.visibility import Viewer
from play.selectors.campaign_items import get_campaign_pending_items
from play.selectors.pending_items import CharacterPendingItem, get_pending_items


def count_alerts(viewer: Viewer, pending_items: list[CharacterPendingItem] | None = None) -> int:
    if not viewer.member.can_play_now:
        return 0
    if pending_items is None:
        pending_items = get_pending_items(viewer)
    if viewer.is_game_master:
        character_item_count = sum(row.item.waits_on == "game_master" for row in pending_items)
        return character_item_count + len(get_campaign_pending_items(viewer))
    return len(pending_items) + (viewer.current_turn_character in viewer.own_characters)
