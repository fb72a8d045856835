"""A campaign's stories."""

from dataclasses import dataclass

from audit.models import Entry
from campaigns.models import Member
from core.exceptions import NotFoundError
from journal.models import EditedRecap, Part
from journal.selectors import get_titles


@dataclass(frozen=True)
class Story:
    number: int
    title: str
    ended: bool
    scenes: range
    entries: range

    subject = EditedRecap.Subject.STORY

    @property
    def heading(self) -> str:
        return f"Story {self.number}: {self.title}" if self.title else f"Story {self.number}"


def get_stories(member: Member) -> list[Story]:
    """Return the stories in order. Bounds come from `end-story` entries, since an undo can lower the story number."""
    campaign = member.campaign
    titles = get_titles(member, Part.STORY)
    ends = [*_get_story_ends(campaign.pk, campaign.head), (campaign.state.scene, campaign.head)]
    stories: list[Story] = []
    first_scene = first_entry = 1
    for number, (last_scene, last_entry) in enumerate(ends, 1):
        scenes = range(first_scene, last_scene + 1)
        entries = range(first_entry, last_entry + 1)
        stories.append(Story(number, titles.get(number, ""), number < campaign.state.story, scenes, entries))
        first_scene = last_scene + 1
        first_entry = last_entry + 1
    return stories


def get_story_or_404(stories: list[Story], number: int) -> Story:
    if not 1 <= number <= len(stories):
        raise NotFoundError(f"The campaign has not come to story {number}.")
    return stories[number - 1]


def get_latest_played_story(stories: list[Story]) -> Story:
    """Return the current story, or the previous one if the current story has no entries yet."""
    return stories[-1] if stories[-1].entries or len(stories) == 1 else stories[-2]


def _get_story_ends(campaign_id: str, head: int) -> list[tuple[int, int]]:
    """Return the last scene number and the last entry number of each finished story."""
    entries = Entry.objects.filter(campaign=campaign_id, action="end-story", number__lte=head).exclude_undone(
        campaign_id
    )
    return list(entries.order_by("number").values_list("scene", "number"))
