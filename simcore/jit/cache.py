"""Keep compiled code, and measurements that are needed again and again, on disk in one file for each cache key.

A file holds a checksum and then the data. No function here raises an error for a file that is damaged or half
written, or for a folder that cannot be written: the only cost is that the code is compiled again.
"""

import contextlib
import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

_CHECKSUM_SIZE = hashlib.sha256().digest_size


def folder() -> Path:
    """Return the cache's folder, which need not exist yet."""
    if chosen := os.environ.get("CANASTA_SIM_CACHE"):
        return Path(chosen)
    if shared := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(shared, "canasta-sim")
    # Only Windows uses the author's folder. With the usual one, the cache would lie inside the browser's data folder.
    return platformdirs.user_cache_path("canasta-sim", appauthor="canasta-sim-cache")


def _checksum(key: str, data: bytes) -> bytes:
    # The key is included so that a file is not accepted under another file's name.
    return hashlib.sha256(key.encode() + data).digest()


@dataclass(frozen=True)
class Store:
    """The files of the cache that have one suffix, and so hold the same kind of data."""

    suffix: str
    max_files: int

    def path(self, key: str) -> Path:
        return folder() / f"{key}.{self.suffix}"

    def read(self, key: str) -> bytes | None:
        """Return what was stored under this key, or None if it is missing or damaged."""
        path = self.path(key)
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

    def stored_keys(self) -> list[str]:
        """Return the keys of all the files, damaged ones included."""
        with contextlib.suppress(OSError):
            return [path.stem for path in folder().glob(f"*.{self.suffix}")]
        return []

    def write(self, key: str, data: bytes) -> None:
        """Store data under a key."""
        with contextlib.suppress(OSError):
            folder().mkdir(parents=True, exist_ok=True)
            self.path(key).write_bytes(_checksum(key, data) + data)


PROGRAMS = Store("code", max_files=400)
"""The machine code of whole programs."""
FUNCTIONS = Store("function", max_files=4000)
"""The unoptimised code of single functions, from which programs are linked."""
TRIALS = Store("trial", max_files=1000)
"""How nets fared under rules for which they were not trained."""
EQUITIES = Store("equity", max_files=40)
"""The equity tables, with the deals from which they were made. Each takes several megabytes."""
CLAIMS = Store("claim", max_files=100)
"""Empty files, each of which a process locks while it compiles that program."""


def delete_least_used() -> None:
    """Delete the files that have gone unused for longest, until no store has too many."""
    for store in (PROGRAMS, FUNCTIONS, TRIALS, EQUITIES, CLAIMS):
        with contextlib.suppress(OSError):
            files = list(folder().glob(f"*.{store.suffix}"))
            if len(files) > store.max_files:
                for stale in sorted(files, key=os.path.getmtime)[: -store.max_files]:
                    stale.unlink()
