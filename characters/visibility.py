"""The read filter for one member. Every page, API response, stream and webhook reads through a `Viewer`."""

from collections.abc import Mapping
from functools import cached_property

from django.http import HttpRequest

from audit.search_text import normalize_text, parse_search_terms
from audit.visibility import LogViewer
from campaigns.models import Campaign, Member, Role
from campaigns.permissions import get_member_by_character_or_404, get_member_or_404
from characters.cache import get_cached_characters
from characters.models import Character, Portrait
from core.exceptions import NotFoundError


class Viewer(LogViewer):
    identities: Mapping[int, Character]
    visible_identities: Mapping[int, Character]

    def __init__(self, member: Member) -> None:
        super().__init__(member, get_cached_characters(member.campaign))

    @cached_property
    def characters(self) -> list[Character]:
        """The characters that the member can see, without others' private fields.

        Check `can_read_sheet` before showing a sheet.
        """
        return [self.redact_character(character) for character in self.visible_identities.values()]

    def redact_character(self, character: Character) -> Character:
        """Return `character`, or a copy without the private fields that the member may not read."""
        if character.number not in self.foreign_character_numbers:
            return character
        paths = self.private_fields.get_hidden_paths(character.number, character.sheet, character.version)
        return character.copy_without_fields(paths) if paths else character

    @cached_property
    def active_characters(self) -> list[Character]:
        return [character for character in self.characters if character.active]

    @cached_property
    def party(self) -> list[Character]:
        return [character for character in self.active_characters if not character.npc]

    @cached_property
    def own_characters(self) -> list[Character]:
        # Not filtered from `party`, which needs a query to redact the others' sheets.
        owned = filter(self.owns_character, self.visible_identities.values())
        return [character for character in owned if character.active and not character.npc]

    @cached_property
    def npcs(self) -> list[Character]:
        return [character for character in self.active_characters if character.npc]

    @cached_property
    def portrait_digests(self) -> Mapping[str, str]:
        """The digest of each portrait in the campaign, by character id."""
        return dict(Portrait.objects.filter(character__campaign=self.campaign.pk).values_list("character", "digest"))

    @cached_property
    def turn_order(self) -> list[tuple[Character, int | None]]:
        """(character, score) for each visible turn slot. The score is None if the member cannot read the sheet."""
        state = self.campaign.state
        return [
            (
                self.redact_character(self.identities[slot.character]),
                slot.score if self.can_read_sheet(slot.character) else None,
            )
            for slot in state.order
            # A character who becomes inactive during their own turn stays listed until it ends.
            if self.can_see_character(slot.character)
            and (self.identities[slot.character].active or slot.character == state.turn)
        ]

    @property
    def characters_outside_turn_order(self) -> list[Character]:
        """The active characters that have no slot in the turn order."""
        numbers_in_order = {slot.character for slot in self.campaign.state.order}
        return [character for character in self.active_characters if character.number not in numbers_in_order]

    @property
    def current_turn_character(self) -> Character | None:
        number = self.campaign.state.turn
        return self.redact_character(self.identities[number]) if number and self.can_see_character(number) else None

    def search_characters(self, query: str) -> list[Character]:
        if not (terms := parse_search_terms(query)):
            return self.characters
        return [
            character for character in self.characters if all(term in normalize_text(character.name) for term in terms)
        ]

    def can_edit_character(self, character: Character) -> bool:
        """Whether the member may edit `character` and read its private notes."""
        return self.is_game_master or self.owns_character(character)

    def get_character_or_404(self, character_id: str) -> Character:
        for character in self.visible_identities.values():
            if character.id == character_id:
                return self.redact_character(character)
        raise NotFoundError("There is no such character.")


def get_public_viewer(campaign: Campaign) -> Viewer:
    """Return a viewer with only public visibility, for webhooks and recaps, which are shared outside Brink."""
    return Viewer(Member(campaign=campaign, number=0, role=Role.SPECTATOR))


def get_viewer_or_404(request: HttpRequest, campaign_id: str) -> Viewer:
    return Viewer(get_member_or_404(request, campaign_id))


def get_viewer_and_character_or_404(request: HttpRequest, character_id: str) -> tuple[Viewer, Character]:
    viewer = Viewer(get_member_by_character_or_404(request, character_id))
    return viewer, viewer.get_character_or_404(character_id)
