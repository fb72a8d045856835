"""Pictures that wiki pages and other texts embed."""

import hashlib
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import IO

from django.db.models import Count, QuerySet, Sum
from django.utils.text import slugify

from campaigns.locks import lock_campaign
from campaigns.models import Member, generate_id
from characters.visibility import Viewer
from core.exceptions import ConflictError, NotFoundError
from core.files import FileData
from core.images import IMAGE_CONTENT_TYPE, MAX_IMAGE_BYTES, encode_image
from core.markdown_links import iter_links
from journal.index.selectors import get_links, iter_linking_records
from journal.models import Link, Picture
from journal.wiki.links import is_picture_name

PICTURE_SIDE_PIXELS = 2_048
MAX_PICTURES = 2_000
MAX_TOTAL_PICTURE_BYTES = 250_000_000


def upload_picture(member: Member, file: IO[bytes], file_name: str) -> Picture:
    member.check_can_play()
    image = encode_image(file.read(MAX_IMAGE_BYTES + 1), PICTURE_SIDE_PIXELS)
    picture = build_picture(member.campaign_id, generate_picture_name(file_name), image)
    picture.owner = None if member.is_game_master else member.number
    with lock_campaign(member.campaign):
        # A repeated upload returns the first one.
        if duplicate := get_managed_pictures(member).filter(digest=picture.digest, owner=picture.owner).first():
            return duplicate
        check_picture_limits(member.campaign_id, 1, picture.size)
        picture.save()
    return picture


def generate_picture_name(file_name: str) -> str:
    stem = slugify(PurePosixPath(file_name).stem.replace("_", " "))[:40].strip("-")
    return f"{stem or 'picture'}-{generate_id()}.webp"


def build_picture(campaign_id: str, name: str, image: bytes) -> Picture:
    digest = hashlib.sha256(image).hexdigest()[:16]
    return Picture(campaign_id=campaign_id, name=name, image=image, size=len(image), digest=digest)


def check_picture_limits(campaign_id: str, new_count: int, new_bytes: int) -> None:
    totals = Picture.objects.filter(campaign=campaign_id).aggregate(count=Count("pk"), size=Sum("size", default=0))
    if totals["count"] + new_count > MAX_PICTURES or totals["size"] + new_bytes > MAX_TOTAL_PICTURE_BYTES:
        raise ConflictError(
            f"A campaign can have at most {MAX_PICTURES:,} pictures, and {MAX_TOTAL_PICTURE_BYTES // 10**6} MB of them."
        )


def get_managed_pictures(member: Member) -> QuerySet[Picture]:
    """Return the pictures that `member` may list and delete, newest first: all, or a player's own."""
    pictures = Picture.objects.filter(campaign=member.campaign_id).defer("image").order_by("-pk")
    return pictures if member.is_game_master else pictures.filter(owner=member.number)


def get_picture_file(viewer: Viewer, name: str) -> FileData[bytes]:
    pictures = Picture.objects.filter(campaign=viewer.campaign.pk).defer("image")
    picture = pictures.filter(name=name).first() if is_picture_name(name) else None
    is_visible = picture and (
        viewer.is_game_master
        or picture.owner == viewer.member.number
        or any(iter_linking_records(viewer, get_links(viewer, [name])))
    )
    if not (picture and is_visible):
        raise NotFoundError("There is no such picture.")
    return FileData(content=bytes(picture.image), content_type=IMAGE_CONTENT_TYPE, digest=picture.digest)


def delete_picture(member: Member, name: str) -> None:
    member.check_can_play()
    with lock_campaign(member.campaign):
        if not (is_picture_name(name) and get_managed_pictures(member).filter(name=name).delete()[0]):
            raise NotFoundError("There is no such picture among those that you may delete.")


def get_embedded_picture_names(text: str) -> set[str]:
    return {link.target for link in iter_links(text) if is_picture_name(link.target)}


def delete_unused_pictures(member: Member, names: Collection[str]) -> None:
    """Delete those of `names` that `member` manages and that no current text embeds."""
    used_names = Link.objects.filter(campaign=member.campaign_id, name__in=names).values("name")
    get_managed_pictures(member).filter(name__in=names).exclude(name__in=used_names).delete()
