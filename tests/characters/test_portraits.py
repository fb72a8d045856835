import io
import re
import struct
from pathlib import Path

import pytest
from PIL import Image, ImageCms

from tests.characters.file_factories import build_image
from tests.support.character_api import upload_file


def upload_portrait(user, character, content):
    return upload_file(user, f"characters/{character}/portrait/", content)


def get_portrait(user, character):
    return user.api_client.get(f"/api/v1/characters/{character}/portrait/")


def open_portrait(user, character):
    return Image.open(io.BytesIO(get_portrait(user, character).content))


def test_portrait_is_rotated_downscaled_and_stripped_of_exif(exalted, azure):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "taken at home"})
    assert upload_portrait(exalted.ana, azure, build_image((2000, 1000), kind="JPEG", exif=exif)).status_code == 204

    assert (open_portrait(exalted.sam, azure).format, open_portrait(exalted.sam, azure).size) == ("WEBP", (320, 640))
    assert b"taken at home" not in get_portrait(exalted.sam, azure).content


@pytest.mark.parametrize(
    ("kind", "mode", "color", "pixel"),
    [
        ("PNG", "I;16", 128 * 256, (128, 128, 128, 255)),
        ("JPEG", "CMYK", (0, 0, 0, 0), (255, 255, 255, 255)),
        ("PNG", "LA", (0, 0), (0, 0, 0, 0)),
    ],
)
def test_portrait_conversion_preserves_color_of_uncommon_modes(exalted, azure, kind, mode, color, pixel):
    upload_portrait(exalted.ana, azure, build_image(kind=kind, mode=mode, color=color))
    assert open_portrait(exalted.ana, azure).convert("RGBA").getpixel((5, 5)) == pytest.approx(pixel, abs=3)


@pytest.mark.parametrize(
    ("content", "status"),
    [
        (lambda: b"<svg onload='alert(1)'/>", 400),
        (lambda: build_image((400, 400))[:200], 400),
        (lambda: build_image(kind="TIFF"), 400),
        (lambda: build_image((6000, 6000), mode="1", color=0), 413),
        (lambda: build_image() + bytes(15_000_000), 413),
    ],
    ids=["svg", "cut off", "tiff", "pixels", "bytes"],
)
def test_invalid_image_is_rejected_and_existing_portrait_is_kept(exalted, azure, content, status):
    upload_portrait(exalted.ana, azure, build_image())
    assert upload_portrait(exalted.ana, azure, content()).status_code == status
    assert open_portrait(exalted.ana, azure).size == (60, 40)


def test_changing_portrait_requires_edit_permission(exalted, azure):
    statuses = [
        upload_portrait(user, azure, build_image()).status_code for user in (exalted.ben, exalted.olga, exalted.gwen)
    ]
    assert statuses == [403, 404, 204]
    url = f"/api/v1/characters/{azure}/portrait/"
    assert [user.api_client.delete(url).status_code for user in (exalted.ben, exalted.ana)] == [403, 204]
    assert get_portrait(exalted.ana, azure).status_code == 404


def test_hidden_npc_portrait_returns_404_until_npc_is_unhidden(exalted):
    spy = exalted.create_character("Spy", npc=True, hidden=True)
    upload_portrait(exalted.gwen, spy, build_image())
    assert exalted.ana.client.get(f"/characters/{spy}/portrait/").status_code == 404
    exalted.run_action("set-hidden", spy, hidden=False)
    assert exalted.ana.client.get(f"/characters/{spy}/portrait/").status_code == 200


def test_portrait_url_is_versioned_and_cacheable(exalted, azure):
    urls = set()
    for color in ("red", "blue"):
        upload_portrait(exalted.ana, azure, build_image(color=color))
        dashboard = exalted.gwen.client.get(f"/campaigns/{exalted.id}/").text
        urls.add(url := re.search(r'src="([^"]+/portrait/[^"]+)"', dashboard)[1])

    response = exalted.gwen.client.get(url)
    assert len(urls) == 2
    assert response["Cache-Control"] == "private, max-age=31536000, immutable"
    assert exalted.gwen.client.get(url, headers={"If-None-Match": response["ETag"]}).status_code == 304


def test_heic_portrait_is_accepted(exalted, azure):
    content = Path(__file__).with_name("red.heic").read_bytes()

    assert upload_portrait(exalted.ana, azure, content).status_code == 204
    assert open_portrait(exalted.ana, azure).getpixel((5, 5)) == pytest.approx((200, 30, 30), abs=8)
    assert upload_portrait(exalted.ana, azure, content[:-40]).status_code == 400


@pytest.mark.parametrize("mistyped_tag", [0x011A, 0x0100, 0x0128, 0x8769, 0x8825], ids=hex)
def test_rotated_photo_with_a_mistyped_exif_tag_is_rotated(exalted, azure, mistyped_tag):
    orientation = struct.pack("<HHII", 0x0112, 3, 1, 6)
    text_instead_of_number = struct.pack("<HHI4s", mistyped_tag, 2, 4, b"abc")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + orientation + text_instead_of_number + bytes(4)

    assert upload_portrait(exalted.ana, azure, build_image(kind="JPEG", exif=exif)).status_code == 204
    assert open_portrait(exalted.ana, azure).size == (40, 60)


def build_profile_with_red_and_blue_swapped():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"_XYZ").replace(b"bXYZ", b"rXYZ").replace(b"_XYZ", b"bXYZ")


@pytest.mark.parametrize(
    ("mode", "color", "icc_profile", "expected_pixel"),
    [
        ("RGB", (200, 0, 0), build_profile_with_red_and_blue_swapped(), (0, 0, 200, 255)),
        ("RGBA", (200, 0, 0, 128), build_profile_with_red_and_blue_swapped(), (0, 0, 200, 128)),
        ("L", 90, build_profile_with_red_and_blue_swapped(), (90, 90, 90, 255)),
        ("RGB", (200, 0, 0), b"damaged", (200, 0, 0, 255)),
    ],
    ids=["applied", "applied with alpha", "other color space", "damaged"],
)
def test_color_profile_is_applied_if_valid(exalted, azure, mode, color, icc_profile, expected_pixel):
    upload_portrait(exalted.ana, azure, build_image(mode=mode, color=color, icc_profile=icc_profile))

    portrait = open_portrait(exalted.ana, azure)
    assert portrait.convert("RGBA").getpixel((5, 5)) == pytest.approx(expected_pixel, abs=5)
    assert "icc_profile" not in portrait.info
