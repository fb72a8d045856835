"""Exports a character as a file that contains only what the viewer may read."""

from django.utils.text import slugify

from characters.importers.base import CharacterData
from characters.importers.native import serialize_character
from characters.models import Character, Portrait
from characters.selectors import get_notes
from characters.visibility import Viewer
from core.exceptions import ForbiddenError
from core.files import FileData


def build_character_file(viewer: Viewer, character: Character) -> FileData[bytes]:
    if not viewer.can_read_sheet(character.number):
        raise ForbiddenError(f"Only the {viewer.campaign.game.game_master} can export an NPC.")
    portrait = Portrait.objects.filter(character=character.pk).first()
    character_data = CharacterData(
        name=character.name,
        system=character.system,
        sheet=character.sheet,
        npc=character.npc,
        hidden=character.hidden,
        notes={note.kind: note.text for note in get_notes(viewer, character) if note.text},
        portrait=bytes(portrait.image) if portrait else None,
    )
    name = f"{slugify(character.name, allow_unicode=True) or 'character'}.brink.json"
    return FileData(name=name, content_type="application/json", content=serialize_character(character_data).encode())
