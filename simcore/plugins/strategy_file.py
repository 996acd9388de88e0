"""Read and write a strategy's TOML file, which sets parameters or holds a playbook. `tune --save` writes this one:

    format = 1
    strategy = "hold-pairs"

    [tuned]
    command = "canasta-sim tune hold-pairs --against greedy"
    improved = true

    [params]
    pairs_kept = 3

Users may also write one by hand, and then only `strategy` or `playbook` is needed. `playbook_file` explains the lines.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import tomli_w
from pydantic import BeforeValidator, Field, model_validator

from simcore.inputs.schemas import Schema, Settings, validated
from simcore.inputs.toml_files import read_toml
from simcore.messages.errors import BadInput, errors_about, later_format
from simcore.messages.text import quote
from simcore.system.checksums import digest
from simcore.system.files import check_writable, replace_file

FORMAT = 1
_PLAYBOOK_EXAMPLE = 'playbook = ["draw if pile < 5", "discard -10 if feeds"]'
TRIAL_ENDING = ".trial"
"""A study's quick trial saves under names whose stems end in this. Any later tuning may replace those."""


def _lines(given: Any) -> list[str]:
    """Read a list of lines, or one text that has a line in each row."""
    if isinstance(given, str):
        if given.lstrip().startswith("["):
            raise BadInput(f"Each line needs quotes, and a comma after it, like: {_PLAYBOOK_EXAMPLE}")
        given = [row.partition("#")[0] for row in given.splitlines()]
    if not isinstance(given, list) or not all(isinstance(line, str) for line in given):
        raise BadInput(f"should be a list of lines in quotes, like: {_PLAYBOOK_EXAMPLE}")
    return [line for line in given if line.strip()]


class StrategyFile(Schema):
    """The contents of a strategy's file. Its lines and the values in `params` are checked later."""

    what = "a strategy's file"
    advice_on_unknown_key = "Values go under a line [params]."

    format: Any = FORMAT
    strategy: Annotated[str, BeforeValidator(str)] = ""
    playbook: Annotated[list[str], BeforeValidator(_lines)] = Field([])
    params: Settings = Field({}, examples=["params = { freeze_at = 10 }, or under a line [params]"])
    tuned: Any = None
    """A note of how the values or the lines were found. It has no effect on play."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_other_files(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        """Name a newer format or a rule file for what it is, before its keys are refused as unknown."""
        if str(table.get("format", FORMAT)) != str(FORMAT):
            raise later_format("It", quote(table["format"]), FORMAT)
        if "base" in table:
            raise BadInput("It holds rules, not a strategy. Give it to --rules.")
        if isinstance(params := table.get("params"), Mapping) and "playbook" in params:
            raise BadInput("playbook must stand above the line [params]. Move it up.")
        if table.keys() <= {"format", "params", "tuned"}:
            raise BadInput(f'It needs strategy or playbook. Write strategy = "club", or {_PLAYBOOK_EXAMPLE}')
        return table


def read_strategy_file(path: Path) -> StrategyFile:
    """Return the contents of a strategy's file."""
    table = read_toml(path)
    with errors_about(str(path)):
        return validated(StrategyFile, table)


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
            f"--save {quote(path, 200)} exists, and was not written by `{command.split()[1]}` "
            "or has been edited since. Choose another name."
        )
    (old_question, _, old_games), (question, _, games) = (
        str(one).rpartition(" --games ") for one in (earlier, command)
    )
    is_longer = old_question == question and old_games.isdecimal() and int(old_games) <= int(games)
    is_own = earlier == command or is_longer
    if not is_own and not path.stem.endswith(TRIAL_ENDING):
        raise BadInput(
            f"--save {quote(path, 200)} holds the result of another search: {quote(earlier, 300)}. "
            "Choose another name, or remove it."
        )
    return path


def _earlier_tuning(path: Path) -> dict[str, Any]:
    """Return the note of how a file was found. It is empty for a user's own file, and for one that has been edited."""
    try:
        table, text = read_toml(path), path.read_text("utf-8", errors="replace")
    except (BadInput, OSError):
        return {}
    note = table.get("tuned")
    if not isinstance(note, dict):
        return {}
    is_edited = "checksum" in note and (note["checksum"] != _checksum(table) or text != _text_of(table))
    return {} if is_edited else note


def _checksum(table: Mapping[str, Any]) -> str:
    return digest(tomli_w.dumps({key: value for key, value in table.items() if key != "tuned"}))[:8]


def _text_of(table: Mapping[str, Any]) -> str:
    return f"# Use this file wherever a strategy goes.\n{tomli_w.dumps(table)}"


def _write(path: Path, table: Mapping[str, Any]) -> None:
    checked = {**table, "tuned": {**table["tuned"], "checksum": _checksum(table)}}
    replace_file(path, _text_of(checked).encode())


def write_playbook_file(path: Path, lines: Sequence[str], command: str) -> None:
    """Write a playbook, with the `command` that found it."""
    check_destination(path, command)  # Another search may have saved there in the meantime.
    _write(path, {"format": FORMAT, "playbook": list(lines), "tuned": {"command": command}})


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
    _write(path, table)


def _path_from(folder: Path, file: Path) -> str:
    """Return the relative path to a file, or its whole path if it is on another Windows drive."""
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:
        return file.absolute().as_posix()
