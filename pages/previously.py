"""The *Previously* card of the dashboard and of a player's own character page."""

from dataclasses import dataclass

from django.db.models import Max
from django.http import HttpRequest
from django.template.loader import render_to_string

from audit.models import EntryFlag
from characters.visibility import Viewer
from journal.recaps.previously import get_previous_recap, register_visit
from journal.recaps.selectors import Recap
from pages.fragment_cache import get_or_render_fragment
from play.selectors.campaign_items import get_campaign_pending_items
from play.selectors.pending_items import CharacterPendingItem

MAX_DUE_ITEMS = 5


@dataclass(frozen=True)
class PreviouslyCard:
    recap: Recap | None
    """None in a live refresh, which keeps the recap that the page has. The card thus never appears under a pointer."""
    due_texts: list[str]
    omitted_due_count: int

    @property
    def sections_html(self) -> str:
        """The generated recap. Its key takes one query where `Recap.cache_key` takes several."""
        if (recap := self.recap) is None:
            return ""
        viewer = recap.viewer
        campaign = viewer.campaign
        # Only an undo, a reveal, a rename or an edit outside the log changes the recap of a fixed range of entries.
        last_flag = EntryFlag.objects.filter(campaign=campaign.pk).aggregate(Max("by"))
        period = (recap.period.subject, recap.period.entries)
        key = (
            "previously",
            campaign.pk,
            period,
            last_flag,
            viewer.visible_names_hash,
            campaign.unlogged_revision_count,
        )
        context = {"recap": recap, "campaign": campaign}
        return get_or_render_fragment(key, lambda: render_to_string("recaps/recap.html#sections", context))


def build_previously_card(
    request: HttpRequest, viewer: Viewer, pending_items: list[CharacterPendingItem]
) -> PreviouslyCard | None:
    if not register_visit(viewer):
        return None
    texts = [row.item.text for row in pending_items] + [item.text for item in get_campaign_pending_items(viewer)]
    recap = None if "Brink-Refresh" in request.headers else get_previous_recap(viewer.member)
    return PreviouslyCard(recap, texts[:MAX_DUE_ITEMS], len(texts[MAX_DUE_ITEMS:]))
