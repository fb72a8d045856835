"""Validates and re-encodes uploaded images."""

import math
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO

from pi_heif import register_heif_opener
from PIL import ExifTags, Image, ImageCms, ImageOps

from core.exceptions import ApplicationError, InvalidInputError, PayloadTooLargeError

IMAGE_CONTENT_TYPE = "image/webp"
IMAGE_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF")
MAX_IMAGE_BYTES = 15_000_000
MAX_PIXELS = 25_000_000
# These decoders keep several copies of the pixels.
MAX_PIXELS_BY_FORMAT = {"WEBP": 13_000_000, "AVIF": 13_000_000}
PORTRAIT_SIDE_PIXELS = 640
# An imported WebP that is larger than this is re-encoded.
MAX_STORED_BYTES_PER_PIXEL = 2.5

_STRIP_ROWS = 64
_DECODE_ERRORS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)
# Decoding MAX_PIXELS takes up to 200 MB, so a process decodes one image at a time. It uses one thread, not a lock,
# because the allocator retains freed memory for each thread.
_decoder = ThreadPoolExecutor(1, thread_name_prefix="brink-images")

# glibc returns a freed block to the system only if it exceeds 32 MiB. Pillow's default block has 16 MiB.
Image.core.set_block_size(64 * 1024 * 1024)  # type: ignore[attr-defined]
register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def encode_image(content: bytes, max_side_pixels: int = PORTRAIT_SIDE_PIXELS) -> bytes:
    """Re-encode `content` as an upright, downscaled sRGB WebP without metadata, which can include a GPS location."""
    if len(content) > MAX_IMAGE_BYTES:
        raise PayloadTooLargeError(f"A picture can be at most {MAX_IMAGE_BYTES // 10**6} MB.")
    result = _decoder.submit(_reencode_image, content, max_side_pixels).result()
    if isinstance(result, ApplicationError):
        raise result
    return result


def _reencode_image(content: bytes, max_side_pixels: int) -> bytes | ApplicationError:
    """Return errors, because a raised one's traceback would keep the decoder's buffers alive during the next image."""
    buffer = BytesIO()
    try:
        with Image.open(BytesIO(content), formats=IMAGE_FORMATS) as image:
            thumbnail = _convert_to_srgb(_build_thumbnail(image, max_side_pixels), image.info.get("icc_profile"))
            _apply_orientation(thumbnail, _read_orientation(image)).save(buffer, "WEBP", quality=85)
    except PayloadTooLargeError as error:
        return error.with_traceback(None)
    except Image.DecompressionBombError:
        return PayloadTooLargeError(f"A picture can have at most {MAX_PIXELS // 10**6} million pixels.")
    except _DECODE_ERRORS:
        detail = "That is not a whole JPEG, PNG, WebP, GIF, AVIF or HEIC picture."
        return InvalidInputError.for_field("file", detail)
    return buffer.getvalue()


def normalize_exported_image(content: bytes, max_side_pixels: int = PORTRAIT_SIDE_PIXELS) -> bytes:
    """Validate an image from an export. Re-encoding is lossy, so return `content` as is if it meets the limits."""
    reencoded = encode_image(content, max_side_pixels)
    max_bytes = max_side_pixels**2 * MAX_STORED_BYTES_PER_PIXEL
    with Image.open(BytesIO(content), formats=IMAGE_FORMATS) as image:
        is_plain_webp = image.format == "WEBP" and not image.info.keys() & {"exif", "xmp", "icc_profile"}
        is_within_limits = max(image.size) <= max_side_pixels and len(content) <= max_bytes
        is_static = not getattr(image, "is_animated", False)
    has_no_trailing_data = int.from_bytes(content[4:8], "little") + 8 == len(content)
    return content if is_plain_webp and is_within_limits and is_static and has_no_trailing_data else reencoded


def _build_thumbnail(image: Image.Image, max_side_pixels: int) -> Image.Image:
    """Downscale `image` within its own colour space, to which its ICC profile applies."""
    size = (max_side_pixels, max_side_pixels)
    # draft() decodes a JPEG at reduced size, which keeps any phone photo below MAX_PIXELS. A progressive one still
    # needs a buffer of its full size.
    if image.info.get("progressive"):
        _check_pixel_count(image)
    image.draft(None, size)
    _check_pixel_count(image)
    # Convert and reduce a strip at a time: either would otherwise copy the whole decoded image.
    factor = max(max(image.size) // (2 * max_side_pixels), 1)
    strip_height = factor * _STRIP_ROWS
    reduced_size = (math.ceil(image.width / factor), math.ceil(image.height / factor))
    thumbnail = Image.new(_choose_mode(image), reduced_size)
    for top in range(0, image.height, strip_height):
        strip = image.crop((0, top, image.width, min(top + strip_height, image.height)))
        if strip.mode == "I;16":
            # Pillow's convert() would clip 16-bit greyscale to white.
            strip = strip.point(lambda grey: grey / 256).convert("L")
        thumbnail.paste(strip.convert(thumbnail.mode).reduce(factor), (0, top // factor))
    thumbnail.thumbnail(size)
    return thumbnail


def _choose_mode(image: Image.Image) -> str:
    if image.has_transparency_data:
        return "RGBA"
    return image.mode if image.mode in {"L", "CMYK"} else "RGB"


def _check_pixel_count(image: Image.Image) -> None:
    max_pixels = MAX_PIXELS_BY_FORMAT.get(image.format or "", MAX_PIXELS)
    if image.width * image.height > max_pixels:
        raise PayloadTooLargeError(
            f"That picture is {image.width:,} × {image.height:,}; the maximum for its format is"
            f" {max_pixels // 10**6} million pixels."
        )


def _convert_to_srgb(image: Image.Image, icc_profile: bytes | None) -> Image.Image:
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if icc_profile:
        # As in a browser, a profile that is damaged or belongs to another colour space is ignored.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, BytesIO(icc_profile), srgb, outputMode=mode) or image
    return image.convert(mode)


def _read_orientation(image: Image.Image) -> int:
    with suppress(*_DECODE_ERRORS):
        if (orientation := image.getexif().get(ExifTags.Base.Orientation, 1)) in range(1, 9):
            return int(orientation)
    return 1


def _apply_orientation(image: Image.Image, orientation: int) -> Image.Image:
    # exif_transpose() serializes every EXIF tag again, and raises for a mistyped one, so it gets only the orientation.
    bare_image = Image.frombytes(image.mode, image.size, image.tobytes())
    bare_image.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(bare_image)
