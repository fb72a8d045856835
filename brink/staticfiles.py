"""Static files are served under one hash of all their contents, so browsers can cache them as immutable."""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path

import drf_spectacular_sidecar
from django.conf import settings
from django.core.management import call_command
from filelock import FileLock
from servestatic.compress import Compressor

# Parts of the REST libraries that no page uses.
IGNORE_PATTERNS = ["rest_framework", "redoc", "*.map"]


def compute_version(directories: Iterable[Path]) -> str:
    digest = hashlib.sha256(drf_spectacular_sidecar.__version__.encode())
    for directory in directories:
        for file in _list_files(directory):
            digest.update(file.relative_to(directory).as_posix().encode() + file.read_bytes())
    return digest.hexdigest()[:12]


def collect_static_files() -> None:
    """Collect and compress the static files, unless an earlier start did so for this STATIC_VERSION."""
    root = Path(settings.STATIC_ROOT)
    marker_file = root.with_suffix(".finished")
    with FileLock(settings.DATA_DIR / "static.lock"):
        if marker_file.exists():
            return
        shutil.rmtree(root.parent, ignore_errors=True)
        call_command("collectstatic", interactive=False, ignore_patterns=[*IGNORE_PATTERNS], verbosity=0)
        compressor = Compressor(use_brotli=False, use_zstd=False, quiet=True)
        for file in _list_files(root):
            if compressor.should_compress(file.name):
                compressor.compress(file)
        marker_file.touch()


def _list_files(directory: Path) -> list[Path]:
    return sorted(path for path in directory.rglob("*") if path.is_file())
