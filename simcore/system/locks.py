"""Keep two processes from working on the same files."""

from contextlib import AbstractContextManager
from pathlib import Path

import filelock

from simcore.messages.errors import BadInput
from simcore.messages.text import quote


def sole_use(lock: Path, refusal: str) -> AbstractContextManager[object]:
    """Hold a lock file, or refuse with this message if another process does. The system frees it if we die."""
    try:
        return filelock.FileLock(lock).acquire(timeout=0)
    except filelock.Timeout:
        raise BadInput(refusal) from None
    except OSError as error:
        raise BadInput(
            f"{quote(lock.parent, 200)} cannot be written: {error.strerror}. Name another folder."
        ) from None
