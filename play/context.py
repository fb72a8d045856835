"""The `ActionContext` that is backed by the database."""

import math
from collections.abc import Callable
from typing import Any

from audit.models import EntryFlag, get_flagged_numbers
from audit.private_fields import PrivateFields
from campaigns.models import Campaign, Member
from characters.repository import DatabaseCharacterRepository
from play.quotas import check_entry_size
from rules.engine.context import ActionContext, Actor, CharacterRecord
from rules.engine.dice import Dice
from rules.engine.sheets import Character


class SheetBudgetExceededError(Exception):
    """An action works on more bytes of sheets than its context's `max_sheet_bytes`."""


class DatabaseActionContext(ActionContext[Any, Any]):
    def __init__(
        self, campaign: Campaign, member: Member, dice: Dice | None = None, *, max_sheet_bytes: float = math.inf
    ) -> None:
        self.campaign = campaign
        self.member = member
        self.repository = DatabaseCharacterRepository(campaign)
        self.undoes: list[int] = []
        self.reveals: list[int] = []
        self.deferred_writes: list[Callable[[], None]] = []
        """Called in the transaction that stores the entry. A rule must not write, because it may be a dry run."""
        self.message_text = ""
        """The text to store with the entry, outside the hash chain."""
        self._added_sheet_bytes = 0
        self._read_only_characters: dict[int, Character[Any]] = {}
        self._remaining_sheet_bytes = max_sheet_bytes
        actor = Actor(member.number, member.is_game_master, member.is_game_master or campaign.players_type_dice)
        super().__init__(
            campaign.game,
            campaign.options,
            campaign.stored_state,
            self.repository,
            actor=actor,
            dice=dice or Dice(),
            entry_number=campaign.head + 1,
        )

    def add_character(self, name: str, sheet: Any, *, npc: bool, hidden: bool) -> Character[Any]:
        # The entry will contain every added sheet, so refuse before making the remaining copies.
        check_entry_size(self._added_sheet_bytes)
        sheet_bytes = len(sheet.model_dump_json(exclude_none=True))
        self._added_sheet_bytes += sheet_bytes
        self._spend_sheet_budget(sheet_bytes)
        return super().add_character(name, sheet, npc=npc, hidden=hidden)

    def get_reader_numbers(self, *recipient_numbers: int) -> list[int]:
        """Return the `readers` fact of a private event. A game master reads by role, and so not after a demotion."""
        return sorted({*recipient_numbers, *([] if self.actor.is_game_master else [self.actor.member])})

    def is_field_private(self, character: Character[Any], path: str) -> bool:
        value = dict(character.sheet.iter_private_fields()).get(path)
        if value is None:
            return False
        private_fields = PrivateFields(self.campaign, [character.number])
        return private_fields.is_written_in_private(character.number, path, value, self.campaign.head)

    def inherit_audience(self, entry_number: int) -> None:
        revealed_numbers = get_flagged_numbers(self.campaign.pk, EntryFlag.Kind.REVEALED)
        if (
            self.campaign.entries.filter(number=entry_number, audience="private")
            .exclude(number__in=revealed_numbers)
            .exists()
        ):
            self.audience = "private"

    def _get_working_copy(self, record: CharacterRecord) -> Character[Any]:
        if record.number not in self.characters:
            self._spend_sheet_budget(len(record.stored_sheet))
        return super()._get_working_copy(record)

    def _get_read_only_character(self, record: CharacterRecord) -> Character[Any]:
        # Reading a sheet, which is usually cached, is a small part of the work of copying, diffing and saving it.
        if record.number not in self._read_only_characters:
            self._spend_sheet_budget(len(record.stored_sheet) // 10)
            self._read_only_characters[record.number] = super()._get_read_only_character(record)
        return self.characters.get(record.number) or self._read_only_characters[record.number]

    def _spend_sheet_budget(self, byte_count: int) -> None:
        self._remaining_sheet_bytes -= byte_count
        if self._remaining_sheet_bytes < 0:
            raise SheetBudgetExceededError
