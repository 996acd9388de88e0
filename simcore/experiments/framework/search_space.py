"""Map a strategy's parameters to the unit cube that `tune` searches, and find those that never change a move."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from simcore.execution.matchup import Matchup
from simcore.experiments.framework.runner import Runner
from simcore.plugins.parameters import Param
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.loading import Rules

PROBES = 6
"""How many pairs of settings are tried before a parameter is taken to have no effect."""
# A word beyond a parameter's range, such as `never`, takes this share of the axis at its end.
_WORD_SHARE = 0.12


@dataclass(frozen=True)
class Axis:
    """One parameter, laid along the stretch from 0 to 1.

    0        range_start                     range_end       1
    | a word |  the numbers from low to high  |     a word    |
    """

    parameter: Param[Any]

    @property
    def _word_below(self) -> float | None:
        return next((value for value in self.parameter.words.values() if value < self.parameter.low), None)

    @property
    def _word_above(self) -> float | None:
        return next((value for value in self.parameter.words.values() if value > self.parameter.high), None)

    @property
    def _range_on_axis(self) -> tuple[float, float]:
        start = 0.0 if self._word_below is None else _WORD_SHARE
        end = 1.0 if self._word_above is None else 1 - _WORD_SHARE
        return start, end

    @property
    def _range_of_numbers(self) -> tuple[float, float]:
        """The range, widened so that rounding gives its first and last whole numbers their fair share."""
        margin = 0.0 if self.parameter.kind is float else 0.5
        return self.parameter.low - margin, self.parameter.high + margin

    def value(self, place: float) -> Any:
        """Return the parameter's value at this place on the axis."""
        parameter = self.parameter
        start, end = self._range_on_axis
        if self._word_below is not None and place < start:
            return parameter.kind(self._word_below)
        if self._word_above is not None and place > end:
            return parameter.kind(self._word_above)
        low, high = self._range_of_numbers
        number = low + (high - low) * (place - start) / (end - start)
        rounded = float(f"{number:.3g}") if parameter.kind is float else round(number)
        return parameter.kind(min(max(rounded, parameter.low), parameter.high))

    def place(self, value: Any) -> float:
        """Return the place of a value on the axis."""
        start, end = self._range_on_axis
        if value < self.parameter.low:
            return start / 2
        if value > self.parameter.high:
            return (1 + end) / 2
        low, high = self._range_of_numbers
        return float(start + (end - start) * (value - low) / (high - low)) if high > low else 0.5


def idle_parameters(
    strategy: Strategy,
    opponent: Team,
    rules: Rules,
    names: Iterable[str],
    seed: int,
    rotations: int,
    runner: Runner,
) -> tuple[list[str], int]:
    """Return the named parameters whose two extremes played the same games in every probe, and the games played.

    Each probe plays `rotations` rotations against `opponent`.
    """
    idle = list(names)
    probes = {name: _probes(strategy, rules, name, idle) for name in idle}
    sides = rules.options.sides
    games = 0

    def matchup(values: Mapping[str, Any]) -> Matchup:
        return Matchup(rules, Team.of(strategy.with_values(values)), opponent, seed, (0,) * sides)

    for attempt in range(PROBES):
        if not idle:
            break
        matchups = [matchup(values) for name in idle for values in probes[name][attempt]]
        sums = runner.play(matchups, range(attempt * rotations, (attempt + 1) * rotations), detailed=False)
        games += len(matchups) * rotations * sides
        outcomes = zip(idle, sums[::2], sums[1::2], strict=True)
        idle = [name for name, lowest, highest in outcomes if lowest.has_same_games(highest)]
    return idle, games


def _probes(
    strategy: Strategy, rules: Rules, name: str, others: Sequence[str]
) -> list[tuple[dict[str, Any], ...]]:
    """Return pairs of settings that differ only in the parameter `name`.

    In the first pair the `others` keep their values, and in the rest they have random ones. Those can wake a
    parameter that matters only when another is switched on.
    """
    parameters = strategy.plugin.parameters
    start = strategy.values(rules)
    rng = random.Random(name)
    backgrounds = [start]
    for _ in range(PROBES - 1):
        backgrounds.append(start | {other: Axis(parameters[other]).value(rng.random()) for other in others})
    parameter = parameters[name]
    lowest = Axis(parameter).value(0)
    highest = Axis(parameter).value(1)
    if lowest < parameter.low and highest > parameter.high:
        # Two words, such as `free` and `never`, may mean the same, so one end is taken from the range.
        lowest = parameter.low
    return [({**values, name: lowest}, {**values, name: highest}) for values in backgrounds]
