"""Builders for test files, and helpers that send them to the API."""

import io
import zipfile
from pathlib import Path

from PIL import Image

SAMPLE_DIRECTORY = Path(__file__).parent / "files"
ANATHEMA_XML = (SAMPLE_DIRECTORY / "heron.ecg").read_text(encoding="utf-8")
GENERATOR_JSON = (SAMPLE_DIRECTORY / "wren.character.json").read_text(encoding="utf-8")


def build_zip(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def extract_zip(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def build_image(size=(60, 40), color="gold", kind="PNG", mode="RGB", **options):
    buffer = io.BytesIO()
    Image.new(mode, size, color).save(buffer, kind, **options)
    return buffer.getvalue()
