"""Read and write a tuned file, which names a strategy and sets its parameters. `tune --save` writes one:

    format = 1
    strategy = "hold-pairs"

    [tuned]
    command = "canasta-sim tune hold-pairs --against greedy"
    improved = true

    [params]
    pairs_kept = 3

Users may also write one by hand, and then only `strategy` is needed.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import tomli_w
from pydantic import BeforeValidator, Field, model_validator

from simcore.inputs.schemas import Schema, validated
from simcore.inputs.toml_files import normalise_keys, read_toml
from simcore.messages.errors import BadInput, errors_about, later_format
from simcore.messages.text import quote
from simcore.system.files import check_writable, replace_file

FORMAT = 1
TRIAL_ENDING = ".trial"
"""A study's quick trial saves under names whose stems end in this. Any later tuning may replace those."""


class _TunedFile(Schema):
    """The contents of a tuned file. The values in `params` are checked later, by the strategy."""

    what = "a tuned file"
    advice_on_unknown_key = "Values go under a line [params]."

    format: Any = FORMAT
    strategy: Annotated[str, BeforeValidator(str)] = Field(examples=['strategy = "club"'])
    params: dict[str, Any] = Field({}, examples=["params = { freeze_at = 10 }, or under a line [params]"])
    tuned: Any = None
    """A note of how `tune` found the values. It has no effect on play."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_other_files(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        """Name a newer format or a rule file for what it is, before its keys are refused as unknown."""
        if str(table.get("format", FORMAT)) != str(FORMAT):
            raise later_format("It", quote(table["format"]), FORMAT)
        if "base" in table:
            raise BadInput("It holds rules, not a strategy. Give it to --rules.")
        return table


def read_tuned_file(path: Path) -> tuple[str, dict[str, Any]]:
    """Return the strategy that a tuned file names, and the values that it gives to parameters."""
    table = read_toml(path)
    with errors_about(str(path)):
        contents = validated(_TunedFile, table)
        return contents.strategy, normalise_keys(contents.params, "params")


def check_destination(path: Path, command: str) -> Path:
    """Return the path if this command may save there. It may replace only its own result, from no more games.

    Call this before any play, so that a long search is not lost.
    """
    if path.suffix.lower() != ".toml":
        raise BadInput(f"--save needs a name that ends in .toml, not {quote(path, 200)}.")
    check_writable(path, "--save")
    if not path.exists():
        return path
    earlier = _earlier_tuning(path).get("command")
    if earlier is None:
        raise BadInput(
            f"--save {quote(path, 200)} exists, and was not written by `tune`. Choose another name."
        )
    (old_question, _, old_games), (question, _, games) = (
        str(one).rpartition(" --games ") for one in (earlier, command)
    )
    is_own = old_question == question and old_games.isdecimal() and int(old_games) <= int(games)
    if not is_own and not path.stem.endswith(TRIAL_ENDING):
        raise BadInput(
            f"--save {quote(path, 200)} holds the result of another tuning: {quote(earlier, 300)}. "
            "Choose another name, or remove it."
        )
    return path


def _earlier_tuning(path: Path) -> dict[str, Any]:
    """Return the note of how `tune` found a file's values. It is empty for any other file."""
    try:
        note = read_toml(path).get("tuned")
    except (BadInput, OSError):
        return {}
    return note if isinstance(note, dict) else {}


def write_tuned_file(
    path: Path, strategy: Path | str, values: Mapping[str, Any], command: str, improved: bool
) -> None:
    """Write a tuned file, with the `command` that found the values and whether they `improved` the strategy.

    A strategy that is a file is named relative to the tuned file, so that the two can be moved together.
    A longer run that finds nothing better leaves the result of a shorter one that did.
    """
    check_destination(path, command)  # Another tuning may have saved there in the meantime.
    if (
        not improved
        and _earlier_tuning(path).get("improved") is True
        and not path.stem.endswith(TRIAL_ENDING)
    ):
        return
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
