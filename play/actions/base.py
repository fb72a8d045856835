"""Shared code for the actions that refer to an earlier entry."""

from typing import Annotated

from pydantic import Field

from audit.models import EntryFlag
from audit.payload import EntryPayload, decode_payload
from core.exceptions import InvalidInputError
from play.context import DatabaseActionContext
from rules.engine.actions import ActionInput


class EntryReferenceInput(ActionInput):
    entry: Annotated[int, Field(ge=1, le=2**31 - 1)]
    """Its number."""


def load_entry_with_flags(context: DatabaseActionContext, number: int) -> tuple[EntryPayload, dict[str, int]]:
    """Return the payload of entry `number` and its flags, as a map from kind to the number of the flagging entry."""
    payload_json = context.campaign.entries.filter(number=number).values_list("body", flat=True).first()
    if payload_json is None:
        raise InvalidInputError.for_field(
            "entry", f"There is no entry {number}: the log ends at {context.campaign.head}."
        )
    flags = EntryFlag.objects.filter(campaign=context.campaign.pk, number=number)
    return decode_payload(payload_json), dict(flags.values_list("kind", "by"))
