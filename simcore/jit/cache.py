"""Keep machine code on disk, in one file for each cache key.

A file holds a checksum and then the code. No function here raises an error for a damaged file or a folder
that cannot be written: the only cost is that the code is compiled again.
"""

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
    """Return the cache's folder, which need not exist yet."""
    if chosen := os.environ.get("CANASTA_SIM_CACHE"):
        return Path(chosen)
    if shared := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(shared, "canasta-sim")
    return platformdirs.user_cache_path("canasta-sim")


def _checksum(key: str, data: bytes) -> bytes:
    # The key is included so that a file is not accepted under another file's name.
    return hashlib.sha256(key.encode() + data).digest()


def read(key: str) -> bytes | None:
    """Return what was stored under this key, or None if it is missing or damaged."""
    path = folder() / f"{key}.code"
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    data = stored[_CHECKSUM_SIZE:]
    if stored[:_CHECKSUM_SIZE] != _checksum(key, data):
        return None
    with contextlib.suppress(OSError):
        path.touch()  # The modification time records when the file was last used.
    return data


def write(key: str, data: bytes) -> None:
    """Store data under a key, and delete the least recently used files beyond `MAX_FILES`.

    The file is renamed into place, so no other process can read half of it.
    """
    with contextlib.suppress(OSError, EnvironmentFailure):
        folder().mkdir(parents=True, exist_ok=True)
        replace_file(folder() / f"{key}.code", _checksum(key, data) + data)
        oldest_first = sorted(folder().glob("*.code"), key=os.path.getmtime)
        for stale in oldest_first[:-MAX_FILES]:
            stale.unlink()
