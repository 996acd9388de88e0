"""Write a small working plug-in for the user to edit, as `strategies new` does."""

import sys
import warnings
from pathlib import Path

from simcore.messages.errors import BadInput
from simcore.messages.text import printable, quote
from simcore.system.files import write_new

_TEMPLATE = Path(__file__).with_name("starter.txt")


def write_starter(path: Path) -> None:
    """Write the starter plug-in to a .py file that does not exist yet."""
    if path.suffix.lower() != ".py":
        raise BadInput(f"A strategy's file name ends in .py: write {quote(f'{path}.py', 200)}.")
    if path.stem in sys.stdlib_module_names:
        advice = "Python run in that folder would import it by mistake, so rename it."
        warnings.warn(f"{quote(path.name)} is also a module of Python's own. {advice}", stacklevel=1)
    write_new(path, _TEMPLATE.read_text("utf-8").replace("{name}", printable(path.name)))
