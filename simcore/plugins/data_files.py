"""Find the data files that a strategy in plain Python reads, so that a saved run notices when one changes."""

import contextlib
import contextvars
import functools
import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from simcore.inputs.parsing import one_or_many
from simcore.messages.context import holding
from simcore.messages.errors import BadInput
from simcore.messages.text import quote

_opened: contextvars.ContextVar[set[str] | None] = contextvars.ContextVar("files opened", default=None)


@contextlib.contextmanager
def noting_files_read() -> Iterator[set[str]]:
    """Give a set that gathers the path of each file that Python opens for reading within the block."""
    _listen_to_opening()
    paths: set[str] = set()
    with holding(_opened, paths):
        yield paths


@functools.cache
def _listen_to_opening() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (paths := _opened.get()) is not None:
            path, mode, _ = arguments
            if mode == "r" and not isinstance(path, int):
                paths.add(os.path.abspath(os.fsdecode(path)))

    sys.addaudithook(note)


def data_digests(module: ModuleType, folder: Path, read_in_loading: Iterable[str]) -> dict[str, str]:
    """Return a digest of each file that the module's `DATA_FILES` names, or that it read from its own folder."""
    named = one_or_many(vars(module).get("DATA_FILES", ()))
    if not all(isinstance(name, str | os.PathLike) for name in named):
        raise BadInput('DATA_FILES must be a list of paths, like: DATA_FILES = ["model.npz"]')
    folder = folder.resolve()
    files = {(folder / name).resolve() for name in named}
    files |= {path for path in (Path(name).resolve() for name in read_in_loading) if _is_data(path, folder)}
    return {_name_of(path, folder): _digest_of(path) for path in sorted(files)}


def _is_data(path: Path, folder: Path) -> bool:
    """Return whether a file lies in the folder, and belongs neither to Python nor to some hidden cache."""
    if not path.is_relative_to(folder) or path.suffix in (".py", ".pyc") or not path.is_file():
        return False
    parts = path.relative_to(folder).parts
    return not any(part.startswith(".") or part.endswith(("-packages", "-info")) for part in parts)


def _name_of(path: Path, folder: Path) -> str:
    """Return a name that stays the same when the folder is moved."""
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name


def _digest_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise BadInput(
            f"DATA_FILES names {quote(path, 200)}, which cannot be read: {error.strerror}. "
            "A path starts from the strategy's own folder."
        ) from None
