"""Point to the line of a plug-in at which something went wrong, leaving out canasta-sim's own frames."""

import linecache
import traceback
from pathlib import Path

from simcore.messages.text import printable

_SIMCORE_FOLDER = Path(__file__).resolve().parents[1]


def is_in_simcore(file: str) -> bool:
    """Return whether a source file is part of `simcore`, and so is not where a plug-in's mistake lies."""
    return Path(file).is_relative_to(_SIMCORE_FOLDER)


def at_line(file: str, line: int) -> str:
    """Return two lines of text: the name of the file with the line's number, and the code on that line."""
    code = linecache.getline(file, line).strip()
    return f"{printable(file)}, line {line}:\n    {printable(code)}\n"


def describe_exception(error: BaseException) -> str:
    """Return text that says where in a plug-in an exception was raised, and what its message is."""
    kind = type(error).__name__
    if isinstance(error, SyntaxError) and error.filename:
        return f"{at_line(error.filename, error.lineno or 1)}{kind}: {error.msg}"
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not is_in_simcore(frame.filename) and not frame.filename.startswith("<")
    ]
    # Prefer the user's own code to a library that it called, unless the plug-in is itself installed.
    frames = [frame for frame in frames if "site-packages" not in frame.filename] or frames
    place = at_line(frames[-1].filename, frames[-1].lineno or 1) if frames else ""
    return f"{place}{kind}: {printable(str(error))}"
