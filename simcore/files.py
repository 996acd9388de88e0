"""Reads the files that users write, and writes ours without ever leaving half of one."""

import contextlib
import errno
import io
import json
import os
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from simcore.errors import BadInput, Halt
from simcore.words import grouped_in_list, normal, quote, suggestion

MAX_FILE_BYTES = 1_000_000
_SETTING = re.compile(r"\s*([A-Za-z][\w\- ]*?)\s*=\s*([^#]*?)\s*(#.*)?")


def missing_file(path: Path) -> BadInput:
    try:
        others = [other.name for other in path.parent.iterdir() if other.suffix == path.suffix]
    except OSError:
        others = []
    return BadInput(f"There is no file {quote(path, 200)}. {suggestion(path.name, others)}".strip())


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader]:
    try:
        file = path.open("rb")
    except FileNotFoundError:
        raise missing_file(path) from None
    except (OSError, ValueError) as error:
        raise BadInput(f"{quote(path, 200)} cannot be read: {getattr(error, 'strerror', error)}.") from None
    with file:
        yield file


@contextlib.contextmanager
def opened_text(path: Path) -> Iterator[io.TextIOWrapper]:
    """A text file in UTF-8 or UTF-16, with or without a byte-order mark."""
    with _opened(path) as file:
        yield io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors="replace")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with _opened(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise BadInput(f"{quote(path, 200)} is over the limit of {limit:,} bytes.")
    return data


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file, with its keys in normal form. Fractions stay text, so that `5.000` is not read as 5."""
    data = read_bytes(path)
    text = data.decode(json.detect_encoding(data), errors="replace")
    text = text.translate(str.maketrans("“”‘’\u00a0", "\"\"'' "))
    try:
        table = tomllib.loads("\n".join(map(_with_quotes, text.splitlines())), parse_float=str)
    except (ValueError, RecursionError) as error:
        problem = str(error).replace("Cannot overwrite a value", "A setting is given twice")
        raise BadInput(f"{path}: {problem}. Each line should be a setting, like: target = 5000") from None
    return normal_keys(table, str(path))


def normal_keys(table: dict[str, Any], source: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in table.items():
        if normal(key) in found:
            raise BadInput(f"{source}: {quote(key)} is given twice. Keep one.")
        found[normal(key)] = value
    return found


def _with_quotes(line: str) -> str:
    """Makes TOML of `splash = yes` and `hand size = 13`."""
    found = _SETTING.fullmatch(line) if len(line) < 500 else None
    if not found:
        return line
    key, value = found[1].replace(" ", "_"), found[2]
    if value.count("[") != value.count("]") or value.startswith(("'", '"', "{")):
        return key + line[found.end(1) :]
    try:
        tomllib.loads(f"key = {value}")
    except ValueError:
        return f"{key} = {json.dumps(value)}"
    return f"{key} = {json.dumps(value) if grouped_in_list(value) else value}"


def write_new(path: Path, text: str) -> None:
    """Create a file, never over another."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise BadInput(f"{quote(path, 200)} exists already. Choose another name, or remove it.") from None
    except OSError as error:
        raise BadInput(f"{quote(path, 200)} cannot be written: {error.strerror}.") from None


def make_folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise _unwritable(path, error) from None
    return path


def replace_file(path: Path, data: bytes) -> None:
    """Even if the power fails, the file is afterwards the old one or the new."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: Exception) -> Halt:
    is_full = getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    fix = (
        "Make room, and give the same command again: what was saved is kept."
        if is_full
        else "Name another place."
    )
    return Halt(f"{quote(path, 200)} cannot be written: {getattr(error, 'strerror', error)}. {fix}")
