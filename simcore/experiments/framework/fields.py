"""The kinds of value that a request can hold, and the two ways to declare a field: `argument` and `option`.

Each kind reads whatever a command line, a study or Python may give, so no code below a request reads text again.
"""

import functools
import numbers
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pydantic import Field, PlainValidator
from pydantic.fields import FieldInfo

from simcore.inputs import parsing
from simcore.inputs.toml_files import normalise_keys
from simcore.messages.errors import BadInput
from simcore.messages.text import quote

if TYPE_CHECKING:
    from simcore.plugins.strategy import Strategy, Team

MAX_DURATION = 100_000


class Spelling(NamedTuple):
    """How a field is written on the command line."""

    metavar: str | None = None
    """What stands for its value in `--help`."""
    is_positional: bool = False
    flags: tuple[str, ...] = ()
    """Its options, if they are not simply its name."""


def argument(metavar: str | None = None, default: Any = ..., example: str = '"..."') -> Any:
    """Declare a field that has a place on the command line, and no option. `example` is a value in a study."""
    field = Field(default, examples=[example], validate_default=default is not None)
    field.metadata.append(Spelling(metavar, is_positional=True))
    return field


def option(default: Any, meaning: str, metavar: str | None = None, flags: tuple[str, ...] = ()) -> Any:
    """Declare a field that is an option on the command line. A default of `...` makes it required."""
    field = Field(default, description=meaning, examples=['"..."'], validate_default=default is not None)
    field.metadata.append(Spelling(metavar, flags=flags))
    return field


def spelling_of(field: FieldInfo) -> Spelling | None:
    """Return how a field is written, or None if it was declared plainly, so that only Python can give it."""
    return next((item for item in field.metadata if isinstance(item, Spelling)), None)


def flags_of(name: str, field: FieldInfo) -> tuple[str, ...]:
    """Return a field's options, the usual one first."""
    return (spelling_of(field) or Spelling()).flags or ("--" + name.replace("_", "-"),)


class PlayerName(str):
    """A strategy or a team as the user wrote it. It is loaded on first use, since an earlier step may make its file."""

    @functools.cached_property
    def team(self) -> "Team":
        from simcore.plugins.loading import load_team

        return load_team(self)

    @property
    def members(self) -> list[str]:
        """The text of each partner. A plus sign among lines in brackets joins none."""
        return re.split(r"\+(?![^[]*\])", self)

    @property
    def strategy(self) -> "Strategy":
        """The one strategy that it names. Partners are refused."""
        if len(self.team.members) > 1:
            raise BadInput(f"{quote(self)} names partners; give one strategy here.")
        return self.team.members[0]


def _text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | numbers.Number | os.PathLike):
        raise BadInput(f"cannot be {quote(value)}. Write one value.")
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def _player(value: Any) -> PlayerName:
    return PlayerName(_text(value))


def _path(value: Any) -> Path:
    if value == "":
        raise BadInput("is empty. Give a path.")
    return Path(_text(value)).expanduser()


def _text_unless_loaded(rules: Any) -> Any:
    """Python may give rules that are loaded already, or the path of a file whose name has a colon."""
    return rules if isinstance(rules, os.PathLike) or hasattr(rules, "preset") else _text(rules)


def _several(read: Callable[[Any], Any]) -> PlainValidator:
    """Return a reader of one value or of a list. Python's `f([a, b])` means the same as `f(a, b)`."""

    def read_all(given: Any) -> tuple[Any, ...]:
        if isinstance(given, str) and given.startswith("["):
            raise BadInput('Each name in the list needs quotes, like: ["club", "greedy"]')
        return tuple(read(one) for part in parsing.one_or_many(given) for one in parsing.one_or_many(part))

    return PlainValidator(read_all)


def _settings(example: str) -> PlainValidator:
    def read(given: Any) -> dict[str, Any]:
        if not isinstance(given, Mapping) or any(isinstance(value, Mapping) for value in given.values()):
            raise BadInput(f"should be settings in braces, like {example}.")
        return normalise_keys(dict(given), "in its braces")

    return PlainValidator(read)


def _minutes_or_seconds(allows_zero: bool) -> PlainValidator:
    def read(value: Any) -> float:
        try:
            duration = float(value)
        except (TypeError, ValueError):
            duration = -1.0
        if not 0 <= duration <= MAX_DURATION or (duration == 0 and not allows_zero):
            least = "at least 0" if allows_zero else "above 0"
            raise BadInput(
                f"must be {least} and at most {MAX_DURATION:,}, like 5 or 0.5; not {quote(value)}."
            )
        return duration

    return PlainValidator(read)


def _scores(given: Any) -> tuple[int, ...]:
    """Read starting totals, given a list or text such as `0:3000`."""
    from simcore.rules.options import MAX_TOTAL

    if isinstance(given, str):
        given = parsing.list_items(given) if given.lstrip().startswith("[") else given.split(":")
    totals = parsing.one_or_many(given)
    for total in totals:
        parsing.refuse_two_scores_as_one(total)
    return tuple(parsing.number_in_range(total, -MAX_TOTAL, MAX_TOTAL) for total in totals)


def between(low: int, high: int) -> PlainValidator:
    """Return the reader of a whole number from `low` to `high` inclusive, to annotate an `int` with."""
    return PlainValidator(lambda value: parsing.number_in_range(value, low, high))


Text = Annotated[str, PlainValidator(_text)]
Texts = Annotated[tuple[str, ...], _several(_text)]
Player = Annotated[PlayerName, PlainValidator(_player)]
Players = Annotated[tuple[PlayerName, ...], _several(_player)]
RuleSet = Annotated[Any, PlainValidator(_text_unless_loaded)]
RuleSets = Annotated[tuple[Any, ...], _several(_text_unless_loaded)]
Changes = Annotated[dict[str, Any], _settings('{ target = 3000 }, or in Python {"target": 3000}')]
SweptValues = Annotated[
    dict[str, Any], _settings('{ freeze_at = [4, 8] }, or in Python {"freeze_at": [4, 8]}')
]
Plays = Annotated[tuple[Any, ...], _several(lambda play: play)]
Switch = Annotated[bool, PlainValidator(parsing.yes_or_no)]
FilePath = Annotated[Path, PlainValidator(_path)]
Games = Annotated[int, between(1, 10**12)]
Duration = Annotated[float, _minutes_or_seconds(allows_zero=False)]
DurationOrZero = Annotated[float, _minutes_or_seconds(allows_zero=True)]
PercentagePoints = Annotated[float, PlainValidator(parsing.percentage_points)]
Scores = Annotated[tuple[int, ...], PlainValidator(_scores)]
