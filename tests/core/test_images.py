from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageStat

from core.images import encode_image
from tests.support.resource_limits import requires_rlimits, run_with_limits

ENCODE_CONCURRENTLY = """
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from core.exceptions import ApplicationError
from core.images import encode_image

def get_status(path):
    try:
        encode_image(Path(path).read_bytes())
    except ApplicationError as error:
        return error.status
    return 200

with ThreadPoolExecutor(3) as pool:
    result = list(pool.map(get_status, [data] * 3))
"""


@requires_rlimits
@pytest.mark.parametrize(
    ("name", "mode", "side_pixels", "options", "expected_status"),
    [
        ("largest.png", "RGBA", 5_000, {"compress_level": 1}, 200),
        ("large.webp", "RGBA", 4_000, {"lossless": True, "method": 0}, 413),
        ("baseline.jpg", "L", 7_000, {}, 200),
        ("progressive.jpg", "L", 7_000, {"progressive": True}, 413),
    ],
)
def test_concurrent_large_images_stay_within_a_memory_limit(
    tmp_path, name, mode, side_pixels, options, expected_status
):
    path = tmp_path / name
    Image.new(mode, (side_pixels, side_pixels)).save(path, **options)

    assert run_with_limits(ENCODE_CONCURRENTLY, str(path), memory_mib=400, cpu_seconds=20) == [expected_status] * 3


def test_large_image_is_reduced_without_seams_or_shifts():
    original = Image.linear_gradient("L").resize((2_601, 3_907)).convert("RGB")
    buffer = BytesIO()
    original.save(buffer, "PNG", compress_level=1)

    result = Image.open(BytesIO(encode_image(buffer.getvalue())))

    assert result.size == (426, 640)
    difference = ImageChops.difference(result, original.resize(result.size)).convert("L")
    assert ImageStat.Stat(difference).extrema[0][1] < 8
