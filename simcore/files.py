"""Read the files that users name, and write ours without ever leaving half of one."""

import contextlib
import errno
import io
import json
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from simcore.errors import BadInput, EnvironmentFailure
from simcore.parsing import suggestion
from simcore.text import quote

MAX_FILE_BYTES = 1_000_000
# On Windows, a virus scanner or a file-syncing program holds a new file for a moment. These are the waits for it.
RETRY_SECONDS = (0.05, 0.1, 0.25, 0.6, 1.0)
_UNDECODABLE = "\ufffd"


def missing_file(path: Path) -> BadInput:
    """Return the error for a file that is not there, with the likely slip."""
    try:
        others = [other.name for other in path.parent.iterdir() if other.suffix == path.suffix]
    except (OSError, ValueError):
        others = []
    hint = suggestion(path.name, others)
    if any(letter in str(path) for letter in "\b\t\n\f\r"):
        hint = "In double quotes, TOML reads \\t or \\n as one character. Write the path with / instead."
    return BadInput(f"There is no file {quote(path, 200)}. {hint}".strip())


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader]:
    try:
        file = path.open("rb")
    except (OSError, ValueError) as error:
        if not os.path.exists(path):
            raise missing_file(path) from None
        raise BadInput(f"{quote(path, 200)} cannot be read: {getattr(error, 'strerror', error)}.") from None
    with file:
        yield file


@contextlib.contextmanager
def opened_text(path: Path) -> Iterator[io.TextIOWrapper]:
    """Open a text file in UTF-8 or UTF-16, with or without a byte-order mark."""
    with _opened(path) as file:
        yield io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors="replace")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return a file's content, or refuse it if it has more than `limit` bytes."""
    with _opened(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise BadInput(f"{quote(path, 200)} is over the limit of {limit:,} bytes.")
    return data


def read_text(path: Path) -> str:
    """Return the text of a small file in UTF-8 or UTF-16, with a warning if some letters cannot be read."""
    data = read_bytes(path)
    text = data.decode(json.detect_encoding(data), errors="replace")
    warn_if_not_utf8(text, path)
    return text


def warn_if_not_utf8(text: str, path: Path) -> bool:
    """Warn if some of the bytes behind this text could not be decoded, and return whether that is so."""
    if _UNDECODABLE in text:
        warnings.warn(
            f"{quote(path, 200)} is not saved as UTF-8, so some of its letters cannot be read. "
            "In your editor, choose Save As, and UTF-8 as the encoding.",
            stacklevel=1,
        )
    return _UNDECODABLE in text


def write_new(path: Path, text: str) -> None:
    """Create a whole file or none, and never over another."""
    if os.path.lexists(path):
        raise BadInput(f"{quote(path, 200)} exists already. Choose another name, or remove it.")
    replace_file(path, text.encode())


def make_folder(path: Path) -> Path:
    """Create a folder and its parents if need be, and return it."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise _unwritable(path, error) from None
    return path


def check_writable(path: Path, option: str) -> None:
    """Refuse a path, given with this option, if no file can be created beside it."""
    # The tempfile module is of no use here: on Windows it tries a forbidden folder again for hours.
    draft = _draft_of(path)
    try:
        draft.write_bytes(b"")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise BadInput(
            f"{option} {quote(path, 200)} cannot be written: {cause}. Name another place."
        ) from None
    remove_file(draft)


def replace_file(path: Path, data: bytes) -> None:
    """Write a file so that, even if the power fails, it is afterwards either the old one or the new."""
    draft = _draft_of(path)
    try:
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except (OSError, ValueError) as error:
            raise _unwritable(path, error) from None
        _once_free(path, lambda: os.replace(draft, path))
    finally:
        with contextlib.suppress(OSError, ValueError):
            draft.unlink()


def remove_file(path: Path) -> None:
    """Remove a file if it is there."""
    _once_free(path, lambda: path.unlink(missing_ok=True))


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}-{threading.get_native_id()}.part")


def _once_free(path: Path, change: Callable[[], None]) -> None:
    """Replace or remove a file, waiting briefly if another program has it open."""
    for seconds in (0, *RETRY_SECONDS):
        time.sleep(seconds)
        try:
            return change()
        except PermissionError:
            continue
        except OSError as error:
            raise _unwritable(path, error) from None
    raise EnvironmentFailure(
        f"{quote(path, 200)} cannot be changed: it is read-only, or open in another program such as Excel. "
        "Close it and give the same command again: what was saved is kept."
    )


def _unwritable(path: Path, error: Exception) -> EnvironmentFailure:
    if getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        fix = "Make room, and give the same command again: what was saved is kept."
    else:
        fix = "Name another place."
    return EnvironmentFailure(
        f"{quote(path, 200)} cannot be written: {getattr(error, 'strerror', error)}. {fix}"
    )
