"""Machine code on disk, one file a fingerprint. Any trouble with the folder only costs a compilation."""

import contextlib
import hashlib
import os
from pathlib import Path

import platformdirs

from simcore.errors import EnvironmentFailure
from simcore.files import replace_file

MAX_FILES = 400
_CHECKSUM_SIZE = hashlib.sha256().digest_size


def folder() -> Path:
    if chosen := os.environ.get("CANASTA_SIM_CACHE"):
        return Path(chosen)
    if shared := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(shared, "canasta-sim")
    return platformdirs.user_cache_path("canasta-sim")


def _checksum(key: str, data: bytes) -> bytes:
    return hashlib.sha256(key.encode() + data).digest()


def read(key: str) -> bytes | None:
    """What was stored under this key, if it is there and whole."""
    path = folder() / f"{key}.code"
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    data = stored[_CHECKSUM_SIZE:]
    if stored[:_CHECKSUM_SIZE] != _checksum(key, data):
        return None
    with contextlib.suppress(OSError):
        path.touch()
    return data


def write(key: str, data: bytes) -> None:
    """Store by renaming, so that no reader sees half a file, and drop the least recently used."""
    with contextlib.suppress(OSError, EnvironmentFailure):
        folder().mkdir(parents=True, exist_ok=True)
        replace_file(folder() / f"{key}.code", _checksum(key, data) + data)
        for stale in sorted(folder().glob("*.code"), key=os.path.getmtime)[:-MAX_FILES]:
            stale.unlink()
