"""Starts a plug-in for the user to edit."""

from pathlib import Path

from simcore.errors import BadInput
from simcore.files import write_new
from simcore.words import printable, quote


def write_starter(path: Path) -> None:
    if path.suffix.lower() != ".py":
        raise BadInput(f"A strategy's file name ends in .py: write {quote(f'{path}.py', 200)}.")
    write_new(
        path, Path(__file__).with_suffix(".txt").read_text("utf-8").replace("{name}", printable(path.name))
    )
