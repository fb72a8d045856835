"""The recap of a story or a game session."""

import re
from functools import cached_property

from campaigns.models import Campaign, Member
from characters.visibility import Viewer, get_public_viewer
from core.exceptions import NotFoundError
from journal.models import EditedRecap
from journal.recaps.sections import Sections, build_sections, get_planned_titles
from journal.recaps.sources import RecapSources, find_sources
from journal.sessions.selectors import Session, get_session_or_404, get_sessions
from journal.stories import Story, get_stories, get_story_or_404

type Period = Story | Session


class Recap:
    """Uses a spectator's visibility for every viewer, because a recap is meant to be shared with the whole table."""

    def __init__(self, campaign: Campaign, period: Period) -> None:
        self.period = period
        self.viewer = get_public_viewer(campaign)

    @cached_property
    def sources(self) -> RecapSources:
        return find_sources(self.viewer, self.period.entries)

    @property
    def cache_key(self) -> tuple[object, ...]:
        """Equal only for recaps with the same generated content. Most new rolls do not change it."""
        viewer = self.viewer
        campaign = viewer.campaign
        return (
            campaign.pk,
            self.period.heading,
            self.period.ended,
            self.period.entries.start,
            self.period.entries.stop if self.period.ended else campaign.state.scene,
            vars(self.sources),
            # Covers the titles of scenes.
            campaign.unlogged_revision_count,
            [number for number, character in viewer.visible_identities.items() if character.status == "dead"],
            viewer.visible_names_hash,
            # Revealing a private claim adds its deed to the entry that decided it.
            list(viewer.private_fields.private_writes),
        )

    @cached_property
    def sections(self) -> Sections:
        return build_sections(self.viewer, self.sources, self.period.entries)

    @cached_property
    def edited(self) -> EditedRecap:
        """It has empty text if the recap was never edited."""
        lookup = {"campaign": self.viewer.campaign, "subject": self.period.subject, "number": self.period.number}
        return EditedRecap.objects.filter(**lookup).first() or EditedRecap(**lookup)

    @property
    def generated_text(self) -> str:
        return "\n\n".join(
            "\n".join([f"## {heading}\n", *(f"- {_escape_markdown(line.text)}" for line in lines)])
            for heading, lines in self.sections.items()
        )

    @property
    def markdown(self) -> str:
        """The heading, and the edited text if there is one."""
        parts = [f"# {_escape_markdown(self.period.heading)}", self.edited.text or self.generated_text]
        return "\n\n".join(filter(None, parts)) + "\n"


def get_recap_or_404(member: Member, subject: str, number: int) -> Recap:
    match subject:
        case EditedRecap.Subject.STORY:
            return Recap(member.campaign, get_story_or_404(get_stories(member), number))
        case EditedRecap.Subject.SESSION:
            return Recap(member.campaign, get_session_or_404(get_sessions(member.campaign), number))
    raise NotFoundError("There is no such recap.")


def get_started_scene_titles(viewer: Viewer, scene_numbers: range) -> dict[int, str]:
    """Return the planned title of each of `scene_numbers` whose `start-scene` entry `viewer` may see."""
    # The entry belongs to the scene that it ended.
    rows = viewer.get_entries().filter(action="start-scene", scene__in=[number - 1 for number in scene_numbers])
    entries = viewer.read_entries(rows.exclude_undone(viewer.campaign.pk))
    return {scene: line.text for scene, line in get_planned_titles(entries).items()}


def _escape_markdown(text: str) -> str:
    """Escape `text` so that Markdown renders it literally, with no emphasis, link, tag or list."""
    escaped = re.sub(r"[\\`*_\[\]<>~|&#]|^[-+]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)
