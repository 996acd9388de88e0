"""Read the arguments that a user gave into typed values.

This is the edge of the experiments. Whether the values come from the command line, a study or Python, they are
read here once, by the `Kind` of each argument, and no code below reads them as text again.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from simcore.experiments.framework.description import Argument, Kind
from simcore.inputs.parsing import (
    flattened,
    list_items,
    number_within,
    one_or_many,
    percentage_points,
    refuse_two_scores_as_one,
)
from simcore.messages.errors import BadInput, errors_about
from simcore.messages.text import quote
from simcore.plugins.loading import load_strategy, load_team
from simcore.rules.loading import load_rules
from simcore.rules.options import MAX_TOTAL

MAX_DURATION = 100_000


def read_arguments(arguments: Iterable[Argument], given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the typed value of each of these arguments. One that is not given and has no default is left out.

    Every rule set is loaded with the changes in `given["set"]`.
    """
    values = {}
    for argument in arguments:
        value = given.get(argument.name)
        if value is None:
            value = argument.default
        if argument.is_list:
            values[argument.name] = [_read(argument, one, given) for one in flattened(_as_list(value))]
        elif value is not None:
            values[argument.name] = _read(argument, value, given)
    return values


def _as_list(value: Any) -> list[Any]:
    return [value] if isinstance(value, Mapping) else one_or_many(value)


def _read(argument: Argument, value: Any, given: Mapping[str, Any]) -> Any:
    match argument.kind:
        case Kind.STRATEGY:
            return load_strategy(value)
        case Kind.TEAM:
            return load_team(value)
        case Kind.RULES:
            return load_rules(value, given.get("set"))
        case Kind.SETTINGS:
            return _settings(argument, value)
        case Kind.SWITCH:
            return bool(value)
        case Kind.PATH:
            return Path(value).expanduser()
        case Kind.TEXT:
            return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
        case Kind.COUNT:
            return number_within(value, *argument.limits, argument.option)
        case Kind.PERCENTAGE_POINTS:
            return percentage_points(value, argument.option)
        case Kind.DURATION:
            return _duration(argument, value)
        case Kind.SCORES:
            return read_scores(value)
        case Kind.CARDS | Kind.YES_OR_NO | Kind.AS_GIVEN:
            return value


def _settings(argument: Argument, value: Any) -> dict[str, Any]:
    try:
        return dict(value)
    except (TypeError, ValueError):
        name, _, example = argument.example.partition("=")
        raise BadInput(f'{argument.name} should be a dict, like {{"{name}": "{example}"}}.') from None


def _duration(argument: Argument, value: Any) -> float:
    try:
        duration = float(value)
    except (TypeError, ValueError):
        duration = -1.0
    if not 0 <= duration <= MAX_DURATION or (duration == 0 and not argument.allows_zero):
        least = "at least 0" if argument.allows_zero else "above 0"
        raise BadInput(
            f"{argument.option} must be {least} and at most {MAX_DURATION:,}, like 5 or 0.5; not {quote(value)}."
        )
    return duration


def read_scores(scores: str | Sequence[Any]) -> tuple[int, ...]:
    """Return starting totals, given a list or text such as `0:3000`."""
    totals: Sequence[Any] = scores
    if isinstance(scores, str):
        totals = list_items(scores) if scores.lstrip().startswith("[") else scores.split(":")
    with errors_about("--start-scores"):
        for total in totals:
            refuse_two_scores_as_one(total)
    return tuple(number_within(total, -MAX_TOTAL, MAX_TOTAL, "--start-scores") for total in totals)
