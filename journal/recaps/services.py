"""Editing a recap."""

from typing import Annotated

from pydantic import Field

from campaigns.locks import lock_campaign_as_game_master
from campaigns.models import Member
from core.exceptions import ConflictError
from core.schemas import Schema, validate_input
from journal.recaps.selectors import Recap, get_recap_or_404
from journal.wiki.schemas import PageText


class RecapUpdate(Schema):
    text: PageText
    """Markdown that replaces the generated recap, for the whole table. Empty text restores the generated one."""
    version: Annotated[int, Field(ge=0)] | None = None
    """The `version` that was edited. If someone has saved it since, the answer is 409."""


def update_recap(member: Member, subject: str, number: int, data: object) -> Recap:
    with lock_campaign_as_game_master(member):
        member.check_can_play()
        recap = get_recap_or_404(member, subject, number)
        params = validate_input(RecapUpdate, data)
        edited = recap.edited
        if params.text != edited.text:
            if params.version not in {None, edited.version}:
                raise ConflictError("Someone else saved this recap since you opened it.", code="edit_conflict")
            edited.text = params.text
            edited.version += 1
            edited.save()
    return recap
