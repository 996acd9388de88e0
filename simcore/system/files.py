"""Read the files that users name, and write files atomically.

A file is written under a temporary name and then renamed, so a crash never leaves half of one. The operating
system's errors are turned into messages that name the file and say what to do.
"""

import contextlib
import errno
import io
import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from simcore.messages.errors import BadInput, EnvironmentFailure
from simcore.messages.text import quote, suggestion

MAX_FILE_BYTES = 1_000_000
# On Windows, a virus scanner or a file-syncing program can lock a new file for a moment. A change to a locked
# file is tried again after each of these waits.
RETRY_SECONDS = (0.05, 0.1, 0.25, 0.6, 1.0)


def _missing_file_error(path: Path) -> BadInput:
    """Return the error for a file that is not there, with a hint at the likely mistake."""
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
            raise _missing_file_error(path) from None
        raise BadInput(f"{quote(path, 200)} cannot be read: {_cause(error)}.") from None
    with file:
        yield file


@contextlib.contextmanager
def opened_text(path: Path) -> Iterator[io.TextIOWrapper]:
    """Open a file of JSON, of any size, in any of the encodings that JSON may have."""
    with _opened(path) as file:
        yield as_json_text(file)


def as_json_text(stream: io.BufferedReader) -> io.TextIOWrapper:
    """Return the text of a stream of JSON, in any of the encodings that JSON may have."""
    return io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4]), errors="replace")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return a file's content, or refuse it if it has more than `limit` bytes."""
    with _opened(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise BadInput(f"{quote(path, 200)} is over the limit of {limit:,} bytes.")
    return data


def read_text(path: Path) -> str:
    """Return the text of a small file, however an editor on Windows or a Mac has saved it."""
    from bs4 import UnicodeDammit

    return UnicodeDammit(read_bytes(path), user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def write_new(path: Path, text: str) -> None:
    """Create a text file atomically, or refuse if the path exists already."""
    if os.path.lexists(path):
        raise BadInput(f"{quote(path, 200)} exists already. Choose another name, or remove it.")
    replace_file(path, text.encode())


def make_folder(path: Path) -> Path:
    """Create a folder and its parents if need be, and return it."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise _unwritable_error(path, error) from None
    return path


def check_writable(path: Path, option: str) -> None:
    """Refuse a path if no file can be created in its folder. `option` is the option that gave the path."""
    # The tempfile module is of no use here: on Windows it tries a forbidden folder again for hours.
    temporary = _temporary_path(path)
    try:
        temporary.write_bytes(b"")
    except (OSError, ValueError) as error:
        raise BadInput(
            f"{option} {quote(path, 200)} cannot be written: {_cause(error)}. Name another place."
        ) from None
    remove_file(temporary)


def replace_file(path: Path, data: bytes) -> None:
    """Write a file so that, even if the power fails, it is afterwards either the old one or the new."""
    temporary = _temporary_path(path)
    try:
        try:
            with temporary.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except (OSError, ValueError) as error:
            raise _unwritable_error(path, error) from None
        _retry_while_locked(path, lambda: os.replace(temporary, path))
    finally:
        with contextlib.suppress(OSError, ValueError):
            temporary.unlink()


def remove_file(path: Path) -> None:
    """Remove a file if it is there."""
    _retry_while_locked(path, lambda: path.unlink(missing_ok=True))


def _temporary_path(path: Path) -> Path:
    """Return a name beside `path` that no other process or thread is using."""
    return path.with_name(f".{path.name}.{os.getpid()}-{threading.get_native_id()}.part")


def _retry_while_locked(path: Path, change: Callable[[], None]) -> None:
    """Call `change`, which replaces or removes the file, and retry briefly if another program has it open."""
    for seconds in (0, *RETRY_SECONDS):
        time.sleep(seconds)
        try:
            return change()
        except PermissionError:
            continue
        except OSError as error:
            raise _unwritable_error(path, error) from None
    raise EnvironmentFailure(
        f"{quote(path, 200)} cannot be changed: it is read-only, or open in another program such as Excel. "
        "Close it and give the same command again: what was saved is kept."
    )


def _unwritable_error(path: Path, error: Exception) -> EnvironmentFailure:
    is_out_of_space = getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    if is_out_of_space:
        fix = "Make room, and give the same command again: what was saved is kept."
    else:
        fix = "Name another place."
    return EnvironmentFailure(f"{quote(path, 200)} cannot be written: {_cause(error)}. {fix}")


def _cause(error: Exception) -> str:
    """Return the operating system's words for an error, without its number and the path."""
    return str(getattr(error, "strerror", error))
