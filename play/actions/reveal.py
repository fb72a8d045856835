"""The action that makes a private or blind entry visible to all members."""

from audit.models import EntryFlag
from core.exceptions import ConflictError
from play.actions.base import EntryReferenceInput, load_entry_with_flags
from play.context import DatabaseActionContext
from rules.engine.actions import action
from rules.engine.event_types import EventType

REVEALED = EventType("revealed", "Entry {entry} is revealed to the table.")


@action("reveal", "Reveal", scope="campaign", input=EntryReferenceInput, role="game_master")
def reveal_entry(context: DatabaseActionContext, params: EntryReferenceInput) -> None:
    """Show a private or blind entry to the whole table. An NPC's sheet stays secret."""
    payload, flags = load_entry_with_flags(context, params.entry)
    if payload.audience == "table" or EntryFlag.Kind.REVEALED in flags:
        raise ConflictError(f"The table can already see entry {payload.number}.")
    if payload.is_message:
        raise ConflictError(f"Entry {payload.number} is a whisper, which can't be revealed.")
    context.reveals.append(payload.number)
    context.record_event(REVEALED, entry=payload.number)
