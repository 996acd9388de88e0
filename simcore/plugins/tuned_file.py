"""The TOML file of a strategy with its parameters set, as `tune --save` writes it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from simcore.errors import BadInput
from simcore.files import check_writable, replace_file
from simcore.parsing import choose
from simcore.text import quote
from simcore.toml_files import normalise_keys, read_toml

FORMAT = 1
_KEYS = ("format", "strategy", "params", "tuned")


def read_tuned_file(path: Path) -> tuple[str, dict[str, Any]]:
    """The strategy that the file names, and its values."""
    table = read_toml(path)
    try:
        if str(table.get("format", FORMAT)) != str(FORMAT):
            raise BadInput(
                f"It has format {quote(table['format'])}, and this canasta-sim reads {FORMAT}. Upgrade it."
            )
        if "base" in table:
            raise BadInput("It holds rules, not a strategy. Give it to --rules.")
        for key in table:
            choose(key, _KEYS, "a key of a tuned file", "Values go under a line [params].")
        if "strategy" not in table:
            raise BadInput('It names no strategy. A tuned file starts with a line like: strategy = "club"')
        if not isinstance(table.get("params", {}), dict):
            raise BadInput("Values go under a line [params].")
        return str(table["strategy"]), normalise_keys(table.get("params", {}), "params")
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def check_destination(path: Path) -> Path:
    """Refuse, before any play, a place that cannot be written or that holds anything but an earlier tuning."""
    if path.suffix.lower() != ".toml":
        raise BadInput(f"--save needs a name that ends in .toml, not {quote(path, 200)}.")
    try:
        is_free = not path.exists() or "tuned" in read_toml(path)
    except (BadInput, OSError):
        is_free = False
    check_writable(path, "--save")
    if not is_free:
        raise BadInput(
            f"--save {quote(path, 200)} exists, and was not written by `tune`. Choose another name."
        )
    return path


def write_tuned_file(
    path: Path, strategy: Path | str, values: Mapping[str, Any], command: str, improved: bool
) -> None:
    """A strategy's file is named relative to this one, so that the two can move together."""
    name = strategy if isinstance(strategy, str) else _path_from(path.resolve().parent, strategy)
    table = {
        "format": FORMAT,
        "strategy": name,
        "tuned": {"command": command, "improved": improved},
        "params": values,
    }
    replace_file(path, f"# Use this file wherever a strategy goes.\n{tomli_w.dumps(table)}".encode())


def _path_from(folder: Path, file: Path) -> str:
    """Return the relative path to a file, or its whole path if it is on another Windows drive."""
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:
        return file.absolute().as_posix()
