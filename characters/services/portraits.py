"""Stores character portraits. A portrait is visible to every member who can see the character."""

import hashlib
from typing import IO

from campaigns.locks import lock_campaign
from characters.models import Character, Portrait
from characters.permissions import check_can_edit_character
from characters.visibility import Viewer
from core.images import MAX_IMAGE_BYTES, encode_image


def set_portrait(viewer: Viewer, character: Character, file: IO[bytes]) -> None:
    check_can_edit_character(viewer, character)
    image = encode_image(file.read(MAX_IMAGE_BYTES + 1))
    with lock_campaign(viewer.campaign):
        save_portrait(character.pk, image)


def remove_portrait(viewer: Viewer, character: Character) -> None:
    check_can_edit_character(viewer, character)
    with lock_campaign(viewer.campaign):
        Portrait.objects.filter(character=character.pk).delete()


def save_portrait(character_id: str, image: bytes) -> None:
    Portrait(character_id=character_id, image=image, digest=hashlib.sha256(image).hexdigest()[:16]).save()
