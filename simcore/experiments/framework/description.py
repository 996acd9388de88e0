"""The classes with which `catalogue` describes an experiment.

The command line builds its commands from these descriptions before it knows which one is wanted, so this module
imports nothing that is slow to load.
"""

import enum
import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any


class Kind(enum.Enum):
    """What an argument holds. That decides how it is typed on the command line and in a study, and how it is read."""

    STRATEGY = enum.auto()
    TEAM = enum.auto()
    """One strategy, or several that are joined by + to play as partners."""
    RULES = enum.auto()
    SETTINGS = enum.auto()
    """Names with their values, typed as NAME=VALUE."""
    SWITCH = enum.auto()
    PATH = enum.auto()
    TEXT = enum.auto()
    COUNT = enum.auto()
    """A whole number within the argument's `limits`."""
    PERCENTAGE_POINTS = enum.auto()
    DURATION = enum.auto()
    """A number of minutes or seconds, which may have a fraction."""
    SCORES = enum.auto()
    CARDS = enum.auto()
    YES_OR_NO = enum.auto()
    """A switch that may also be given a value, since leaving it out means neither yes nor no."""
    AS_GIVEN = enum.auto()
    """Something that `simcore.notation` or Dask reads, and that Python callers may give as an object."""


REQUIRED: Any = object()
"""The default of an argument that has none."""


@dataclass(frozen=True)
class Argument:
    """One argument of an experiment. Its `name` is the keyword in Python and the key in a study."""

    name: str
    kind: Kind
    help: str = ""
    default: Any = None
    metavar: str | None = None
    """What stands for its value in `--help`."""
    is_list: bool = False
    is_positional: bool = False
    flags: tuple[str, ...] = ()
    """Its options on the command line, if they are not simply its name."""
    limits: tuple[int, int] = (0, 0)
    allows_zero: bool = False
    """Whether a duration may be 0."""
    example: str = ""
    """A value as it is typed, for error messages."""

    @property
    def option(self) -> str:
        """The option by which messages refer to it."""
        return self.flags[0] if self.flags else "--" + self.name.replace("_", "-")


@dataclass(frozen=True)
class Experiment:
    """One experiment, as the command line, studies and saved runs all know it."""

    name: str
    """The name of its command, and of its module in `simcore.experiments`."""
    help: str
    arguments: Sequence[Argument]
    """Its own arguments, which its `plan` function takes as keywords."""
    options: Sequence[Argument]
    """The shared options that it takes, which its `plan` function gets as one `ExperimentOptions`."""
    execution_options: Sequence[Argument]
    """The options that it takes of those that change no result."""
    fewest_games: int = 1
    can_be_in_study: bool = True
    after_saving: str = ""
    """What to tell the user once the file of `save` is written. The file's name follows it."""
    resumes_without_out: bool = False

    @property
    def module(self) -> ModuleType:
        """Its module, which is imported on first use."""
        return importlib.import_module(f"simcore.experiments.{self.name}")
