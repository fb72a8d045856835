"""Imports characters from uploaded files into a campaign."""

from collections.abc import Iterable, Sequence
from typing import IO

from django.db.models import Max

from campaigns.locks import lock_campaign
from campaigns.models import Member
from characters.importers.base import CharacterData
from characters.importers.uploads import CharacterUpload, read_upload
from characters.models import Character, Note
from characters.services.portraits import save_portrait
from core.exceptions import ApplicationError
from play.idempotency import IdempotencyKey, run_idempotently
from play.services.actions import acquire_write_lock, run_action


def read_characters(member: Member, files: Iterable[IO[bytes]]) -> CharacterUpload:
    """Parse `files` and remove what `member` may not import. Nothing is saved."""
    member.check_can_play()
    upload = read_upload(files, member.campaign.game)
    for character_data in upload.characters:
        character_data.warnings += member.campaign.game.remove_disabled_fields(
            character_data.sheet, member.campaign.options
        )
    if not member.is_game_master:
        role_title = member.campaign.game.game_master
        for character_data in upload.characters:
            character_data.npc = character_data.hidden = False
            if character_data.notes.pop(Note.Kind.GAME_MASTER, None):
                character_data.warnings.append(f"The {role_title}'s notes, which only a {role_title} can bring in.")
            for field, description in character_data.sheet.game_master_only_flags.items():
                if getattr(character_data.sheet, field):
                    setattr(character_data.sheet, field, False)
                    character_data.warnings.append(f"{description}, which only a {role_title} can switch on.")
    return upload


def import_characters(
    member: Member, character_data_list: Sequence[CharacterData], idempotency_key: IdempotencyKey | None = None
) -> list[Character]:
    """Create all of the characters in one transaction."""
    characters = Character.objects.filter(campaign=member.campaign_id)

    def create_characters() -> str:
        with lock_campaign(member.campaign):
            last_number = characters.aggregate(last=Max("number"))["last"] or 0
            for number, character_data in enumerate(character_data_list, last_number + 1):
                _create_character(member, character_data)
                character = characters.get(number=number)
                Note.objects.bulk_create(
                    Note(character=character, kind=kind, text=text, version=1)
                    for kind, text in character_data.notes.items()
                )
                if character_data.portrait:
                    save_portrait(character.pk, character_data.portrait)
        return str(last_number)

    with acquire_write_lock():
        last_number = int(run_idempotently(idempotency_key, create_characters, member.campaign_id))
    # A repeated request is rolled back, which leaves the in-memory campaign stale.
    member.refresh_from_db(fields=["campaign"])
    return list(characters.filter(number__gt=last_number).order_by("number")[: len(character_data_list)])


def _create_character(member: Member, character_data: CharacterData) -> None:
    params = {
        "name": character_data.name,
        "sheet": character_data.sheet.as_json(),
        "npc": character_data.npc,
        "hidden": character_data.hidden,
    }
    try:
        run_action(member, "create-character", params, is_import=True)
    except ApplicationError as error:
        error.detail = f"{character_data.name} can't be imported, so nobody was. {error.detail}"
        raise
